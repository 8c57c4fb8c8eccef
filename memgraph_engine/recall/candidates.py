"""Fetching the facts that a question could be about, already filtered by scope and both times."""

from collections.abc import Sequence
from typing import NamedTuple

from memgraph_engine.recall.view import View
from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.statements import Interval

_PER_INDEX = 48
_NEIGHBOUR_SEEDS = 12
_WIDENING = 8
_WIDEST = 100_000


class Candidate(NamedTuple):
    """Only what ranking reads. The rows that win are loaded whole afterwards."""

    uid: str
    id: str
    cosine: float | None
    terms: str | None
    turn: str
    sitting: str | None
    position: int
    speaker: str | None
    role: str
    said_at: Instant
    event_at: Instant | None
    valid_from: Instant
    valid_to: Instant
    is_state: bool
    superseded_by: Sequence[str] | None

    @property
    def interval(self) -> Interval:
        return Interval(self.valid_from, self.valid_to)


def fetch(view: View, vector: list[float], tokens: Sequence[str], also: Sequence[str], wanted: int) -> list[Candidate]:
    """Widens the search until `wanted` facts pass every check, or no more exist."""
    limit = max(_PER_INDEX, wanted + wanted // 2)
    among: list[str] | None = None
    while True:
        record = view.tx.one(
            "candidates" if among is None else "candidates_among",
            vector=vector,
            words=[" ".join(tokens)] if tokens else [],
            also=list(also),
            among=among,
            limit=limit,
            text_limit=limit * 4 if among is None else _WIDEST,
            seeds=_NEIGHBOUR_SEEDS,
            **view.parameters,
        )
        found = _checked(view, [Candidate(*values) for values in record["facts"]])
        if len(found) >= wanted or max(record["near"], record["matching"]) < limit or limit >= _WIDEST:
            return found
        if view.is_filtered and among is None:
            among = view.uids_in_scope()
        else:
            limit *= _WIDENING


def _checked(view: View, candidates: list[Candidate]) -> list[Candidate]:
    if not view.needs_checking:
        return candidates
    seen = view.load([candidate.uid for candidate in candidates])
    kept = []
    for candidate in candidates:
        if candidate.uid in seen and view.holds(fact := seen[candidate.uid].fact):
            start, end = fact.belief.interval
            kept.append(candidate._replace(valid_from=start, valid_to=end, superseded_by=fact.belief.superseded_by))
    return kept
