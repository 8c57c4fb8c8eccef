"""The timeline's input and output: what was told, and what follows from it."""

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
