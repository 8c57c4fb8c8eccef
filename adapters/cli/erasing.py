"""The commands that erase for good."""

from typing import Annotated

import typer

from memgraph_engine.adapters.cli.options import (
    AgentId,
    AsJson,
    MemoryId,
    RunId,
    UserId,
    Yes,
    open_memory,
    read_scope,
    write_scope,
)
from memgraph_engine.adapters.cli.output import confirm, say, show
from memgraph_engine.adapters.cli.rows import counted, describe_done, scope_in_words
from memgraph_engine.errors import InvalidInputError

app = typer.Typer()


@app.command()
def delete(memory_id: MemoryId, as_json: AsJson = False) -> None:
    """Erase a memory, with every version of it."""
    with open_memory() as memory:
        show(memory.delete(memory_id), as_json, describe_done)


@app.command()
def delete_all(
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    any_user: Annotated[bool, typer.Option("--any-user", help="That agent's or run's, whoever the user is.")] = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Erase the memories of a user, agent or run."""
    if any_user and (user_id is not None or (agent_id is None and run_id is None)):
        raise InvalidInputError("--any-user goes with --agent-id or --run-id, and without --user-id.")
    scope = (read_scope if any_user else write_scope)(user_id, agent_id, run_id)
    with open_memory() as memory:
        counts = memory.stats(**scope)
        knowledge = f" and {counted(counts['knowledge'], 'part')} of knowledge" if counts["knowledge"] else ""
        what = f"{counted(counts['memories'], 'memory', 'memories')}{knowledge} of {scope_in_words(scope)}"
        confirm(f"Erase {what} for good?", yes)
        show(memory.delete_all(**scope), as_json, lambda _: say(f"Erased {what}."))


@app.command()
def reset(yes: Yes = False, as_json: AsJson = False) -> None:
    """Erase everything, of every user.

    Other tools' data in the same Neo4j stays.
    """
    with open_memory() as memory:
        confirm("Erase every memory of every user for good?", yes)
        memory.reset()
    show({"message": "Everything is erased."}, as_json, describe_done)
