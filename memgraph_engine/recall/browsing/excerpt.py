"""A bounded part of what a read may see, for a picture: all of a small memory, and the heart of a large one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import Any

from memgraph_engine.recall.browsing.listing import canonical_entity
from memgraph_engine.recall.browsing.moments import spread
from memgraph_engine.recall.view import Seen, View, without_doubles
from memgraph_engine.rules.claims import SELF, Stance
from memgraph_engine.rules.keys import entity_uid, slot_key

_PER_OPENING = 20
_CENTRES = 8
_SAMPLED_FACTS = 400
_PER_NEIGHBOUR = 3
_HUB_DEGREE = 200
_HUB_RELATIONS = 48
_DRAWN = [stance.value for stance in Stance if stance is not Stance.NEGATED]


class Excerpt:
    def __init__(self, view: View, last_sequence: int) -> None:
        self._view, self._last_sequence = view, last_sequence
        self._chosen: dict[str, Seen] = {}
        # Queries cannot test filters or an earlier belief, so some of what they give will not hold.
        self._spare = 2 if view.needs_checking else 1
        self.truncated = False

    @property
    def facts(self) -> list[Seen]:
        """In the order of arrival."""
        ordered = sorted(self._chosen.values(), key=lambda seen: seen.fact.statement.sequence)
        return without_doubles(ordered, self._view.options)

    def add_overview(self, size: int) -> None:
        """Of a large memory: what is near the owner and the busiest entities, and then the newest."""
        view, most = self._view, size * self._spare + 1
        newest = view.tx.column("newest_facts", most=most, **view.parameters)
        if len(newest) < most and len(whole := self._holding(newest)) <= size:
            self._take(whole, size)
            return
        self.truncated = True
        if view.options.known_at is not None and view.options.reference is not None:
            newest = view.tx.column("newest_facts", most=most, **self._likely)
        own, room = entity_uid(view.owner, SELF), size - size // 8
        self._take(self._holding(self._near([own], size // 4)), room)
        first_ring = self._ends()
        sample = spread(range(1, self._last_sequence + 1), _SAMPLED_FACTS)
        centres = [uid for (uid,) in view.tx.each("busiest_entities", sample, owner=view.owner, most=_CENTRES)]
        centres = [uid for uid in centres if uid != own]
        self._take(self._holding(self._near(centres, size // (3 * _CENTRES) + 1)), room)
        ring = [uid for uid in dict.fromkeys([*first_ring, *self._ends()]) if uid not in (own, *centres)]
        self._take(self._near_enough(ring, room), room)
        self._take(self._holding(newest[: size * self._spare // 2]), size)

    def add_around(self, names: Sequence[str]) -> None:
        """A name that is given again opens further."""
        view = self._view
        for name, times in Counter(names).items():
            entity = view.later_merges.entity(name, canonical_entity(view.tx, view.owner, name))
            wanted = times * _PER_OPENING
            self._take(self._holding(self._near([entity], wanted)), len(self._chosen) + wanted)

    def add_memories(self, ids: Sequence[str]) -> None:
        """Whether or not they hold: the answer to a question about the past rests on memories that have ended."""
        view = self._view
        uids = [fact.uid for fact in view.graph.with_ids(ids) if fact.owner == view.owner]
        for uid, seen in view.load(uids).items():
            if seen.fact.statement.is_believed(view.options.known_at) and view.is_shown(seen.fact):
                self._chosen[uid] = seen

    def _near_enough(self, entities: Sequence[str], room: int) -> list[Seen]:
        left = max(room - len(self._chosen), 0)
        return self._holding(self._near(entities[:left], _PER_NEIGHBOUR)[: left * self._spare])

    def _near(self, entities: Sequence[str], each: int) -> list[str]:
        """Uids of facts not yet chosen, from each entity in turn, and from each of its relations in turn."""
        view, wanted = self._view, each * self._spare
        records = view.tx.each(
            "facts_near_entities",
            [view.later_merges.kept.get(entity, entity) for entity in entities],
            relations=self._relations,
            hub_degree=max(_HUB_DEGREE, wanted),
            per_relation=wanted + (len(self._chosen) if len(entities) == 1 else 0),
            stances=_DRAWN,
            **self._likely,
        )
        near = (dict.fromkeys(chain(_varied(claims), _varied(mentions))) for _, claims, mentions in records)
        return list(_in_turn(islice((uid for uid in uids if uid not in self._chosen), wanted) for uids in near))

    @property
    def _likely(self) -> dict[str, Any]:
        """Later news mostly moves a fact's end, so a sample of an earlier belief may trust the stored start."""
        return self._view.parameters | {"end": self._view.window.end}

    @cached_property
    def _relations(self) -> list[str]:
        (names,) = self._view.tx.column("owner_relations", owner=self._view.owner)
        return [slot_key("", name) for name in names[:_HUB_RELATIONS]]

    def _holding(self, uids: Sequence[str]) -> list[Seen]:
        return [seen for seen in self._view.load(uids).values() if self._view.holds(seen.fact)]

    def _take(self, found: Iterable[Seen], up_to: int) -> None:
        for seen in found:
            if len(self._chosen) < up_to:
                self._chosen[seen.fact.uid] = seen

    def _ends(self) -> list[str]:
        edges = (edge for seen in self._chosen.values() for edge in seen.fact.statement.edges)
        return [end for edge in edges for end in (edge.subject, edge.object) if end]


def _varied(found: Sequence[Sequence[Any]]) -> Iterator[str]:
    """A thousand likes must not crowd out one sister."""
    by_relation = defaultdict(list)
    for relation, _, fact in sorted(found, key=lambda one: (one[0], -one[1], one[2])):
        by_relation[relation].append(fact)
    return _in_turn(by_relation.values())


def _in_turn(groups: Iterable[Iterable[str]]) -> Iterator[str]:
    return (uid for turn in zip_longest(*groups) for uid in turn if uid is not None)
