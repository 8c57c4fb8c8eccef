"""Bounded reads for a picture of a memory."""

from fastapi import APIRouter

from memgraph_engine import results
from memgraph_engine.adapters.http import bodies
from memgraph_engine.adapters.http.callers import PREFIX, Calling

router = APIRouter(prefix=f"{PREFIX}/explore", tags=["exploring"])


@router.post("/graph")
def explore_graph(body: bodies.GraphBody, caller: Calling) -> results.Graph:
    """Memories that hold, as entities and edges."""
    return caller.memory.explore.graph(**caller.scoped(body.arguments()))


@router.post("/moments")
def explore_moments(body: bodies.ScopeBody, caller: Calling) -> results.Moments:
    """The times at which something began or ended, on each clock."""
    return caller.memory.explore.moments(**caller.scoped(body.arguments()))


@router.post("/entity")
def explore_entity(body: bodies.EntityBody, caller: Calling) -> results.LatestRows:
    """The last rows of an entity's timeline."""
    return caller.memory.explore.entity(**caller.scoped(body.arguments()))


@router.post("/entities")
def explore_entities(body: bodies.EntitiesBody, caller: Calling) -> results.EntityNames:
    """The names that hold a text, for completion."""
    return caller.memory.explore.entities(**caller.scoped(body.arguments()))


@router.post("/log")
def explore_log(body: bodies.DerivedLogBody, caller: Calling) -> results.DerivedLog:
    """A page of the log, with the memories and remarks that its entries gave or changed."""
    return caller.memory.explore.log(**caller.scoped(body.arguments()))


@router.post("/memory")
def explore_memory(body: bodies.WeighedBody, caller: Calling) -> results.Weighted:
    """A memory of this scope, with its weight."""
    return caller.memory.explore.memory(**caller.scoped(body.arguments()))


@router.post("/owners")
def explore_owners(body: bodies.OwnersBody, caller: Calling) -> results.Owners:
    """The owners that were told most, of those that the key reaches."""
    if caller.user_id is not None:
        return results.Owners(results=[{"user_id": caller.user_id}][: body.top_k])
    return caller.memory.explore.owners(**body.arguments())
