"""The commands that show how memories hang together."""

from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli.options import (
    AgentId,
    AsJson,
    AsOf,
    Filters,
    KnownAt,
    RunId,
    TopK,
    UserId,
    open_memory,
    read_arguments,
    text_or_stdin,
)
from memgraph_engine.adapters.cli.output import bold, dim, note, say, show
from memgraph_engine.adapters.cli.rows import counted, describe_rows

if TYPE_CHECKING:
    from memgraph_engine.results import Communities

app = typer.Typer()

_ENTITIES_SHOWN = 12


@app.command()
def think(
    seed: Annotated[
        str, typer.Argument(metavar="SEED", help="A memory's id, a name or a question; - reads standard input.")
    ],
    max_hops: Annotated[int, typer.Option(metavar="N", help="How many steps to go from it.")] = 3,
    top_k: Annotated[int, typer.Option("--top-k", "--limit", metavar="N", help="At most this many memories.")] = 20,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    filters: Filters = None,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """List what lies near a memory, a name or a question."""
    arguments = read_arguments((user_id, agent_id, run_id), as_of, known_at, filters)
    with open_memory() as memory:
        rows = memory.think(text_or_stdin(seed), top_k=top_k, max_hops=max_hops, **arguments)
    show(rows, as_json, lambda found: describe_rows(found, "Nothing is known near that."))


@app.command()
def communities(
    as_of: AsOf = None,
    known_at: KnownAt = None,
    top_k: TopK = None,
    filters: Filters = None,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """List the themes of a memory, the largest first."""
    arguments = read_arguments((user_id, agent_id, run_id), as_of, known_at, filters)
    with open_memory() as memory:
        show(memory.communities(top_k=top_k, **arguments), as_json, _describe_communities)


def _describe_communities(found: "Communities") -> None:
    for community in found["results"]:
        entities = community["entities"]
        rest = len(entities) - _ENTITIES_SHOWN
        say(bold(community["name"]), "  ", dim(f"{counted(len(entities), 'entity', 'entities')}  {community['id']}"))
        say("  ", community["summary"])
        say("  ", dim(", ".join(entities[:_ENTITIES_SHOWN]) + (f" and {rest:,} more" if rest > 0 else "")))
    if not found["total"]:
        note("No communities: no memory names an entity.")
    elif left_out := found["total"] - len(found["results"]):
        note(f"{left_out:,} more: raise --top-k.")
