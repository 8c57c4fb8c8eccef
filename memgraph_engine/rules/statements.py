"""The timeline's input and output: what was told, and what follows from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from memgraph_engine.rules.claims import Claim
from memgraph_engine.rules.instants import OPEN_END, UNKNOWN_START, Instant
from memgraph_engine.rules.keys import slot_key


class Interval(NamedTuple):
    """Half open: [start, end)."""

    start: Instant
    end: Instant

    def covers(self, instant: Instant) -> bool:
        return self.start <= instant < self.end

    def overlaps(self, other: "Interval") -> bool:
        return max(self.start, other.start) < min(self.end, other.end)

    def without(self, holes: Iterable["Interval"]) -> list["Interval"]:
        """The stretches that are left, in order."""
        left, start = [], self.start
        for hole in sorted(hole for hole in holes if hole.overlaps(self)):
            left += [Interval(start, hole.start)] if start < hole.start else []
            start = max(start, hole.end)
        return left + ([Interval(start, self.end)] if start < self.end else [])


@dataclass(frozen=True, slots=True)
class Edge:
    """A claim whose names are resolved to entities, and whose predicate to its canonical relation."""

    claim: Claim
    subject: str
    relation: str
    object: str | None
    exclusive_by_default: bool = False

    @property
    def slot(self) -> str:
        return slot_key(self.subject, self.relation)

    @property
    def key(self) -> str:
        return self.slot + (self.object or "")

    @property
    def exclusive(self) -> bool:
        return self.exclusive_by_default if self.claim.exclusive is None else self.claim.exclusive


@dataclass(frozen=True, slots=True)
class Statement:
    """One version of one memory, as it was told."""

    uid: str
    id: str
    """Public, and shared by all versions."""
    sequence: int
    """The order of arrival, which breaks ties in time."""
    said_at: Instant
    """Stands in for the start when none is told. An edit keeps it."""
    recorded_at: Instant
    retracted_at: Instant = OPEN_END
    told_from: Instant | None = None
    told_to: Instant | None = None
    edges: tuple[Edge, ...] = ()
    says_more: bool = False
    """It stays current when its edges end."""
    supersedes: tuple[str, ...] = ()
    coexists: tuple[str, ...] = ()
    """Ids with which a conflict was settled by keeping both."""
    key: str = ""
    """Equal for two submissions of the same words."""
    lapses_at: Instant | None = None
    """Set if it is only for a time: what it displaces holds again when it ends, or from then if that is sooner."""

    @property
    def start(self) -> Instant:
        if self.told_from is not None:
            return self.told_from
        already_over = self.told_to is not None and self.told_to <= self.said_at
        return UNKNOWN_START if already_over else self.said_at

    @property
    def told_interval(self) -> Interval:
        return Interval(self.start, OPEN_END if self.told_to is None else self.told_to)

    def is_believed(self, known_at: Instant | None) -> bool:
        if known_at is None:
            return self.retracted_at == OPEN_END
        return self.recorded_at <= known_at < self.retracted_at


@dataclass(frozen=True, slots=True)
class Belief:
    """When a statement holds, given all the others."""

    interval: Interval
    edge_intervals: tuple[Interval, ...] = ()
    superseded_by: tuple[str, ...] = ()
    """Public ids, like `conflicts`."""
    conflicts: tuple[str, ...] = ()
    pauses: tuple[Interval, ...] = ()
    """The times within `interval` at which a temporary value takes its place."""
    edge_pauses: tuple[tuple[Interval, ...], ...] = ()
    """Empty if no edge has any."""

    def holds_in(self, window: Interval) -> bool:
        return any(stretch.overlaps(window) for stretch in self.interval.without(self.pauses))

    def holds_at(self, instant: Instant) -> bool:
        return self.holds_in(Interval(instant, instant + 1))

    def pauses_of_edge(self, index: int) -> tuple[Interval, ...]:
        return self.edge_pauses[index] if self.edge_pauses else ()
