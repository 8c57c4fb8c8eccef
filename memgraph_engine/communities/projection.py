"""The entity graph that a read may see, with no more of each fact than clustering needs."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from memgraph_engine.recall.view import View
from memgraph_engine.rules.claims import SELF, Stance
from memgraph_engine.rules.instants import OPEN_END, Instant
from memgraph_engine.rules.keys import entity_uid
from memgraph_engine.rules.words import name_key

PAGE = 5_000
_ENDED = 0.25
"""The weight of a tie that has an end: a former employer should hold a person less than the present one."""
_MENTIONED = 0.5


class Tie(NamedTuple):
    """One claim of a fact; or, with no relation, two names that it mentions."""

    fact: str
    sequence: int
    source: str
    target: str
    subject: str
    object: str
    relation: str
    weight: float
    valid_from: Instant
    valid_to: Instant
    expires_at: Instant


class Projection:
    """The owner's own entity is the end of some ties, and is never among `names`."""

    def __init__(self, owner: str, ties: Iterable[Tie]) -> None:
        self.owner, self.own = owner, entity_uid(owner, SELF)
        self.ties = list(ties)
        self.names: dict[str, str] = {}
        """As these ties tell them, never as a hidden fact does. In the order in which they were first told."""
        self.strength: Counter[str] = Counter()
        for tie in self.ties:
            for entity, name in ((tie.source, tie.subject), (tie.target, tie.object)):
                if entity != self.own:
                    self.strength[entity] += round(tie.weight / _ENDED)
                    known = self.names.setdefault(entity, name)
                    if known != name and entity_uid(owner, known) != entity == entity_uid(owner, name):
                        self.names[entity] = name
        # Uids depend on the owner and arrival on chance, so every order and every tie-break comes from the names.
        by_name = sorted(self.names, key=lambda entity: name_key(self.names[entity]))
        self.place = {entity: place for place, entity in enumerate(by_name)}

    def most_central(self, entities: Iterable[str]) -> list[str]:
        return sorted(entities, key=lambda entity: (-self.strength[entity], self.place[entity]))


def pages(after: int, through: int) -> Iterator[tuple[int, int]]:
    return ((start, min(start + PAGE, through)) for start in range(after, through, PAGE))


def visible(view: View, size: int) -> Projection:
    in_scope = set(view.uids_in_scope()) if view.is_filtered else None
    ties: Iterable[Tie] = (tie for page in pages(0, size) for tie in ties_between(view, *page))
    if (merges := view.later_merges).kept:
        ties = (
            tie._replace(source=merges.entity(tie.subject, tie.source), target=merges.entity(tie.object, tie.target))
            for tie in ties
        )
    return Projection(view.owner, (tie for tie in ties if in_scope is None or tie.fact in in_scope))


def ties_between(view: View, after: int, through: int) -> list[Tie]:
    """Of the facts with these sequence numbers, at the view's two times. Its scope is not checked."""
    (facts,) = view.tx.column("community_facts", after=after, through=through, **view.parameters)
    facts = [[uid, sequence, json.loads(claims or "[]"), *rest] for uid, sequence, claims, *rest in facts]
    if view.options.known_at is not None:
        facts = _as_then_believed(view, facts)
    mentioned = {name: entity_uid(view.owner, name) for fact in facts for name in fact[3] or ()}
    merged = dict(map(tuple, view.tx.each("canonical_entities", list(set(mentioned.values())))))
    entities = {name: merged.get(uid, uid) for name, uid in mentioned.items()}
    own, (start, end) = entity_uid(view.owner, SELF), view.window
    ties = (tie for fact in facts for tie in _ties_of(fact, entities, own))
    return [tie for tie in ties if tie.valid_from < end and tie.valid_to > start]


def _as_then_believed(view: View, facts: list[list[Any]]) -> list[list[Any]]:
    seen = View(view.tx, view.options, view.owner, view.now, view.window).load([fact[0] for fact in facts])
    held = [fact for fact in facts if fact[0] in seen and view.holds(seen[fact[0]].fact)]
    for fact in held:
        belief = seen[fact[0]].fact.belief
        fact[4:6] = belief.interval
        for claim, interval in zip(fact[2], belief.edge_intervals, strict=True):
            claim[-2:] = interval
    return held


def _ties_of(fact: Sequence[Any], entities: dict[str, str], own: str) -> Iterator[Tie]:
    """Claims are read as `store.facts` writes them: building a `Fact` for each would take ten times as long."""
    uid, sequence, claims, mentions, valid_from, valid_to, expires_at = fact
    anchor, claimed = None, {own}
    for (subject, _, value, stance, *_), source, relation, target, _, start, end in claims:
        claimed.update((source, target))
        if stance == Stance.CHANGED:  # What else it names is mostly what was left: "from Lisbon to Berlin".
            mentions = None
        if target is None or stance == Stance.NEGATED:
            continue
        ends = sys.intern(source), sys.intern(target), sys.intern(subject), sys.intern(value)
        yield Tie(uid, sequence, *ends, sys.intern(relation), 1 if end == OPEN_END else _ENDED, start, end, expires_at)
        if anchor is None and start <= valid_from and end >= valid_to:
            anchor = (target, value) if source == own else (source, subject)
    for name in mentions or ():
        if (entity := entities[name]) not in claimed:
            claimed.add(entity)
            source, subject = anchor or (own, SELF)
            yield Tie(uid, sequence, source, entity, subject, name, "", _MENTIONED, valid_from, valid_to, expires_at)
            anchor = anchor or (entity, name)
