"""One lane of one user, and its verdict on memories."""

from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.lanes import registry, sorting
from memgraph_engine.lanes.areas import Floats, load_areas
from memgraph_engine.lanes.definition import EVERY_LANE, checked_name
from memgraph_engine.lanes.outlines import outline_of
from memgraph_engine.lanes.sorting import EVERYONE, NOBODY, OWN
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.models.vectors import unit_rows
from memgraph_engine.recall.view import ReadOptions
from memgraph_engine.results import Row
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.words import stem, words

SURE_UNASKED = 0.7
"""The least share for what an agent is told whatever it asks."""

_PIN = "lanes"
_VECTORS_AT_ONCE = 2_000


class Verdicts(NamedTuple):
    """Each has an entry for each memory."""

    vectors: Floats
    shares: Floats
    reasons: list[str | None]
    """Why it lies in the lane; None if it does not."""


class Fence:
    def __init__(self, engine: Engine, options: ReadOptions, name: object) -> None:
        anchors, name = options.selection.anchors if options.selection else (), checked_name(name)
        if len({scope.user_id for scope in anchors}) != 1 or anchors[0].user_id is None:
            raise InvalidInputError("A lane belongs to one user, so name one user_id with it.")
        self._engine, owner = engine, anchors[0].owner
        lanes = engine.database.read(lambda tx: registry.lanes_of(tx, owner))
        self._lane = registry.named(lanes, name, owner)
        self._own = outline_of(self._lane, engine.word_embedder)
        self._others = [outline_of(lane, engine.word_embedder) for lane in lanes if lane is not self._lane]
        self._tags = {tag: stems for tag in self._lane.scope_tags if (stems := _stems(tag)).strip()}

    def admitted(self, rows: Sequence[Row], unasked: Container[str] = ()) -> list[Row]:
        """Those that lie in the lane, each with its `why`. Those with an id in `unasked` must surely do so."""
        if not rows:
            return []
        _, shares, reasons = self.judge(rows)
        return [
            {**row, "why": why}
            for row, share, why in zip(rows, shares, reasons, strict=True)
            if why and (row["id"] not in unasked or share[OWN] + share[EVERYONE] >= SURE_UNASKED)
        ]

    def judge(self, rows: Sequence[Row]) -> Verdicts:
        vectors = self._vectors(rows)
        shares = self.shares(vectors)
        # "My wife's name is Ana" is worded like the user's own name, and only its claims tell the two apart.
        shares[list(map(_is_about_another, rows)), EVERYONE] = 0
        shares /= shares.sum(axis=1, keepdims=True)
        reasons: list[str | None] = []
        for row, vector, share, by_meaning in zip(rows, vectors, shares, sorting.inside(shares), strict=True):
            if decided := self._decided(row):
                share[:] = 0
                share[decided[0]] = 1
                reasons.append(decided[1])
            else:
                reasons.append(self._reason(vector, share) if by_meaning else None)
        return Verdicts(vectors, shares, reasons)

    def shares(self, vectors: Floats) -> Floats:
        return sorting.shares(vectors, self._own, self._others)

    def _decided(self, row: Row) -> tuple[int, str | None] | None:
        """The column and the reason, where the user's own word settles it."""
        pin = (row["metadata"] or {}).get(_PIN)
        if isinstance(pin, str | list):
            names = [pin] if isinstance(pin, str) else pin
            if EVERY_LANE in names:
                return EVERYONE, "pinned to every lane"
            return (OWN, "pinned to this lane") if self._lane.name in names else (NOBODY, None)
        said = _stems(row["memory"]) if self._tags else ""
        tag = next((tag for tag, stems in self._tags.items() if stems in said), None)
        return None if tag is None else (OWN, f"mentions {tag}, a tag of this lane")

    def _reason(self, vector: Floats, share: Floats) -> str:
        if share[EVERYONE] > share[OWN]:
            area = sorting.likeliest_area(vector, load_areas().for_everyone.astype(float))
            return f"concerns every agent: {area}" if area else "concerns every agent"
        area = sorting.likeliest_area(vector, self._own.cover)
        return f"about {area}, which this lane covers" if area else "close to this lane's description"

    def _vectors(self, rows: Sequence[Row]) -> Floats:
        """Always in the English model's space, on which the areas were fitted."""
        engine = self._engine
        found: list[Sequence[float] | Floats | None] = [None] * len(rows)
        if engine.has_own_embedder:
            for start in range(0, len(rows), _VECTORS_AT_ONCE):
                found[start : start + _VECTORS_AT_ONCE] = self._stored(rows[start : start + _VECTORS_AT_ONCE])
        missing = [row["memory"] for row, vector in zip(rows, found, strict=True) if vector is None]
        made = iter(embed_checked(engine.word_embedder, missing))
        return np.array([next(made) if vector is None else vector for vector in found], dtype=np.float32)

    def _stored(self, rows: Sequence[Row]) -> list[Floats | None]:
        keys = [[row["id"], row["memory"]] for row in rows]
        stored = self._engine.database.read(lambda tx: tx.column("embeddings_of_memories", rows=keys))
        size = len(load_areas().usual_sentence)  # The first half of the default embedder's vector.
        return [unit_rows([vector[:size]], 1)[0] if vector and len(vector) >= size else None for vector in stored]


def _is_about_another(row: Row) -> bool:
    return any(claim["subject"] != SELF or claim["object_type"] in ("person", "animal") for claim in row["claims"])


def _stems(text: str) -> str:
    """Between spaces, so that a tag matches only whole words, in their order."""
    return f" {' '.join(map(stem, words(text)))} "
