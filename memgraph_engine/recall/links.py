"""One step over the graph: the edges around some entities that a read may see."""

from collections.abc import Sequence
from typing import NamedTuple

from memgraph_engine.recall.view import View
from memgraph_engine.results import Hop
from memgraph_engine.rules.claims import Stance
from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.keys import slot_key
from memgraph_engine.rules.statements import Interval

_WALKED = [stance.value for stance in (Stance.HOLDS, Stance.CHANGED, Stance.DOUBTFUL, Stance.PAST)]
_PER_RELATION = 24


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

    def other_end(self, entity: str) -> str:
        return self.target if entity == self.source else self.source

    def as_hop(self) -> Hop:
        return Hop(subject=self.subject, predicate=self.predicate, object=self.object, id=self.id)


def links_around(view: View, entities: Sequence[str], relations: Sequence[str], hub_degree: int) -> list[Link]:
    """An entity with more than `hub_degree` edges gives only a few for each of `relations`."""
    merges = view.later_merges
    (values,) = view.tx.column(
        "walk_step",
        rows=[merges.kept.get(entity, entity) for entity in entities],
        relations=[slot_key("", relation) for relation in relations],
        hub_degree=hub_degree,
        per_relation=_PER_RELATION * (8 if view.needs_checking else 1),
        stances=_WALKED,
        **view.parameters,
    )
    links = [Link(*found) for found in values]
    if merges.kept:
        ends = [(merges.entity(link.subject, link.source), merges.entity(link.object, link.target)) for link in links]
        links = [link._replace(source=one, target=other) for link, (one, other) in zip(links, ends, strict=True)]
        links = [link for link in links if link.source in entities or link.target in entities]
    if view.needs_checking:
        seen = view.load([link.fact for link in links])
        seen = {uid: one for uid, one in seen.items() if view.is_shown(one.fact)}
        held = [(link, seen[link.fact].fact.belief.edge_intervals[link.place]) for link in links if link.fact in seen]
        links = [link._replace(valid_from=start, valid_to=end) for link, (start, end) in held]
    holding = [link for link in links if view.window.overlaps(Interval(link.valid_from, link.valid_to))]
    # Neo4j's order depends on how the store was filled; ties must not.
    return sorted(holding, key=lambda link: (-link.valid_from, link.subject, link.predicate, link.object))
