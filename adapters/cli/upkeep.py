"""The commands for consolidation, weights and protection."""

from collections import Counter
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli.options import AgentId, AsJson, MemoryId, RunId, UserId, open_memory, read_scope
from memgraph_engine.adapters.cli.output import Styled, bold, dim, note, say, show
from memgraph_engine.adapters.cli.rows import counted, day, describe_done, minute
from memgraph_engine.errors import InvalidInputError

if TYPE_CHECKING:
    from memgraph_engine.results import Consolidated, UpkeepStatuses, Weighed

app = typer.Typer()


class Action(StrEnum):
    RUN = "run"
    STATUS = "status"
    PAUSE = "pause"
    RESUME = "resume"


@app.command()
def consolidate(
    action: Annotated[Action, typer.Argument(help="Run now, or inspect or pause the background runs.")] = Action.RUN,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report the changes without making them.")] = False,
    all_users: Annotated[bool, typer.Option("--all-users", help="Status, pause or resume the whole store.")] = False,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Tidy the memory, and report each change."""
    if dry_run and action is not Action.RUN:
        raise InvalidInputError(f"--dry-run does not go with {action}.")
    if all_users and (action is Action.RUN or (user_id, agent_id, run_id) != (None, None, None)):
        raise InvalidInputError("--all-users goes with status, pause or resume, and with no id.")
    scope = read_scope(user_id, agent_id, run_id)
    if all_users:
        scope = {}
    with open_memory() as memory:
        if action is Action.RUN:
            show(memory.consolidate(dry_run=dry_run, **scope), as_json, _describe_changes)
        elif action is Action.STATUS:
            show(memory.upkeep.status(**scope), as_json, _describe_status)
        else:
            switch = memory.upkeep.pause if action is Action.PAUSE else memory.upkeep.resume
            show(switch(**scope), as_json, describe_done)


@app.command()
def weights(
    top_k: Annotated[int, typer.Option("--top-k", "--limit", metavar="N", help="At most this many of each.")] = 10,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Show what is strong and what is fading."""
    with open_memory() as memory:
        show(memory.upkeep.weights(top_k=top_k, **read_scope(user_id, agent_id, run_id)), as_json, _describe_weights)


@app.command()
def protect(
    memory_id: MemoryId,
    undo: Annotated[bool, typer.Option("--undo", help="Let it fade and expire again.")] = False,
    as_json: AsJson = False,
) -> None:
    """Keep a memory from fading or expiring."""
    with open_memory() as memory:
        show(memory.upkeep.protect(memory_id, undo=undo), as_json, describe_done)


def _describe_changes(done: "Consolidated") -> None:
    for change in done["results"]:
        say(bold(f"{change['action']:<13}"), " ".join(change["text"].split()), dim(f"  ({change['rule']})"))
    counts = Counter(change["action"] for change in done["results"])
    if counts["suggest"]:
        note("Merging a suggested pair could change what held in the past, so that is left to `mge merge-entities`.")
    changes = ", ".join(f"{action} {count:,}" for action, count in counts.items()) or "nothing to change"
    say(f"Examined {counted(done['examined'], 'memory', 'memories')}: {changes}.")
    if done["dry_run"]:
        say("This was a dry run: nothing was changed.")


def _describe_status(status: "UpkeepStatuses") -> None:
    if status["paused"]:
        say(Styled("Paused for the whole store.", "yellow"))
    for one in status["results"]:
        state = f"running in {one['running']}" if one["running"] else "pending" if one["pending"] else "up to date"
        last = "never run"
        if one["last_run_at"]:
            last = f"last run {minute(one['last_run_at'])} UTC, {counted(one['last_changes'] or 0, 'change')}"
        new = counted(one["new_memories"], "new memory", "new memories")
        say(bold(one["owner"]), f"  {'paused, ' * one['paused']}{state}; {new}; {last}")
    if not status["results"]:
        note("No memories.")


def _describe_weights(weighed: "Weighed") -> None:
    for title, rows in (("Strong", weighed["strong"]), ("Fading", weighed["fading"])):
        say(bold(title))
        for row in rows:
            details = [f"told {counted(len(row['sources']), 'time')}", f"used {counted(row['uses'], 'time')}"]
            details += [f"last on {day(row['used_at'])}"] if row["used_at"] else []
            details += ["protected"] if row.get("protected") else []
            say(f"{row['weight']:.2f}  ", " ".join(row["memory"].split()))
            say(dim(f"      {', '.join(details)}  {row['id']}"))
        if not rows:
            say(dim("none"))
