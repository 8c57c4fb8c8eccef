"""One owner's changes within one transaction: collected in memory, run through the timeline, then saved."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from memgraph_engine.rules.claims import Claim
from memgraph_engine.rules.instants import Instant, clock
from memgraph_engine.rules.keys import digest, entity_uid
from memgraph_engine.rules.ontology import Ontology
from memgraph_engine.rules.statements import Belief, Edge, Statement
from memgraph_engine.store import schema
from memgraph_engine.store.facts import Fact, edge_rows, edge_stamps, fact_properties
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.store.transaction import RaceLostError, Transaction
from memgraph_engine.writing.decisions import DecisionLog
from memgraph_engine.writing.indexing import entity_rows, fact_terms
from memgraph_engine.writing.turns import TurnWriter


def as_told(statement: Statement) -> Belief:
    return Belief(statement.told_interval, (statement.told_interval,) * len(statement.edges))


@dataclass(slots=True)
class _Creation:
    fact: Fact
    embedding: list[float] | None
    like: str | None
    """A stored fact with the same text, whose embedding and terms serve."""


class Change:
    """Creating one takes the owner's lock, which the transaction holds until it ends."""

    def __init__(self, tx: Transaction, owner: str, ontology: Ontology, sessions: Iterable[str] = ()) -> None:
        """`sessions` are the uids of those that it may append turns to."""
        self.tx, self.owner, self._ontology = tx, owner, ontology
        locked = tx.one("lock_owner", owner=owner, sessions=list(sessions))
        if locked["last_stamp"] is None:  # Its node was deleted while this waited for the lock.
            raise RaceLostError(f"{owner} is being erased. Try again.")
        tx.changed_owners.add(owner)
        self._store = locked["store"]
        schema.check_version(self._store)
        schema.check_not_reembedding(self._store)
        schema.check_not_importing(owner, locked["importing"])
        self._last_stamp: Instant = locked["last_stamp"]
        self._sequence: int = locked["sequence"]
        self._has_merges: bool = locked["has_merges"]
        self.has_held: bool = locked["has_held"]
        self.turns = TurnWriter(locked["sessions"])
        self.graph = Neighbourhood(tx)
        self.log = DecisionLog(owner, locked["decisions"], self.now())
        self._uid = cache(partial(entity_uid, owner))
        self._canonical: dict[str, str] = {}
        self._begin()

    def _begin(self) -> None:
        self._created: dict[str, _Creation] = {}
        self._changed: dict[str, Fact] = {}
        self._unsettled: dict[str, Statement] = {}
        self._stale_edges: dict[str, list[dict[str, Any]]] = {}
        self._sources: list[dict[str, Any]] = []
        self._copied_sources: list[list[str]] = []
        self._moved_sources: list[dict[str, str]] = []
        self._predicate_uses: Counter[str] = Counter()

    def now(self) -> Instant:
        return max(clock(), self._last_stamp)

    def stamp(self) -> Instant:
        """A record time that is later than every earlier default one, whatever the clock does."""
        self._last_stamp = max(clock(), self._last_stamp + 1)
        return self._last_stamp

    @property
    def sequence(self) -> int:
        """That of the newest fact."""
        return self._sequence

    def next_sequence(self) -> int:
        self._sequence += 1
        return self._sequence

    def use_embedder(self, name: str, dimension: int) -> None:
        if self._store["embedder"] is None:
            self._store = self.tx.one("claim_embedder", name=name, dimension=dimension)["store"]
        schema.check_embedder(self._store, name, dimension)

    def look_up(self, names: Iterable[str]) -> None:
        """Learn in one query which of these names were merged into others."""
        fresh = list({uid for uid in map(self._uid, names) if uid not in self._canonical})
        self._canonical |= dict(zip(fresh, fresh, strict=True))
        if self._has_merges:
            self._canonical.update(self.tx.each("canonical_entities", fresh))

    def note_merge(self) -> None:
        """Two entities were merged or parted, so names may stand for others now."""
        self._has_merges = True
        self._canonical.clear()

    def entity(self, name: str) -> str:
        if (uid := self._uid(name)) not in self._canonical:
            self.look_up([name])
        return self._canonical[uid]

    def edges(self, claims: Iterable[Claim]) -> tuple[Edge, ...]:
        return tuple(
            Edge(
                claim,
                self.entity(claim.subject),
                self._ontology.canonical(claim.predicate),
                None if claim.object is None else self.entity(claim.object),
                self._ontology.is_exclusive(claim.predicate),
            )
            for claim in claims
        )

    def create(self, fact: Fact, embedding: list[float] | None = None, *, like: Fact | None = None) -> Fact:
        fact.archived_at = None  # Whatever is edited or told again comes out of the archive.
        _note_lapse(fact)
        unsaved = like and self._created.get(like.uid)
        creation = replace(unsaved, fact=fact) if unsaved else _Creation(fact, embedding, like.uid if like else None)
        self._created[fact.uid] = creation
        self._predicate_uses.update(edge.relation for edge in fact.statement.edges)
        self._unsettled[fact.uid] = fact.statement
        for target in self.graph.with_ids([*fact.statement.supersedes, *fact.corrects]):
            if fact.id not in target.named_by:
                target.named_by += (fact.id,)
                self.restate(target)
        return self.graph.add(fact)

    def create_version(
        self, fact: Fact, at: Instant | None = None, embedding: list[float] | None = None, **told: Any
    ) -> Fact:
        """Retract `fact` and put a new version in its place. With no embedding, the text must stay the same."""
        at = max(self.stamp() if at is None else at, fact.statement.recorded_at)
        uid = digest(fact.id, fact.version + 1)
        statement = replace(fact.statement, uid=uid, recorded_at=at, **told)
        version = replace(fact, statement=statement, version=fact.version + 1, edited=False)
        if statement.edges != fact.statement.edges:
            version.belief = replace(fact.belief, edge_intervals=as_told(statement).edge_intervals, edge_pauses=())
        fact.latest = False
        self.restate(fact, retracted_at=min(at, fact.statement.retracted_at))
        self._copied_sources.append([fact.uid, uid])
        return self.create(version, embedding, like=fact if embedding is None else None)

    def restate(self, fact: Fact, **told: Any) -> None:
        """Change what a fact was told as, and have it and its rivals worked out again."""
        fact.statement = replace(fact.statement, **told)
        _note_lapse(fact)
        self._unsettled[fact.uid] = fact.statement
        self._changed[fact.uid] = fact

    def rewire(self, fact: Fact) -> None:
        """Point a fact's edges at the entities that its names now stand for."""
        edges = tuple(
            replace(edge, subject=fresh.subject, object=fresh.object)
            for edge, fresh in zip(
                fact.statement.edges, self.edges(edge.claim for edge in fact.statement.edges), strict=True
            )
        )
        self._set_edges(fact, edges)

    def drop_edges(self, fact: Fact, kept: tuple[Edge, ...]) -> None:
        """In place, and not as a new version: it is for erasure."""
        self._predicate_uses.subtract(edge.relation for edge in fact.statement.edges if edge not in kept)
        held = [one for edge, one in zip(fact.statement.edges, fact.belief.edge_intervals, strict=True) if edge in kept]
        self._set_edges(fact, kept)
        fact.belief = replace(fact.belief, edge_intervals=tuple(held), edge_pauses=())
        self.restate(fact)

    def _set_edges(self, fact: Fact, edges: tuple[Edge, ...]) -> None:
        if edges != fact.statement.edges:
            self._stale_edges.setdefault(fact.uid, edge_stamps(fact))
            self._unsettled[f"before {fact.uid}"] = replace(fact.statement, uid=f"before {fact.uid}")
            self.graph.forget(fact)
            self.restate(fact, edges=edges)
            self.graph.add(fact)

    def remove(self, facts: Sequence[Fact]) -> None:
        """Delete fact nodes and their edges, and have what they ended worked out again."""
        self.graph.rivals(fact.statement for fact in facts)
        for fact in facts:
            self.graph.forget(fact)
            self._changed.pop(fact.uid, None)
            self._unsettled[fact.uid] = fact.statement
            self._predicate_uses.subtract(edge.relation for edge in fact.statement.edges)
        self.tx.each("delete_edges", [stamps for fact in facts for stamps in edge_stamps(fact)])
        self.tx.each("delete_facts", [fact.uid for fact in facts])

    def add_source(self, fact: Fact, turn: str, span: tuple[int, int], *, dated: bool) -> None:
        self._sources.append({"fact": fact.uid, "turn": turn, "start": span[0], "end": span[1], "dated": dated})

    def move_sources(self, origin: Fact, target: Fact, turns: list[str]) -> None:
        self._moved_sources += [{"origin": origin.id, "target": target.uid, "turn": turn} for turn in turns]

    def settle(self) -> list[tuple[Fact, Belief]]:
        """Run the timeline over all that the changes can reach. Gives each changed fact with its earlier belief."""
        for uid in self._unsettled.keys() & self.graph.facts.keys():
            _note_lapse(self.graph.facts[uid])
        seeds = list(self._unsettled.values())
        targets = self.graph.with_ids(name for seed in seeds for name in seed.supersedes)
        reached = [*self.graph.rivals([*seeds, *(target.statement for target in targets)]), *targets]
        reached += [self.graph.facts[uid] for uid in self._unsettled if uid in self.graph.facts]
        affected = {fact.uid: fact for fact in reached if fact.believed}
        beliefs = self.graph.beliefs([fact.statement for fact in affected.values()])
        new_versions = {creation.fact.id for creation in self._created.values() if creation.fact.version > 1}
        revised = []
        for uid, fact in affected.items():
            if beliefs[uid] != fact.belief:
                revised.append((fact, fact.belief))
                fact.belief = beliefs[uid]
                self._changed[uid] = fact
            elif new_versions.intersection((*fact.belief.superseded_by, *fact.belief.conflicts)):
                self._changed[uid] = fact
        self._unsettled.clear()
        return revised

    def save(self) -> None:
        if self._unsettled:
            self.settle()
        tx = self.tx
        created = [creation.fact for creation in self._created.values()]
        changed = [fact for uid, fact in self._changed.items() if uid not in self._created]
        self.turns.save(tx)
        tx.each("delete_edges", [stamps for stale in self._stale_edges.values() for stamps in stale])
        self._save_additions(created, rewired=[fact for fact in changed if fact.uid in self._stale_edges])
        tx.each("copy_sources", self._copied_sources)
        tx.each("move_sources", self._moved_sources)
        links = [row for row in map(_link_row, created) if row["successors"] or row["conflicts"]]
        if changed or links:
            tx.run(
                "save_revisions",
                facts=[fact_properties(fact) for fact in changed],
                edges=[row for fact in changed if fact.uid not in self._stale_edges for row in edge_stamps(fact)],
                links=links + [_link_row(fact) for fact in changed],
            )
        self.log.save(tx)
        self._begin()

    def _save_additions(self, created: list[Fact], rewired: list[Fact]) -> None:
        owner, uses = self.owner, self._predicate_uses
        self.tx.run(
            "save_additions",
            owner=owner,
            entities=entity_rows(owner, created),
            facts=[self._creation_row(creation) for creation in self._created.values()],
            mentions=[[fact.uid, uid] for fact in created for uid in set(map(self._uid, fact.names))],
            sources=self._sources,
            edges=[row for fact in (*created, *rewired) for row in edge_rows(fact)],
            predicates=[{"uid": digest(owner, name), "name": name, "change": n} for name, n in uses.items() if n],
            counters={
                "last_stamp": self._last_stamp,
                "sequence": self._sequence,
                "decisions": self.log.count,
                "has_merges": self._has_merges,
            },
        )

    def _creation_row(self, creation: _Creation) -> dict[str, Any]:
        fact = creation.fact
        return {
            "properties": {name: value for name, value in fact_properties(fact).items() if value is not None},
            "embedding": creation.embedding,
            "terms": fact_terms(fact) if creation.embedding else None,
            "like": creation.like,
        }


def _note_lapse(fact: Fact) -> None:
    if (lapses_at := fact.lapses_at()) != fact.statement.lapses_at:
        fact.statement = replace(fact.statement, lapses_at=lapses_at)


def _link_row(fact: Fact) -> dict[str, Any]:
    successors = list(dict.fromkeys((*fact.belief.superseded_by, *fact.named_by))) if fact.latest else [fact.id]
    conflicts = [other for other in fact.belief.conflicts if other > fact.id] if fact.believed else []
    return {"uid": fact.uid, "successors": successors, "conflicts": conflicts}
