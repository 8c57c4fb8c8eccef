"""Entities that consolidation merged are apart for a read of any earlier time."""

from collections.abc import Sequence
from typing import Any

from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.keys import entity_uid
from memgraph_engine.store.transaction import Transaction


class LaterMerges:
    """Stored edges point at the entity that was kept, and carry their names as told, which is enough to part them."""

    def __init__(self, tx: Transaction, owner: str, at: Instant | None) -> None:
        """With no time, the read is of the present and sees every merge."""
        records = [] if at is None else tx.run("spellings_merged_after", owner=owner, at=at)
        self._owner = owner
        self.kept: dict[str, str] = {alias: entity for alias, _, entity in records}
        self._names = {name for _, name, _ in records}

    def entity(self, name: str, stored: str) -> str:
        """What a name stood for then, given what it stands for now."""
        return uid if self.kept and (uid := entity_uid(self._owner, name)) in self.kept else stored

    def part(self, entities: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
        """For the `entities` of `owner_overview`."""
        return [
            (uid, name, uid, kind, [name])
            if uid in self.kept
            else (entity, name, uid, kind, [alias for alias in aliases if alias not in self._names])
            for entity, name, uid, kind, aliases in entities
        ]
