"""The commands for what waits for a person's word, and for why the engine did what it did."""

from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli.adding import describe_written
from memgraph_engine.adapters.cli.options import (
    AgentId,
    AsJson,
    MemoryId,
    RunId,
    TopK,
    UserId,
    has_subcommand,
    open_memory,
    read_scope,
    text_or_stdin,
)
from memgraph_engine.adapters.cli.output import Styled, bold, dim, note, say, show
from memgraph_engine.adapters.cli.rows import describe_done, describe_row, describe_rows, minute
from memgraph_engine.errors import NotFoundError

if TYPE_CHECKING:
    from memgraph_engine.results import Decision, ReviewItems, Rows, Why, WriteResult

app = typer.Typer()
conflicts = typer.Typer()
review = typer.Typer()
app.add_typer(conflicts, name="conflicts")
app.add_typer(review, name="review")

ItemId = Annotated[str, typer.Argument(metavar="ID", help="An item's id, as `mge review` shows it.")]

# Only these may be retried in bulk: accepting the others is a person's decision.
_MODEL_FAILURES = ("embedding_failed", "llm_failed")


@conflicts.callback(invoke_without_command=True)
def list_conflicts(
    context: typer.Context,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """List memories that cannot both be true, or settle them."""
    if not has_subcommand(context):
        with open_memory() as memory:
            show(memory.conflicts(**read_scope(user_id, agent_id, run_id)), as_json, _describe_conflicts)


@conflicts.command()
def settle(
    memory_id: MemoryId,
    keep_both: Annotated[bool, typer.Option("--keep-both", help="Both are true: only remove the flag.")] = False,
    as_json: AsJson = False,
) -> None:
    """Let this memory win its conflicts."""
    with open_memory() as memory:
        show(memory.review.settle(memory_id, keep_both=keep_both), as_json, describe_done)


@review.callback(invoke_without_command=True)
def review_queue(
    context: typer.Context,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """List, accept or reject what waits for your word."""
    if not has_subcommand(context):
        list_items(user_id, agent_id, run_id, as_json)


@review.command("list")
def list_items(user_id: UserId = None, agent_id: AgentId = None, run_id: RunId = None, as_json: AsJson = False) -> None:
    """List what waits for your word."""
    with open_memory() as memory:
        show(memory.review.list(**read_scope(user_id, agent_id, run_id)), as_json, _describe_items)


@review.command()
def accept(item_id: ItemId, as_json: AsJson = False) -> None:
    """Store quarantined text, confirm a doubtful change, or erase what is to be forgotten."""
    with open_memory() as memory:
        result = memory.review.accept(item_id)
    show(result, as_json, describe_written if result["results"] else lambda _: say("Accepted."))


@review.command()
def reject(item_id: ItemId, as_json: AsJson = False) -> None:
    """Erase held text, retract a doubtful change, or keep what was to be forgotten."""
    with open_memory() as memory:
        show(memory.review.reject(item_id), as_json, describe_done)


@review.command()
def reopen(memory_id: MemoryId, as_json: AsJson = False) -> None:
    """Let a memory that was wrongly ended hold again."""
    with open_memory() as memory:
        show(memory.review.reopen(memory_id), as_json, describe_done)


@review.command()
def retry(
    item_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="Only this one. Default: all.")] = None,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Try again the messages that a model failed on."""
    with open_memory() as memory:
        items = memory.review.list(**read_scope(user_id, agent_id, run_id))["results"]
        failed = [item["id"] for item in items if item["reason"] in _MODEL_FAILURES and item_id in (None, item["id"])]
        if item_id is not None and not failed:
            raise NotFoundError(f"No message that a model failed on has the id {item_id}. See `mge review`.")
        outcomes = [memory.review.accept(one) for one in failed]
    result: WriteResult = {"results": [written for outcome in outcomes for written in outcome["results"]]}
    if warnings := list(dict.fromkeys(warning for outcome in outcomes for warning in outcome.get("warnings", ()))):
        result["warnings"] = warnings
    show(result, as_json, describe_written if failed else lambda _: note("No message waits for another try."))


@app.command()
def decisions(
    top_k: TopK = None, user_id: UserId = None, agent_id: AgentId = None, run_id: RunId = None, as_json: AsJson = False
) -> None:
    """List what was dropped, merged or ended, and by which rule."""
    with open_memory() as memory:
        found = memory.decisions(top_k=top_k, **read_scope(user_id, agent_id, run_id))
    show(found, as_json, lambda _: _describe_decisions(found["results"]) if found["results"] else note("None yet."))


@app.command()
def why(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="What you expected; - reads standard input.")],
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Answer "why don't you remember this?"."""
    with open_memory() as memory:
        show(memory.review.why(text_or_stdin(text), **read_scope(user_id, agent_id, run_id)), as_json, _describe_why)


def _describe_conflicts(rows: "Rows") -> None:
    describe_rows(rows, "No conflicts.")
    if rows["results"]:
        note("Keep one with `mge conflicts settle ID`, or add --keep-both.")


def _describe_items(items: "ReviewItems") -> None:
    for item in items["results"]:
        say("- ", bold(item["text"].replace("\n", "\n  ")))
        reason = Styled(f"{item['reason'].replace('_', ' ')}: {item['rule']}", "yellow")
        say("  ", Styled(minute(item["at"]), "cyan"), "  ", reason, "  ", dim(item["id"]))
    if any(item["reason"] == "forget" for item in items["results"]):
        note("Of what is to be forgotten, accept erases it for good, and reject keeps it.")
    note("Decide with `mge review accept ID` or `mge review reject ID`." if items["results"] else "Nothing to review.")


def _describe_decisions(found: "list[Decision]") -> None:
    for decision in found:
        times = f" ({decision['count']} times)" if decision["count"] > 1 else ""
        rule = dim(f"{decision['rule']}{times}")
        say(Styled(minute(decision["at"]), "cyan"), "  ", bold(decision["action"]), "  ", rule)
        if decision["text"]:
            say("  ", decision["text"].replace("\n", "\n  "))
        if ids := [one for one in (decision["memory_id"], decision["other_id"]) if one]:
            say("  ", dim(" -> ".join(ids)))


def _describe_why(found: "Why") -> None:
    say(bold(found["answer"]))
    for row in found["results"]:
        describe_row({**row, "score": None})
    _describe_decisions(found["decisions"])
