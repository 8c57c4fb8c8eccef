"""`think`: the memories near a memory, an entity or a question, each with the way to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from memgraph_engine.engine import Engine
from memgraph_engine.recall.browsing.listing import canonical_entity, views
from memgraph_engine.recall.paths.spreading import Reached, spread
from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.search import Finding, search
from memgraph_engine.recall.view import ReadOptions, Seen, View, without_doubles
from memgraph_engine.results import Hop, Row, Rows
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.keys import entity_uid
from memgraph_engine.rules.limits import MAX_NAME_CHARS
from memgraph_engine.store.transaction import Transaction

MENTIONED_IN = "mentioned_in"
"""The predicate of a last hop to a memory that names an entity and claims nothing of it. Its object is the id."""

_WEIGHED, _ANSWERS = 8, 5
_ON_TOPIC = 0.33
_WORDS_OF_A_NAME = 3
_MENTIONED_ENTITIES = 12
_MENTIONS_PER_ENTITY = 12
_MENTIONS_READ = 400
_MENTION_SHARE = 0.15
_ASSOCIATED_FROM = 8
_ASSOCIATIONS_PER_FACT = 4
_ASSOCIATION_SHARE = 0.3


class _Thought(NamedTuple):
    activation: float
    path: Sequence[Hop]


@dataclass(slots=True)
class _Origin:
    """Where one owner's activation starts."""

    view: View
    entities: dict[str, Reached] = field(default_factory=dict)
    answers: dict[str, _Thought] = field(default_factory=dict)
    memory_id: str | None = None

    def start_at(self, entity: str, reached: Reached) -> None:
        if entity not in self.entities or reached.activation > self.entities[entity].activation:
            self.entities[entity] = reached

    def entities_of(self, seen: Seen) -> list[str]:
        """Less the owner, whom most memories name."""
        view = self.view
        uids = {name: entity_uid(view.owner, name) for name in seen.fact.names}
        merged = dict(map(tuple, view.tx.each("canonical_entities", list(uids.values()))))
        entities = (view.later_merges.entity(name, merged.get(uid, uid)) for name, uid in uids.items())
        return [entity for entity in entities if entity != entity_uid(view.owner, SELF)]


def think(engine: Engine, seed: str, options: ReadOptions, top_k: int, hops: int) -> Rows:
    """The seed is tried as an id, then as a name, then as a question. A memory with no entity stands for its text."""

    def from_id_or_name(tx: Transaction) -> list[Row] | tuple[str, str | None]:
        origins = []
        for view, _ in views(tx, options):
            if memory := _memory(view, seed):
                origin = _Origin(view, memory_id=seed)
                origin.entities = dict.fromkeys(origin.entities_of(memory), Reached(1))
                return _rows([origin], top_k, hops) if origin.entities else (memory.fact.text, seed)
            if len(seed) <= MAX_NAME_CHARS:
                entity = view.later_merges.entity(seed, canonical_entity(tx, view.owner, seed))
                origins.append(_Origin(view, {entity: Reached(1)}))
        return _rows(origins, top_k, hops) or (seed, None)

    found = engine.database.read(from_id_or_name)
    if isinstance(found, list):
        return Rows(results=found)
    question, memory_id = found
    findings = search(engine, question, options, _WEIGHED)
    is_name = len(question.split()) <= _WORDS_OF_A_NAME
    answers = [one for one in findings if one.seen.fact.id != memory_id and _is_about(one, is_name)][:_ANSWERS]
    return Rows(results=engine.database.read(lambda tx: _rows(_origins(tx, findings, answers, memory_id), top_k, hops)))


def _is_about(finding: Finding, is_name: bool) -> bool:
    """An unknown name is always somewhat like other names, so a few words must be found and not just resembled."""
    hit = finding.hit
    if is_name:
        return bool(hit.covers.min(initial=1) > 0.5)
    return (hit.candidate.cosine or 0) >= _ON_TOPIC or bool(hit.path and hit.covers.mean() > 0.5)


def _memory(view: View, memory_id: str) -> Seen | None:
    """It must be in scope, and need not hold any more."""
    versions = [fact for fact in view.graph.with_ids([memory_id]) if fact.owner == view.owner]
    believed = [fact.uid for fact in versions if fact.statement.is_believed(view.options.known_at)]
    return next(iter(view.load(believed).values()), None)


def _origins(
    tx: Transaction, findings: Sequence[Finding], answers: Sequence[Finding], memory_id: str | None
) -> list[_Origin]:
    """The entities that a question names, and those of the memories that answer it."""
    origins = {}
    for asked in dict.fromkeys(finding.search for finding in findings):
        view = View(tx, asked.view.options, asked.view.owner, asked.view.now, asked.view.window)
        named = {seed.entity: Reached(1) for seed in asked.seeds if not seed.is_self and seed.covers.max() >= 1}
        origins[asked] = _Origin(view, named, memory_id=memory_id)
    best = max((answer.hit.score for answer in answers), default=0)
    for answer in answers:
        origin, path = origins[answer.search], answer.hit.path
        activation = answer.hit.score / best if answer.hit.score > 0 else _MENTION_SHARE
        hops = [link.as_hop() for link in path]
        if not path or path[-1].fact != answer.seen.fact.uid:
            hops += _own_hop(answer.seen)
        origin.answers[answer.seen.fact.uid] = _Thought(activation, hops)
        on_path = {end for link in path[-1:] for end in (link.source, link.target)}
        for entity in origin.entities_of(answer.seen):
            origin.start_at(entity, Reached(activation, path if entity in on_path else ()))
    return list(origins.values())


def _own_hop(seen: Seen) -> list[Hop]:
    fact = seen.fact
    for claim in (edge.claim for edge in fact.statement.edges if not edge.claim.incidental):
        if claim.object is not None:
            return [Hop(subject=claim.subject, predicate=claim.predicate, object=claim.object, id=fact.id)]
    return [_mention_hop(name, fact.id) for name in fact.names[:1]]


def _mention_hop(name: str, memory_id: str) -> Hop:
    return Hop(subject=name, predicate=MENTIONED_IN, object=memory_id, id=memory_id)


def _rows(origins: Sequence[_Origin], top_k: int, hops: int) -> list[Row]:
    found = sorted((one for origin in origins for one in _thoughts(origin, top_k, hops)), key=lambda one: -one[0])
    return [{**row, "score": activation / found[0][0]} for activation, row in found[:top_k]]


def _thoughts(origin: _Origin, top_k: int, hops: int) -> Iterator[tuple[float, Row]]:
    view = origin.view
    facts, entities = spread(view, origin.entities, view.tx.one("owner_relations", owner=view.owner)[0], hops)
    thoughts = {uid: _Thought(one.activation, [link.as_hop() for link in one.path]) for uid, one in facts.items()}
    near = {entity: one for entity, one in entities.items() if entity in origin.entities or len(one.path) < hops}
    thoughts = dict(_mentions(view, near)) | thoughts | origin.answers
    thoughts = dict(_associations(origin, thoughts)) | thoughts
    # Twice as many, since the seed itself and doubles fall away.
    best = sorted(thoughts, key=lambda uid: (-thoughts[uid].activation, uid not in facts))[: 2 * top_k + 1]
    for seen in without_doubles(view.load(best).values(), view.options):
        if seen.fact.id != origin.memory_id:
            thought = thoughts[seen.fact.uid]
            yield thought.activation, to_row(seen, view.options, path=thought.path)


def _associations(origin: _Origin, thoughts: dict[str, _Thought]) -> Iterator[tuple[str, _Thought]]:
    """One hop over the links that consolidation derived. They have no history, so a read of the past ignores them."""
    view = origin.view
    if view.options.earliest is not None:
        return
    active = view.load(sorted(thoughts, key=lambda uid: -thoughts[uid].activation)[:_ASSOCIATED_FROM])
    starts = {seen.fact.id: thoughts[uid] for uid, seen in active.items()}
    starts |= {origin.memory_id: _Thought(1, ())} if origin.memory_id else {}
    records = view.tx.each("associated_facts", list(starts), limit=_ASSOCIATIONS_PER_FACT, **view.parameters)
    seen = view.load([uid for _, uid, _ in records])
    for start, uid, strength in sorted(records, key=lambda record: starts[record[0]].activation * record[2]):
        if uid in seen and view.holds(fact := seen[uid].fact):
            hop = Hop(subject=start, predicate="related_to", object=fact.id, id=fact.id)
            yield uid, _Thought(starts[start].activation * strength * _ASSOCIATION_SHARE, [*starts[start].path, hop])


def _mentions(view: View, entities: dict[str, Reached]) -> Iterator[tuple[str, _Thought]]:
    """The memories that name the most active entities without an edge. The strongest comes last."""
    own = entity_uid(view.owner, SELF)
    active = sorted((entity for entity in entities if entity != own), key=lambda entity: -entities[entity].activation)
    limit = _MENTIONS_PER_ENTITY * (8 if view.needs_checking else 1)
    records = view.tx.each(
        "facts_naming", active[:_MENTIONED_ENTITIES], read=_MENTIONS_READ, limit=limit, **view.parameters
    )
    seen = view.load([uid for _, _, uid in records])
    for entity, named, uid in sorted(records, key=lambda record: entities[record[0]].activation):
        if uid in seen and view.holds(fact := seen[uid].fact):
            if any(entity in (edge.subject, edge.object) for edge in fact.statement.edges):
                continue
            name = next(name for name in fact.names if entity_uid(view.owner, name) == named)
            path = [*(link.as_hop() for link in entities[entity].path), _mention_hop(name, fact.id)]
            yield uid, _Thought(entities[entity].activation * _MENTION_SHARE, path)
