"""`Memory.lanes`: a user's lanes, and what lies in each."""

from memgraph_engine.api.arguments import read_options
from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.lanes import registry
from memgraph_engine.lanes.definition import Definition, checked_name
from memgraph_engine.lanes.fence import Fence
from memgraph_engine.lanes.outlines import outline_of
from memgraph_engine.recall.browsing import listing
from memgraph_engine.results import Done, Lane, LaneList, Rows
from memgraph_engine.rules.instants import to_iso
from memgraph_engine.rules.limits import checked_count
from memgraph_engine.rules.scope import Scope


class Lanes:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def list(self, *, user_id: str) -> LaneList:
        """The user's lanes, by name."""
        owner = _owner(user_id)
        lanes = self._engine.database.read(lambda tx: registry.lanes_of(tx, owner))
        return LaneList(results=[_described(self._engine, lane, user_id) for lane in lanes])

    def memories(self, name: str, *, user_id: str, top_k: int | None = None) -> Rows:
        """What holds now and lies in the lane, newest first, each with its `why`."""
        _owner(user_id)
        options, most = read_options({"user_id": user_id}), None if top_k is None else checked_count(top_k, "top_k")
        fence = Fence(self._engine, options, name)
        rows = self._engine.database.read(
            lambda tx: listing.get_all(tx, options, history=False, offset=0, top_k=None, newest_first=True)
        )
        return Rows(results=fence.admitted(rows["results"])[:most])

    def remove(self, name: str, *, user_id: str) -> Done:
        """Remove a lane, and no memory."""
        owner, name = _owner(user_id), checked_name(name)
        self._engine.database.write(lambda tx: registry.remove(tx, owner, name))
        return Done(message=f"The lane {name} is removed.")


def register(engine: Engine, user_id: str, lane: Definition) -> Lane:
    owner = _owner(user_id)
    outline_of(lane, engine.word_embedder)  # If the model cannot be had, nothing is written.
    lanes = engine.database.write(lambda tx: registry.save(tx, owner, lane))
    return _described(engine, registry.named(lanes, lane.name, owner), user_id)


def _owner(user_id: str | None) -> str:
    if user_id is None:
        raise InvalidInputError("A lane belongs to one user, so name a user_id.")
    return Scope.of(user_id).owner


def _described(engine: Engine, lane: Definition, user_id: str) -> Lane:
    return Lane(
        name=lane.name,
        user_id=str(user_id),
        persona=lane.persona,
        domain=lane.domain,
        scope_tags=list(lane.scope_tags),
        areas=outline_of(lane, engine.word_embedder).areas,
        created_at=to_iso(lane.created_at),
    )
