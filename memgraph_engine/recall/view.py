"""What one read may see: its scope, its filters and its two times."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from memgraph_engine.rules.filters import Filtered, Selection
from memgraph_engine.rules.instants import LATEST, OPEN_END, UNKNOWN_START, Instant, to_iso
from memgraph_engine.rules.scope import Scope
from memgraph_engine.rules.statements import Interval
from memgraph_engine.store.database import Transaction
from memgraph_engine.store.facts import Fact, Source
from memgraph_engine.store.neighbourhood import Neighbourhood

ALL_TIME = Interval(2 * UNKNOWN_START, 2 * OPEN_END)


@dataclass(frozen=True, slots=True)
class Lens:
    """A read's arguments."""

    selection: Selection | None
    """None sees every source: for reads by id."""
    reference: Instant | None = None
    known_at: Instant | None = None
    show_expired: bool = False


class Seen(NamedTuple):
    fact: Fact
    sources: list[Source]
    """Only those that the read may see."""


def owners_of(tx: Transaction, anchors: Iterable[Scope], *, thorough: bool = False) -> list[str]:
    """`thorough` also finds owners that have nothing but held or dropped messages in the scope."""
    owners: list[str] = []
    for scope in anchors:
        if scope.user_id is not None:
            owners.append(scope.owner)
            continue
        ids = scope.as_properties()
        owners += sorted(tx.column("owners_of_run" if scope.run_id is not None else "owners_of_agent", **ids))
        if thorough:
            owners += sorted(tx.column("owners_without_sessions", **ids))
    return list(dict.fromkeys(owners))


class View:
    """Queries filter by owner and by the latest belief. What they cannot decide is checked here, fact by fact."""

    def __init__(self, tx: Transaction, lens: Lens, owner: str, now: Instant, window: Interval | None = None) -> None:
        self.tx, self.lens, self.owner, self.now = tx, lens, owner, now
        self.window = window or Interval(now, now + 1)
        self.graph = Neighbourhood(tx)
        self._seen: dict[str, Seen | None] = {}

    @property
    def is_filtered(self) -> bool:
        return self.lens.selection is not None and not self.lens.selection.whole_owner

    @property
    def needs_checking(self) -> bool:
        return self.is_filtered or self.lens.known_at is not None

    @property
    def parameters(self) -> dict[str, Any]:
        """For `fact_in_view` and `edge_in_view`. Stored valid times say nothing of an earlier `known_at`."""
        known_at = self.lens.known_at
        start, end = self.window if known_at is None else ALL_TIME
        return {
            "owner": self.owner,
            "start": start,
            "end": end,
            "known_at": LATEST if known_at is None else known_at,
            "now": UNKNOWN_START if self.lens.show_expired else self.now,
        }

    def holds(self, fact: Fact) -> bool:
        unexpired = self.lens.show_expired or self.now < fact.expires_at
        return (
            unexpired and fact.statement.is_believed(self.lens.known_at) and self.window.overlaps(fact.belief.interval)
        )

    def load(self, uids: Sequence[str]) -> dict[str, Seen]:
        """Those with a source in scope, as believed at `known_at`. Whether they hold is for the caller to ask."""
        self.adopt(self.tx.each("facts_with_sources", [uid for uid in dict.fromkeys(uids) if uid not in self._seen]))
        return {uid: seen for uid in uids if (seen := self._seen.get(uid))}

    def adopt(self, records: Sequence[Sequence[Any]]) -> list[Seen]:
        """The same, from records of a fact and its sources."""
        facts = self.graph.adopt(record[0] for record in records)
        found = []
        for fact, (_, stored) in zip(facts, records, strict=True):
            row = {"id": fact.id, "text": fact.text, "kind": fact.kind, "updated_at": fact.updated_at}
            sources = [s for s in map(Source.from_values, stored) if self._shows(s, row, fact.metadata_edits)]
            self._seen[fact.uid] = Seen(fact, sources) if sources else None
            found += [Seen(fact, sources)] if sources else []
        if self.lens.known_at is not None:
            beliefs = self.graph.beliefs([seen.fact.statement for seen in found], self.lens.known_at)
            for fact, _ in found:
                fact.belief = beliefs.get(fact.uid, fact.belief)
        return found

    def uids_in_scope(self) -> list[str]:
        """Reads every source in the scope, so it is only for when the indexes' best were filtered away."""
        anchors = self.lens.selection.anchors if self.lens.selection else ()
        uids = {
            uid: None
            for scope in anchors
            for uid, row, source in self.tx.run("sources_in_scope", **self.parameters, **scope.as_properties())
            if self._shows(Source.from_values(source), row, json.loads(row["metadata_edits"] or "null"))
        }
        return list(uids)

    def _shows(self, source: Source, row: Mapping[str, Any], edits: Mapping[str, Any] | None) -> bool:
        known_at, selection = self.lens.known_at, self.lens.selection
        if known_at is not None and source.said_at > known_at:
            return False
        if selection is None or selection.whole_owner:
            return True
        extras = {"id": row["id"], "kind": row["kind"], "role": source.role, "actor_id": source.speaker}
        extras |= {"memory_ids": row["id"], "keywords": row["text"], "timestamp": to_iso(source.said_at)}
        metadata = {**(source.metadata or {}), **(edits or {})}
        return selection.test(Filtered(source.scope, metadata, source.said_at, row["updated_at"], extras))


def without_doubles(found: Iterable[Seen], lens: Lens) -> list[Seen]:
    """A value that came back is a fact of its own. Before the value between was known, the two were one."""
    if lens.known_at is None:
        return list(found)
    kept: dict[object, Seen] = {}
    for seen in found:
        fact = seen.fact
        keys = tuple(edge.key for edge in fact.statement.edges)
        undated = not fact.imported and fact.statement.told_from is None
        kept.setdefault(
            (fact.key, fact.speaker, keys, fact.belief.interval.end) if keys and undated else fact.uid, seen
        )
    return list(kept.values())
