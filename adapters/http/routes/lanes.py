"""A user's lanes. A read names one with `lane`."""

from typing import Any

from fastapi import APIRouter

from memgraph_engine import results
from memgraph_engine.adapters.http import bodies
from memgraph_engine.adapters.http.callers import PREFIX, Caller, Calling

router = APIRouter(prefix=PREFIX, tags=["lanes"])


@router.post("/register_lane")
def register_lane(body: bodies.RegisterLaneBody, caller: Calling) -> results.Lane:
    """Describe one agent's job. It replaces the user's lane of that name."""
    return caller.memory.register_lane(**_arguments(body, caller))


@router.post("/lanes/list")
def list_lanes(body: bodies.UserBody, caller: Calling) -> results.LaneList:
    """A user's lanes, by name."""
    return caller.memory.lanes.list(**_arguments(body, caller))


@router.post("/lanes/memories")
def lane_memories(body: bodies.LaneMemoriesBody, caller: Calling) -> results.Rows:
    """What holds now and lies in the lane, each with its `why`."""
    return caller.memory.lanes.memories(**_arguments(body, caller))


@router.post("/lanes/remove")
def remove_lane(body: bodies.LaneBody, caller: Calling) -> results.Done:
    """No memory is erased."""
    return caller.memory.lanes.remove(**_arguments(body, caller))


def _arguments(body: bodies.UserBody, caller: Caller) -> dict[str, Any]:
    """With no user at all, the engine says that one is needed."""
    return caller.scoped({"user_id": None, **body.arguments()})
