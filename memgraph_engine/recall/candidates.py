"""Fetching the facts that a question could be about, already filtered by scope and both times."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from memgraph_engine.recall.view import View
from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.statements import Interval
from memgraph_engine.rules.weights import Record
from memgraph_engine.store.transaction import check_not_erased

_NEIGHBOUR_SEEDS = 14
_COUNT_CAP = 200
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
    asks: bool
    """It ends in a question."""
    follows_up: Sequence[str]
    weight: float = 0

    @property
    def gives_a_date(self) -> bool:
        return self.event_at is not None or self.valid_from != self.said_at

    @property
    def interval(self) -> Interval:
        return Interval(self.valid_from, self.valid_to)


class Request(NamedTuple):
    vector: list[float]
    tokens: Sequence[str]
    also: Sequence[str]
    """Uids of facts that are wanted whatever they score."""
    said_within: Interval | None
    """A time whose facts get a search of their own."""
    per_index: int
    revision: str
    """Of the owner. Every write changes it."""


def fetch(view: View, request: Request, wanted: int) -> tuple[list[Candidate], list[int]]:
    """Widens the search until `wanted` facts pass every check, or no more exist. Also counts each token's facts."""
    limit = max(request.per_index, wanted + wanted // 4)
    among: list[str] | None = None
    parameters = view.parameters
    period = request.said_within
    is_latest = view.options.known_at is None
    common = _common_tokens(request.revision) if is_latest else set()
    uncounted = [token for token in request.tokens if token not in common]
    while True:
        record = view.tx.one(
            "candidates" if among is None else "candidates_among",
            vector=request.vector,
            tokens=uncounted,
            words=[" ".join(request.tokens)] if request.tokens else [],
            also=list(request.also),
            periods=[[period.start, min(period.end, parameters["known_at"])]] if period else [],
            among=among,
            limit=limit,
            text_limit=limit * 4 if among is None else _WIDEST,
            seeds=_NEIGHBOUR_SEEDS,
            cap=_COUNT_CAP,
            is_latest=is_latest,
            **parameters,
        )
        found = _checked(view, [_candidate(view, values) for values in record["facts"]])
        if len(found) >= wanted or max(record["near"], record["matching"]) < limit or limit >= _WIDEST:
            counts = dict(zip(uncounted, record["counts"], strict=True))
            common.update(token for token, count in counts.items() if count == _COUNT_CAP)
            return found, [counts.get(token, _COUNT_CAP) for token in request.tokens]
        if view.is_filtered and among is None:
            among = view.uids_in_scope()
        else:
            limit *= _WIDENING


@lru_cache(maxsize=256)
def _common_tokens(revision: str) -> set[str]:
    """Those whose count has reached the cap, which are the dearest to count. Filled as searches meet them."""
    return set()


def _candidate(view: View, values: Sequence[Any]) -> Candidate:
    """Counts of submissions and uses have no history, so a past `known_at` goes by confidence alone."""
    record, found = Record(*values[-1]), Candidate(*values[:-1])
    check_not_erased(
        found.uid, found.turn, found.said_at, found.valid_to, found.asks, record.confidence, record.touched_at
    )
    weight = record.weight(view.now) if view.options.known_at is None else record.confidence
    return found._replace(weight=weight)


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
