"""Reads in a lane."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.lanes import registry, sorting
from memgraph_engine.lanes.definition import checked_name, checked_tags
from memgraph_engine.recall import support
from memgraph_engine.recall.search import Finding
from memgraph_engine.recall.view import Lens
from memgraph_engine.results import Row

_POOL = 32


def with_task_tags(query: str, task_tags: object) -> str:
    """They say what the question is about, and open nothing outside the lane."""
    tags = checked_tags(task_tags, "task_tags")
    return f"{query} ({', '.join(tags)})" if tags else query


class Fence:
    """One lane of the user whom a read names."""

    def __init__(self, engine: Engine, lens: Lens, name: object) -> None:
        anchors, name = lens.selection.anchors if lens.selection else (), checked_name(name)
        if len({scope.user_id for scope in anchors}) != 1 or anchors[0].user_id is None:
            raise InvalidInputError("A lane belongs to one user, so name one user_id with it.")
        owner = anchors[0].owner
        self._engine = engine
        self._lanes = engine.database.read(lambda tx: registry.lanes_of(tx, owner))
        self._lane = registry.named(self._lanes, name, owner)

    def findings(self, find: Callable[[int], list[Finding]], top_k: int, *, abstains: bool) -> list[Finding]:
        found = find(max(top_k, _POOL))
        reasons = sorting.reasons(self._engine, self._lanes, self._lane, [one.seen.fact.text for one in found])
        if abstains and not any(reasons[:1]):
            return []
        return [replace(one, why=why) for one, why in zip(found, reasons, strict=True) if why][:top_k]

    def rows(self, rows: Sequence[Row]) -> list[Row]:
        reasons = sorting.reasons(self._engine, self._lanes, self._lane, [row["memory"] for row in rows])
        return [{**row, "why": why} for row, why in zip(rows, reasons, strict=True) if why]


def relevant(findings: Sequence[Finding]) -> list[Finding]:
    """Of a lane's findings, those that are worth a line in a prompt."""
    return support.relevant(findings)
