"""Reads that do not rank: by id, in order, along a chain, around an entity, and counts."""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.view import ALL_TIME, ReadOptions, Seen, View, owners_of, without_doubles
from memgraph_engine.results import HistoryEntry, Row, Rows, Stats
from memgraph_engine.rules.collections import BOTH, KNOWLEDGE, KNOWLEDGE_PREFIX, collection_of
from memgraph_engine.rules.instants import OPEN_END, clock, to_iso
from memgraph_engine.rules.keys import entity_uid
from memgraph_engine.rules.scope import Scope
from memgraph_engine.rules.statements import Interval
from memgraph_engine.store.facts import Fact
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.store.transaction import Transaction

_PAGE = 2_000


def views(tx: Transaction, options: ReadOptions, *, history: bool = False) -> Iterator[tuple[View, int]]:
    """A view for each owner in scope, with the owner's last sequence number."""
    for owner in options.owners(tx):
        last_stamp, size = tx.one("owner_clock", owner=owner)
        now = max(clock(), last_stamp) if options.reference is None else options.reference
        up_to_now = ALL_TIME if options.reference is None else Interval(ALL_TIME.start, now + 1)
        yield View(tx, options, owner, now, up_to_now if history else None), size


def get(tx: Transaction, memory_id: str) -> Row | None:
    options = ReadOptions(None)
    view = View(tx, options, "", 0)
    fact = view.graph.latest(memory_id)
    seen = view.load([fact.uid]) if fact else {}
    return next((to_row(found, options) for found in seen.values()), None)


def get_all(
    tx: Transaction, options: ReadOptions, *, history: bool, offset: int, top_k: int | None, newest_first: bool = False
) -> Rows:
    stop = None if top_k is None else min(offset + top_k + 1, sys.maxsize)
    found = islice(in_order(tx, options, history, stop or _PAGE, newest_first), min(offset, sys.maxsize), stop)
    rows = [to_row(seen, options) for seen in found]
    if top_k is not None and len(rows) > top_k:
        return Rows(results=rows[:top_k], next_offset=offset + top_k)
    return Rows(results=rows)


def in_order(
    tx: Transaction, options: ReadOptions, history: bool, expected: int = _PAGE, backwards: bool = False
) -> Iterator[Seen]:
    """`expected` is how many the caller will take, so that a short list does not load a whole page."""
    for view, size in views(tx, options, history=history):
        spans = ((size - end, size - start) if backwards else (start, end) for start, end in _spans(size, expected))
        pages = (_page(View(tx, options, view.owner, view.now, view.window), *span, history) for span in spans)
        found = (seen for page in pages for seen in (reversed(page) if backwards else page))
        yield from found if options.known_at is None else without_doubles(found, options)


def _spans(size: int, first: int) -> Iterator[tuple[int, int]]:
    after, length = 0, min(2 * first, _PAGE)
    while after < size:
        yield after, after + length
        after, length = after + length, min(4 * length, _PAGE)


def _page(view: View, after: int, through: int, history: bool) -> list[Seen]:
    records = view.tx.run("facts_in_order", after=after, through=through, all_versions=history, **view.parameters)
    if not history:
        return [seen for seen in view.adopt(records) if view.holds(seen.fact)]
    last_versions = {record[0]["id"]: record for record in records}
    return [seen for seen in view.adopt(list(last_versions.values())) if _belongs_to_history(view, seen.fact)]


def _belongs_to_history(view: View, fact: Fact) -> bool:
    return fact.belief.interval.start < view.window.end and view.is_shown(fact)


def history(tx: Transaction, memory_id: str) -> list[HistoryEntry]:
    """Oldest first. Each entry after the first tells what it replaced."""
    chain = Neighbourhood(tx).adopt(tx.column("chain_of_memory", id=memory_id))
    starts = {fact.id: fact.belief.interval.start for fact in sorted(chain, key=lambda fact: fact.version)}
    for fact in sorted(chain, key=lambda fact: -fact.statement.sequence):  # A correction follows what it corrects.
        starts |= {wrong: min(starts[wrong], starts[fact.id]) for wrong in fact.corrects if wrong in starts}
    entries: list[HistoryEntry] = []
    for fact in sorted(chain, key=lambda fact: (starts[fact.id], fact.statement.sequence, fact.version)):
        if fact.edited or not entries or entries[-1]["memory_id"] != fact.id:
            entries.append(_history_entry(fact, entries[-1]["new_memory"] if entries else None))
    return entries


def _history_entry(fact: Fact, replaced: str | None) -> HistoryEntry:
    return HistoryEntry(
        id=fact.uid,
        memory_id=fact.id,
        old_memory=replaced,
        new_memory=fact.text,
        event="ADD" if replaced is None else "UPDATE",
        created_at=to_iso(fact.created_at),
        updated_at=to_iso(fact.statement.recorded_at),
        valid_from=to_iso(fact.belief.interval.start),
        valid_to=to_iso(fact.belief.interval.end),
        is_deleted=False,
        actor_id=fact.speaker,
        role=fact.role,
    )


def timeline(tx: Transaction, options: ReadOptions, entity: str) -> Rows:
    found: list[Seen] = []
    for view, _ in views(tx, options, history=True):
        stored = canonical_entity(tx, view.owner, entity)
        uids = tx.column("facts_of_entity", entity=view.later_merges.entity(entity, stored))
        found += in_timeline(view, entity, stored, uids, _PAGE)
    return Rows(results=by_start(found, options))


def in_timeline(view: View, name: str, stored: str, uids: list[str], at_once: int) -> Iterator[Seen]:
    """Those of these facts that belong there. `stored` is the entity that the name stands for now."""
    merges = view.later_merges
    for start in range(0, len(uids), at_once):
        loaded = view.load(uids[start : start + at_once]).values()
        believed = [seen for seen in loaded if seen.fact.statement.is_believed(view.options.known_at)]
        if merges.entity(name, stored) in merges.kept.values():
            believed = [seen for seen in believed if _mentions(view, seen.fact, stored)]
        yield from (seen for seen in believed if _belongs_to_history(view, seen.fact))


def by_start(found: list[Seen], options: ReadOptions) -> list[Row]:
    found.sort(key=lambda seen: (seen.fact.belief.interval.start, seen.fact.statement.sequence))
    return [to_row(seen, options) for seen in without_doubles(found, options)]


def _mentions(view: View, fact: Fact, entity: str) -> bool:
    meant = (view.later_merges.entity(name, canonical_entity(view.tx, view.owner, name)) for name in fact.names)
    return entity in meant


def canonical_entity(tx: Transaction, owner: str, name: str) -> str:
    uid = entity_uid(owner, name)
    return next((str(entity) for _, entity in tx.each("canonical_entities", [uid])), uid)


def conflicts(tx: Transaction, options: ReadOptions) -> list[Seen]:
    """Both sides of each conflict, those that still hold first, and of those the weightiest.

    A doubt that time has overtaken is left out.
    """
    found: dict[str, Seen] = {}
    for view, _ in views(tx, options, history=True):
        pairs = tx.run("facts_in_conflict", owner=view.owner)
        seen = view.load([uid for pair in pairs for uid in pair])
        sides = [[seen[uid] for uid in pair] for pair in pairs if all(uid in seen for uid in pair)]
        sides = [pair for pair in sides if all(side.fact.believed and not side.fact.forgotten_at for side in pair)]
        for pair in sorted(sides, key=lambda pair: _conflict_order(pair, view.now)):
            over = min(side.fact.belief.interval.end for side in pair) <= view.now
            if not over or all(side.fact.statement.told_from is not None for side in pair):
                found |= {side.fact.uid: side for side in sorted(pair, key=lambda side: _side_order(side, view.now))}
    return list(found.values())


def _conflict_order(pair: list[Seen], now: int) -> tuple[int, float, int]:
    end, weight = min(side.fact.belief.interval.end for side in pair), max(side.record.weight(now) for side in pair)
    return -end, -weight, -max(side.fact.statement.sequence for side in pair)


def _side_order(side: Seen, now: int) -> tuple[float, int]:
    return -side.record.weight(now), side.fact.statement.sequence


def stats(tx: Transaction, scope: Scope | None) -> Stats:
    times = {"now": clock(), "known_at": OPEN_END - 1}
    owners = [] if scope is None else owners_of(tx, [scope], thorough=True, collections=BOTH)

    def counted(knowledge: bool) -> Any:
        if scope is None:
            return tx.one("stats_of_store", knowledge=knowledge, prefix=KNOWLEDGE_PREFIX, **times).data()
        wanted = [owner for owner in owners if (collection_of(owner) == KNOWLEDGE) == knowledge]
        return tx.one("stats_of_owners", owners=wanted, **times, **scope.as_properties()).data()

    counts, beside = counted(knowledge=False), counted(knowledge=True)
    counts |= {"held": counts["held"] + beside["held"], "knowledge": beside["memories"]}
    store = tx.one("read_store")["store"]
    result: Stats = counts | {"embedder": store["embedder"], "schema_version": store["schema_version"]}
    return result
