"""The commands that take a question."""

from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli import warm
from memgraph_engine.adapters.cli.options import (
    AgentId,
    AsJson,
    AsOf,
    Collections,
    Filters,
    InLane,
    KnownAt,
    RunId,
    ShowExpired,
    TopK,
    UserId,
    open_memory,
    read_arguments,
    text_or_stdin,
)
from memgraph_engine.adapters.cli.output import bold, dim, note, say, show
from memgraph_engine.adapters.cli.rows import describe_rows

if TYPE_CHECKING:
    from memgraph_engine.results import Answer, Recalled

app = typer.Typer()

Query = Annotated[str, typer.Argument(metavar="QUERY", help="Words or a question; - reads standard input.")]

_EVIDENCE_SHOWN = 5


@app.command()
def search(
    query: Query,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    top_k: TopK = None,
    filters: Filters = None,
    collections: Collections = None,
    lane: InLane = None,
    threshold: Annotated[float | None, typer.Option(metavar="0..1", help="The lowest score to show.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show what each score is made of.")] = False,
    show_expired: ShowExpired = False,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """List the memories that best fit a question."""
    arguments = read_arguments(
        (user_id, agent_id, run_id), as_of, known_at, filters, show_expired, collections=collections
    )
    given = {"top_k": top_k, "lane": lane, "threshold": threshold, "explain": explain}
    rows = warm.read("search", query=text_or_stdin(query), **given, **arguments)
    show(rows, as_json, describe_rows)


@app.command()
def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="The question; - reads standard input.")],
    as_of: AsOf = None,
    known_at: KnownAt = None,
    top_k: TopK = None,
    filters: Filters = None,
    collections: Collections = None,
    lane: InLane = None,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question from memory, or say "I don't know"."""
    arguments = read_arguments((user_id, agent_id, run_id), as_of, known_at, filters, collections=collections)
    with open_memory() as memory:
        show(memory.chat(text_or_stdin(question), top_k=top_k, lane=lane, **arguments), as_json, _describe_answer)


@app.command()
def recall(
    query: Query,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    top_k: TopK = None,
    filters: Filters = None,
    collections: Collections = None,
    lane: InLane = None,
    task_tags: Annotated[
        list[str] | None, typer.Option("--task-tag", metavar="TAG", help="What the task is about. Repeatable.")
    ] = None,
    max_chars: Annotated[int, typer.Option(metavar="N", help="The block's greatest length.")] = 3000,
    explain: Annotated[bool, typer.Option("--explain", help="Say why each line is there.")] = False,
    why_not: Annotated[
        str | None, typer.Option(metavar="ID|WORDS", help="Say why the memory with this id or these words is not.")
    ] = None,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Print the block that an agent would get in its prompt."""
    arguments = read_arguments((user_id, agent_id, run_id), as_of, known_at, filters, collections=collections)
    recalled = warm.read(
        "recall",
        query=text_or_stdin(query),
        max_chars=max_chars,
        top_k=top_k,
        lane=lane,
        task_tags=task_tags,
        explain=explain,
        why_not=why_not,
        **arguments,
    )
    show(recalled, as_json, _describe_block)


def _describe_answer(answer: "Answer") -> None:
    say(bold(answer["answer"], None if answer["abstained"] else "green"))
    if answer["results"]:
        say(dim("The closest memories:") if answer["abstained"] else "")
        describe_rows({"results": [{**row, "score": None} for row in answer["results"][:_EVIDENCE_SHOWN]]})


def _describe_block(recalled: "Recalled") -> None:
    if recalled["text"]:
        say(recalled["text"])
    else:
        note("Nothing relevant is remembered.")
    for row in (row for row in recalled["results"] if "reason" in row):
        say(bold(f"{' '.join(row['memory'].split()):.100}"), "  ", dim(row["id"]), f"\n  {row['reason']}")
    for one in recalled.get("left_out", ()):
        say(bold(f"{one['memory'] or 'No memory has those words.':.100}"), "  ", dim(one["id"] or ""))
        say(f"  {one['reason']}")
