"""The part of the graph that one transaction needs in order to run the timeline."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.statements import Belief, Edge, Statement
from memgraph_engine.rules.timeline import resolve
from memgraph_engine.store.facts import Fact, Source, fact_from_properties
from memgraph_engine.store.transaction import RaceLostError, Transaction


class Neighbourhood:
    """Loads each fact at most once, so changes made to a loaded fact are never overwritten."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self.facts: dict[str, Fact] = {}
        self._by_id: dict[str, dict[str, Fact]] = defaultdict(dict)
        self._by_key: dict[str, dict[str, Fact]] = defaultdict(dict)
        self._by_edge: dict[str, dict[str, Fact]] = defaultdict(dict)
        self._exclusive_slots: set[str] = set()
        self._asked: set[str] = set()
        self._whole_slots: set[str] = set()
        self._forgotten: set[str] = set()

    def add(self, fact: Fact) -> Fact:
        self._forgotten.discard(fact.uid)
        self.facts[fact.uid] = fact
        self._exclusive_slots.update(edge.slot for edge in fact.statement.edges if edge.exclusive)
        for index in self._indexes(fact):
            index[fact.uid] = fact
        return fact

    def forget(self, fact: Fact) -> None:
        self._forgotten.add(fact.uid)
        del self.facts[fact.uid]
        for index in self._indexes(fact):
            index.pop(fact.uid, None)

    def adopt(self, stored: Iterable[Mapping[str, Any]]) -> list[Fact]:
        """Facts from any query that returns `fact_fields`."""
        return [
            self.facts.get(properties["uid"]) or self.add(_whole_fact(properties))
            for properties in stored
            if properties["uid"] not in self._forgotten
        ]

    def with_uids(self, uids: Sequence[str]) -> list[Fact]:
        self._load("facts_by_uid", [uid for uid in uids if uid not in self.facts])
        return [self.facts[uid] for uid in uids if uid in self.facts]

    def with_ids(self, ids: Iterable[str]) -> list[Fact]:
        """Every version of these memories, oldest first."""
        wanted = list(dict.fromkeys(ids))
        self._load("facts_by_id", self._not_yet_asked("id", wanted))
        return [fact for one in wanted for fact in sorted(self._by_id[one].values(), key=lambda fact: fact.version)]

    def latest(self, memory_id: str) -> Fact | None:
        versions = self.with_ids([memory_id])
        return versions[-1] if versions else None

    def with_keys(self, keys: Iterable[str]) -> list[Fact]:
        wanted = list(dict.fromkeys(keys))
        self.load_related(wanted, ())
        return [fact for key in wanted for fact in self._by_key[key].values()]

    def rivals(self, statements: Iterable[Statement]) -> list[Fact]:
        """The facts that share a slot with these: all of an exclusive slot, and else those with the same value."""
        edges = [edge for statement in statements for edge in statement.edges]
        self.load_related((), edges)
        found: dict[str, Fact] = {}
        for slot, wanted in _by_slot(edges).items():
            if slot in self._exclusive_slots or any(edge.exclusive or edge.object is None for edge in wanted):
                found |= self._by_edge[f"all of {slot}"]
            else:
                for key in (slot, *(edge.key for edge in wanted)):
                    found |= self._by_edge[key]
        return list(found.values())

    def load_related(self, keys: Iterable[str], edges: Sequence[Edge]) -> None:
        """In one query, what `with_keys` and `rivals` will need."""
        slots = []
        for slot, wanted in _by_slot(edges).items():
            if slot in self._whole_slots:
                continue
            if any(edge.exclusive or edge.object is None for edge in wanted):
                self._whole_slots.add(slot)
                slots.append({"slot": slot, "whole": True, "keys": []})
            elif values := self._not_yet_asked("edge", [slot, *(edge.key for edge in wanted)]):
                slots.append({"slot": slot, "whole": False, "keys": values})
        statements = self._not_yet_asked("key", keys)
        if slots or statements:
            self.adopt(self._tx.column("related_facts", statements=statements, slots=slots))

    def beliefs(self, statements: Sequence[Statement], known_at: Instant | None = None) -> dict[str, Belief]:
        """Right for `statements`, which need not be stored yet. Entries for other uids may be incomplete."""
        context = {fact.uid: fact for fact in self.rivals(statements)}
        context |= {s.uid: self.facts[s.uid] for s in statements if s.uid in self.facts}
        successors = self.with_ids(name for fact in context.values() for name in fact.named_by)
        told = {fact.uid: fact.statement for fact in (*context.values(), *successors)}
        told |= {statement.uid: statement for statement in statements}
        for fact in context.values() if known_at is not None else ():
            if fact.archived_at is not None and fact.statement.lapses_at is not None:  # Archiving makes no version.
                told[fact.uid] = replace(told[fact.uid], lapses_at=fact.lapses_at(known_at))
        return resolve(told.values(), known_at)

    def sources(self, facts: Sequence[Fact]) -> dict[str, list[Source]]:
        """By fact uid, oldest first."""
        records = self._tx.each("sources_of_facts", [fact.uid for fact in facts])
        return {uid: [Source.from_values(values) for values in sources] for uid, sources in records}

    def _indexes(self, fact: Fact) -> list[dict[str, Fact]]:
        edges = [self._by_edge[key] for edge in fact.statement.edges for key in (edge.key, f"all of {edge.slot}")]
        return [self._by_id[fact.id], self._by_key[fact.key], *edges]

    def _not_yet_asked(self, kind: str, keys: Iterable[str]) -> list[str]:
        fresh = [key for key in dict.fromkeys(keys) if f"{kind}:{key}" not in self._asked]
        self._asked.update(f"{kind}:{key}" for key in fresh)
        return fresh

    def _load(self, query_name: str, rows: list[Any]) -> None:
        self.adopt(record[0] for record in self._tx.each(query_name, rows))


def _whole_fact(properties: Mapping[str, Any]) -> Fact:
    """A read takes no lock, so a node can be deleted between being found and being read."""
    if None in (properties["uid"], properties["text"], properties["imported"]):
        raise RaceLostError("Memories are being erased. Try again.")
    return fact_from_properties(properties)


def _by_slot(edges: Iterable[Edge]) -> dict[str, list[Edge]]:
    slots: dict[str, list[Edge]] = defaultdict(list)
    for edge in edges:
        slots[edge.slot].append(edge)
    return slots
