"""Each source of a memory has a lifetime, and the memory lasts while any of them does."""

import json
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from memgraph_engine.rules.instants import OPEN_END, UNKNOWN_START, Instant
from memgraph_engine.store.facts import WORKING, Fact
from memgraph_engine.writing.change import Change


class Lifetime(NamedTuple):
    expires_at: Instant
    is_working: bool

    @classmethod
    def of(cls, fact: Fact) -> "Lifetime":
        return cls(fact.expires_at, fact.kind == WORKING)

    @property
    def ends_when_idle(self) -> bool:
        """A date, if there is one, overrules the kind."""
        return self.is_working and self.expires_at == OPEN_END

    def joined(self, other: "Lifetime") -> "Lifetime | None":
        """None if either may outlast the other: one has a date, and the other lasts while it is used."""
        if self.ends_when_idle != other.ends_when_idle and self.expires_at != other.expires_at:
            return None
        return Lifetime(max(self.expires_at, other.expires_at), self.is_working and other.is_working)


def shorten(change: Change, facts: Sequence[Fact]) -> None:
    """To what their stored sources allow, after some have left."""
    logged = {row[0]: row[1] for row in change.tx.each("arguments_of_sources", [fact.uid for fact in facts])}
    change.graph.with_ids(fact.id for fact in facts if fact.version > 1)
    for fact in facts:
        _shorten(change, fact, logged.get(fact.uid, []))


def share_out(change: Change, origin: Fact, comeback: Fact, moved: set[str]) -> None:
    """Before the sources with these turns move from the one to the other."""
    ((_, sources),) = change.tx.each("arguments_of_sources", [origin.uid])
    _shorten(change, origin, [source for source in sources if source[0] not in moved])
    _shorten(change, comeback, [source for source in sources if source[0] in moved])


def _shorten(change: Change, fact: Fact, sources: Sequence[Sequence[Any]]) -> None:
    if not sources or any(arguments is None for _, _, arguments in sources):  # Format 1 did not log them.
        return
    since, lifetimes = _set_by_hand(change, fact)
    for told in (json.loads(arguments) for _, logged_at, arguments in sources if logged_at > since):
        lifetimes.append(Lifetime(told.get("expires_at", OPEN_END), told.get("kind") == WORKING))
    longest = lifetimes[0]
    for other in lifetimes[1:]:
        dated, idle = sorted((longest, other))
        longest = longest.joined(other) or (dated if dated.expires_at > change.now() else idle)
    if longest.expires_at < fact.expires_at or (longest.is_working and fact.kind != WORKING):
        fact.expires_at = min(fact.expires_at, longest.expires_at)
        fact.kind = WORKING if longest.is_working else fact.kind
        change.restate(fact)
        change.tx.each("set_due", [[fact.uid, 0]])  # Consolidation has to look at it again.


def _set_by_hand(change: Change, fact: Fact) -> tuple[Instant, list[Lifetime]]:
    """The last `update` of its expiration date, which overrules the sources before it."""
    versions = change.graph.with_ids([fact.id]) if fact.version > 1 else []
    for before, version in reversed(list(pairwise(versions))):
        if version.version <= fact.version and version.edited and version.expires_at != before.expires_at:
            return version.statement.recorded_at, [Lifetime.of(version)]
    return UNKNOWN_START, []
