"""The edges near some entities that a read may see."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from memgraph_engine.recall.view import View
from memgraph_engine.results import Hop
from memgraph_engine.rules.claims import Stance
from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.keys import slot_key
from memgraph_engine.rules.statements import Belief, Interval
from memgraph_engine.store.facts import flat_pauses, pauses_from
from memgraph_engine.store.transaction import check_not_erased

WALKED = [stance.value for stance in (Stance.HOLDS, Stance.CHANGED, Stance.DOUBTFUL, Stance.PAST)]
_PER_RELATION = 24
_WALK_HUB_DEGREE, _ENTITIES_PER_HOP = 64, 16
_EDGES_PER_HOP = (96, 32, 32, 32)
_MARGIN = 1.25
_SPARE = 8
"""Queries cannot test filters or an earlier belief, so they then read this many times as much."""


class Link(NamedTuple):
    """A RELATES edge. `source` and `target` are entity uids; `subject` and `object` are the names as told."""

    fact: str
    place: int
    """Among its fact's edges."""
    id: str
    source: str
    target: str
    subject: str
    predicate: str
    object: str
    relation: str
    stance: str
    valid_from: Instant
    valid_to: Instant
    dated: bool
    """Its start is not just the time at which it was said."""
    paused: Sequence[Instant] = ()

    def holds_in(self, window: Interval) -> bool:
        if not self.paused:
            return max(self.valid_from, window.start) < min(self.valid_to, window.end)
        held = Interval(self.valid_from, self.valid_to).without(pauses_from(self.paused))
        return any(stretch.overlaps(window) for stretch in held)

    @classmethod
    def of(cls, values: Sequence[Any]) -> "Link":
        """From `edge_values`."""
        return cls._make([*values[:-1], tuple(values[-1])])

    @property
    def key(self) -> str:
        return f"{self.fact} {self.place}"

    @property
    def order(self) -> tuple[Instant, str, str, str]:
        """Neo4j's order depends on how the store was filled; ties must not."""
        return -self.valid_from, self.subject, self.predicate, self.object

    def other_end(self, entity: str) -> str:
        return self.target if entity == self.source else self.source

    def as_hop(self) -> Hop:
        return Hop(subject=self.subject, predicate=self.predicate, object=self.object, id=self.id)


def links_around(view: View, entities: Sequence[str], relations: Sequence[str], hub_degree: int) -> list[Link]:
    """An entity with more than `hub_degree` edges gives only a few for each of `relations`."""
    kept = view.later_merges.kept
    rows = [kept.get(entity, entity) for entity in entities]
    (values,) = view.tx.column("edges_around", rows=rows, **_bounds(view, relations, hub_degree))
    links = checked(view, map(Link.of, values))
    return [link for link in links if link.source in entities or link.target in entities] if kept else links


def links_from(
    view: View,
    starts: Mapping[str, float],
    fits: Mapping[str, Sequence[float]],
    repeating: Sequence[str],
    relations: Sequence[str],
    hops: int,
) -> list[Link]:
    """Up to `hops` away, along the ways that fit best. cypher/recall/graph.cypher explains the arguments."""
    spare, kept = _SPARE if view.needs_checking else 1, view.later_merges.kept
    (values,) = view.tx.column(
        "walk",
        starts=[[kept.get(entity, entity), fit] for entity, fit in starts.items()],
        fits=fits,
        repeating=repeating,
        hops=hops,
        edges_per_hop=[count * spare for count in _EDGES_PER_HOP],
        margin=_MARGIN * spare,
        entities_per_hop=_ENTITIES_PER_HOP * spare,
        **_bounds(view, relations, _WALK_HUB_DEGREE),
    )
    return checked(view, map(Link.of, values))


def checked(view: View, stored: Iterable[Link]) -> list[Link]:
    """Those that hold, by what a query cannot test: filters, an earlier belief and later merges."""
    links = list({link.key: link for link in stored}.values())
    merges = view.later_merges
    check_not_erased(*chain.from_iterable(links))
    if merges.kept:
        ends = [(merges.entity(link.subject, link.source), merges.entity(link.object, link.target)) for link in links]
        links = [link._replace(source=one, target=other) for link, (one, other) in zip(links, ends, strict=True)]
    if view.needs_checking:
        seen = view.load([link.fact for link in links])
        seen = {uid: one for uid, one in seen.items() if view.is_shown(one.fact)}
        links = [_as_believed(link, seen[link.fact].fact.belief) for link in links if link.fact in seen]
    holding = [link for link in links if link.holds_in(view.window)]
    return sorted(holding, key=lambda link: link.order)


def _as_believed(link: Link, belief: Belief) -> Link:
    start, end = belief.edge_intervals[link.place]
    return link._replace(valid_from=start, valid_to=end, paused=tuple(flat_pauses(belief.pauses_of_edge(link.place))))


def _bounds(view: View, relations: Sequence[str], hub_degree: int) -> dict[str, Any]:
    return view.parameters | {
        "relations": [slot_key("", relation) for relation in relations],
        "hub_degree": hub_degree,
        "per_relation": _PER_RELATION * (_SPARE if view.needs_checking else 1),
        "stances": WALKED,
    }
