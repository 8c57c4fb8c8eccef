"""The commands for the memories that are in every block."""

import typer

from memgraph_engine.adapters.cli.options import (
    AgentId,
    AsJson,
    InLane,
    MemoryId,
    RunId,
    UserId,
    open_memory,
    read_scope,
)
from memgraph_engine.adapters.cli.output import say, show
from memgraph_engine.adapters.cli.rows import describe_rows

app = typer.Typer()


@app.command()
def standing(
    lane: InLane = None, user_id: UserId = None, agent_id: AgentId = None, run_id: RunId = None, as_json: AsJson = False
) -> None:
    """List the rules and constraints that are in every block."""
    with open_memory() as memory:
        rows = memory.standing.list(lane=lane, **read_scope(user_id, agent_id, run_id))
    show(rows, as_json, lambda _: describe_rows(rows, "Nothing is standing. `mge pin ID` makes a memory so."))


@app.command()
def pin(memory_id: MemoryId, as_json: AsJson = False) -> None:
    """Put a memory in every block."""
    with open_memory() as memory:
        show(memory.update(memory_id, standing=True), as_json, lambda _: say("Pinned."))


@app.command()
def unpin(memory_id: MemoryId, as_json: AsJson = False) -> None:
    """Show a memory only where it bears on the request."""
    with open_memory() as memory:
        show(memory.update(memory_id, standing=False), as_json, lambda _: say("Unpinned."))
