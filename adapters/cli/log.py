"""The commands for the log, and for deriving the memories from it again."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli.options import (
    AgentId,
    AsJson,
    RunId,
    UserId,
    Yes,
    has_subcommand,
    open_memory,
    read_scope,
)
from memgraph_engine.adapters.cli.output import Styled, bold, confirm, dim, note, progress, say, show
from memgraph_engine.adapters.cli.rows import counted, describe_done, minute

if TYPE_CHECKING:
    from memgraph_engine.results import LogEntries, LogRead, Rebuilt

app = typer.Typer()
log = typer.Typer()
app.add_typer(log, name="log")


@log.callback(invoke_without_command=True)
def list_entries(
    context: typer.Context,
    top_k: Annotated[int | None, typer.Option("--top-k", "--limit", metavar="N", help="Default: all.")] = None,
    offset: Annotated[int, typer.Option(metavar="N", help="Skip this many.")] = 0,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """List every message and edit, newest first, erase one, or have the unread ones read."""
    if not has_subcommand(context):
        with open_memory() as memory:
            found = memory.log.list(top_k=top_k, offset=offset, **read_scope(user_id, agent_id, run_id))
        show(found, as_json, _describe_entries)


@log.command()
def erase(
    entry_id: Annotated[str, typer.Argument(metavar="ID", help="An entry's id, as `mge log` shows it.")],
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Erase an entry, with the memories that were told nowhere else."""
    confirm(f"Erase entry {entry_id} and its memories for good?", yes)
    with open_memory() as memory:
        show(memory.log.erase(entry_id), as_json, describe_done)


@log.command()
def read(user_id: UserId = None, agent_id: AgentId = None, run_id: RunId = None, as_json: AsJson = False) -> None:
    """Have the model at MGE_LLM_BASE_URL read the messages that wait for one."""
    with open_memory() as memory:
        show(memory.log.read(**read_scope(user_id, agent_id, run_id)), as_json, _describe_read)


@app.command()
def rebuild(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report the changes without making them.")] = False,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Derive the memories from the log again.

    It uses the language model if one is set. If it is interrupted, run it again and it goes on.
    """
    with open_memory() as memory, progress("Messages read") as tell:
        done = memory.rebuild(dry_run=dry_run, progress=tell, **read_scope(user_id, agent_id, run_id))
    show(done, as_json, _describe_rebuilt)


def _describe_entries(found: "LogEntries") -> None:
    for entry in found["results"]:
        arguments = dict(entry["arguments"])
        text = arguments.pop("text", None)
        say(Styled(minute(entry["at"]), "cyan"), "  ", bold(entry["action"]), "  ", dim(entry["id"]))
        if text:
            say("  ", text.replace("\n", "\n  "))
        say("  ", dim(f"{json.dumps(arguments, ensure_ascii=False)}  {' '.join(entry['memory_ids'])}"))
    if not found["results"]:
        note("The log is empty.")
    if "next_offset" in found:
        note(f"There are more: add --offset {found['next_offset']}.")


def _spent(done: "LogRead | Rebuilt") -> str:
    return f"{counted(done['calls'], 'call')} and about {counted(done['tokens'], 'token')}"


def _describe_read(done: "LogRead") -> None:
    say(f"Read {counted(done['messages'], 'message')}, with {_spent(done)}.")
    if done["unread"]:
        note(f"Still unread: {done['unread']:,}. `mge review` lists those that the model failed on.")


def _describe_rebuilt(done: "Rebuilt") -> None:
    changes = {"added": done["added"], "changed": done["changed"], "removed": done["removed"]}
    for name, texts in changes.items():
        for text in texts:
            say(bold(f"{name:<9}"), " ".join(text.split()))
    counts = ", ".join(f"{name} {len(texts):,}" for name, texts in changes.items())
    say(f"Read {counted(done['messages'], 'message')}: kept {done['kept']:,}, {counts}.")
    if done["calls"] and done["dry_run"]:
        say(f"The language model would take {_spent(done)}, and its replies some more.")
    elif done["calls"]:
        say(f"The language model took {_spent(done)}.")
    if done["dry_run"]:
        say("This was a dry run: nothing was changed.")
