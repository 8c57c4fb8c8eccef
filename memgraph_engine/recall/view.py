"""What one read may see: its scope, its filters and its two times."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from memgraph_engine.recall.spellings import LaterMerges
from memgraph_engine.rules.collections import MEMORY, MEMORY_ONLY, Collection, CollectionName, collection_of, owner_in
from memgraph_engine.rules.filters import Filtered, Selection
from memgraph_engine.rules.instants import LATEST, OPEN_END, UNKNOWN_START, Instant, to_iso
from memgraph_engine.rules.scope import Scope
from memgraph_engine.rules.statements import Interval
from memgraph_engine.rules.weights import Record
from memgraph_engine.store.facts import Fact, Source, edges_from_json
from memgraph_engine.store.findings import Found, findings
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.store.transaction import Transaction

ALL_TIME = Interval(2 * UNKNOWN_START, 2 * OPEN_END)


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """A read's arguments."""

    selection: Selection | None
    """None sees every source: for reads by id."""
    reference: Instant | None = None
    known_at: Instant | None = None
    show_expired: bool = False
    collections: tuple[Collection, ...] = MEMORY_ONLY

    def owners(self, tx: Transaction) -> list[str]:
        anchors = self.selection.anchors if self.selection else ()
        return owners_of(tx, anchors, collections=[collection.name for collection in self.collections])

    def weight(self, owner: str) -> float:
        return next((weight for name, weight in self.collections if name == collection_of(owner)), 1.0)

    @property
    def earliest(self) -> Instant | None:
        """What consolidation did after this does not count: it takes effect from its own time on both clocks."""
        return min((at for at in (self.reference, self.known_at) if at is not None), default=None)

    def reaches(self, at: Instant) -> bool:
        return self.earliest is None or at <= self.earliest


class Seen(NamedTuple):
    fact: Fact
    sources: list[Source]
    """Only those that the read may see."""

    @property
    def record(self) -> Record:
        fact = self.fact
        touched_at = max(fact.last_said_at, self.sources[-1].said_at, fact.used_at or UNKNOWN_START)
        return Record(fact.confidence, len(self.sources), fact.uses, touched_at, fact.protected)


def owners_of(
    tx: Transaction,
    anchors: Iterable[Scope],
    *,
    thorough: bool = False,
    collections: Sequence[CollectionName] = (MEMORY,),
) -> list[str]:
    """`thorough` also finds owners that have nothing but held or dropped messages in the scope."""
    owners: list[str] = []
    for scope in anchors:
        if scope.user_id is not None:
            owners += [owner_in(collection, scope.owner) for collection in collections]
            continue
        ids = scope.as_properties()
        owners += sorted(tx.column("owners_of_run" if scope.run_id is not None else "owners_of_agent", **ids))
        if thorough:
            owners += sorted(tx.column("owners_without_sessions", **ids))
    return [owner for owner in dict.fromkeys(owners) if collection_of(owner) in collections]


class View:
    """Queries filter by owner and by the latest belief. What they cannot decide is checked here, fact by fact."""

    def __init__(
        self, tx: Transaction, options: ReadOptions, owner: str, now: Instant, window: Interval | None = None
    ) -> None:
        self.tx, self.options, self.owner, self.now = tx, options, owner, now
        self.window = window or Interval(now, now + 1)
        self.graph = Neighbourhood(tx)
        self._seen: dict[str, Seen | None] = {}

    @property
    def is_filtered(self) -> bool:
        return self.options.selection is not None and not self.options.selection.whole_owner

    @property
    def needs_checking(self) -> bool:
        return self.is_filtered or self.options.known_at is not None

    @property
    def parameters(self) -> dict[str, Any]:
        """For `fact_in_view` and `edge_in_view`. Stored valid times say nothing of an earlier `known_at`."""
        known_at = self.options.known_at
        start, end = self.window if known_at is None else ALL_TIME
        return {
            "owner": self.owner,
            "start": start,
            "end": end,
            "known_at": LATEST if known_at is None else known_at,
            "now": UNKNOWN_START
            if self.options.show_expired
            else min(self.now, LATEST if known_at is None else known_at),
        }

    @cached_property
    def later_merges(self) -> LaterMerges:
        return LaterMerges(self.tx, self.owner, self.options.earliest)

    def is_shown(self, fact: Fact) -> bool:
        """Neither expired, archived nor forgotten."""
        return (self.options.show_expired and fact.forgotten_at is None) or self.now < fact.hidden_from(
            self.options.known_at
        )

    def holds(self, fact: Fact) -> bool:
        believed = fact.statement.is_believed(self.options.known_at)
        return believed and self.is_shown(fact) and fact.belief.holds_in(self.window)

    def load(self, uids: Sequence[str]) -> dict[str, Seen]:
        """Those with a source in scope, as believed at `known_at`. Whether they hold is for the caller to ask."""
        if fresh := [uid for uid in dict.fromkeys(uids) if uid not in self._seen]:
            self.adopt(self.tx.one("facts_with_sources", rows=fresh)[0])
        return {uid: seen for uid in uids if (seen := self._seen.get(uid))}

    def adopt(self, records: Sequence[Sequence[Any]]) -> list[Seen]:
        """The same, from records of a fact and its sources."""
        facts = self.graph.adopt(record[0] for record in records)
        found, linked = [], findings(self.tx, facts)
        for fact, (_, stored) in zip(facts, records, strict=True):
            row = {"id": fact.id, "text": fact.text, "kind": fact.kind, "updated_at": fact.updated_at}
            row |= {"edges": fact.statement.edges, "standing": fact.standing, "label": fact.label}
            told = self._with_duplicates([*map(Source.from_values, stored)], linked[fact.uid])
            sources = [source for source in told if self._shows(source, row, fact.metadata_edits)]
            self._seen[fact.uid] = Seen(fact, sources) if sources else None
            found += [Seen(fact, sources)] if sources else []
        if self.options.known_at is not None:
            beliefs = self.graph.beliefs([seen.fact.statement for seen in found], self.options.known_at)
            for fact, _ in found:
                fact.belief = beliefs.get(fact.uid, fact.belief)
        for fact in facts:
            if rivals := {one.other.id for one in linked[fact.uid] if not one.is_duplicate and self._counts(one)}:
                fact.belief = replace(fact.belief, conflicts=tuple(sorted(rivals.union(fact.belief.conflicts))))
        return found

    def uids_in_scope(self) -> list[str]:
        """Reads every source in the scope, so it is only for when the indexes' best were filtered away."""
        anchors = self.options.selection.anchors if self.options.selection else ()
        uids = {
            uid: row["archived_at"]
            for scope in anchors
            for uid, row, source in self.tx.run("sources_in_scope", **self.parameters, **scope.as_properties())
            if self._shows(Source.from_values(source), _with_edges(row), json.loads(row["metadata_edits"] or "null"))
        }
        archived = [uid for uid, at in uids.items() if at is not None and self.options.reaches(at)]
        return list(dict.fromkeys([*uids, *(uid for (uid,) in self.tx.each("originals_of_duplicates", archived))]))

    def _counts(self, found: Found) -> bool:
        still_merged = found.is_duplicate and found.other.latest
        return self.options.reaches(found.at) and (
            still_merged or found.other.statement.is_believed(self.options.known_at)
        )

    def _with_duplicates(self, sources: list[Source], linked: Sequence[Found]) -> list[Source]:
        merged = [source for one in linked if one.is_duplicate and self._counts(one) for source in one.sources]
        return sorted([*sources, *merged], key=lambda source: source.said_at) if merged else sources

    def _shows(self, source: Source, row: Mapping[str, Any], edits: Mapping[str, Any] | None) -> bool:
        known_at, selection = self.options.known_at, self.options.selection
        if known_at is not None and source.said_at > known_at:
            return False
        if selection is None or selection.whole_owner:
            return True
        extras = {"id": row["id"], "kind": row["kind"], "role": source.role, "actor_id": source.speaker}
        extras |= {"memory_ids": row["id"], "keywords": row["text"], "timestamp": to_iso(source.said_at)}
        extras |= {"standing": bool(row["standing"]), "label": row["label"]}
        claims = [edge.claim for edge in row["edges"]]
        extras |= {"subjects": [one.subject for one in claims], "predicates": [one.predicate for one in claims]}
        metadata = {**(source.metadata or {}), **(edits or {})}
        return selection.test(Filtered(source.scope, metadata, source.said_at, row["updated_at"], extras))


def _with_edges(row: Mapping[str, Any]) -> dict[str, Any]:
    return {**row, "edges": [edge for edge, _ in edges_from_json(row["claims"])]}


def without_doubles(found: Iterable[Seen], options: ReadOptions) -> list[Seen]:
    """A value that came back is a fact of its own. Before the value between was known, the two were one."""
    if options.known_at is None:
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
