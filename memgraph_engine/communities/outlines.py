"""What a community is about, drawn only from the ties that are given."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from memgraph_engine.communities.grouping import ENTITIES_PER_OWN_TIE, Partition
from memgraph_engine.communities.projection import Projection, Tie
from memgraph_engine.rules.areas import OTHER, area_of
from memgraph_engine.rules.ontology import Ontology
from memgraph_engine.rules.prose import shortened

_NAMED = 3
_NAME_CHARS = 40


@dataclass(slots=True)
class Outline:
    id: str
    graph: Projection
    entities: list[str]
    """The most central first."""
    inner: list[Tie] = field(default_factory=list)
    """Between its members, or between a member and the owner."""
    bridges: dict[str, list[Tie]] = field(default_factory=lambda: defaultdict(list))
    """By the community that they lead to."""

    def name(self, ontology: Ontology) -> str:
        graph = self.graph
        names = ", ".join(shortened(graph.names[entity], _NAME_CHARS) for entity in self.entities[:_NAMED])
        areas = Counter(area_of(tie.relation, ontology) for tie in self.inner if graph.own in (tie.source, tie.target))
        area = min(areas, key=lambda area: (-areas[area], area.name), default=OTHER)
        if area is OTHER or areas[area] * ENTITIES_PER_OWN_TIE < len(self.entities):
            return names
        return f"{area.name.capitalize()}: {names}"

    def central_facts(self, most: int) -> list[str]:
        """Claims before mere mentions, and each about an entity that the ones before it leave out."""
        graph = self.graph
        top = graph.strength[self.entities[0]] + 1

        def order(tie: Tie) -> tuple[object, ...]:
            strength = sum(graph.strength.get(end, top) for end in (tie.source, tie.target))
            return not tie.relation, -strength, graph.place.get(tie.source, -1), graph.place.get(tie.target, -1)

        ties = sorted(self.inner or [tie for ties in self.bridges.values() for tie in ties], key=order)
        covered, first = {graph.own}, []
        for tie in ties:
            if not covered.issuperset(ends := (tie.source, tie.target)):
                covered.update(ends)
                first.append(tie)
        return list(dict.fromkeys(tie.fact for tie in (*first, *ties)))[:most]


def outlines(graph: Projection, partition: Partition) -> list[Outline]:
    """The largest first. A community with no entity in the graph is left out."""
    found = {
        community: Outline(community, graph, graph.most_central(entities))
        for community, entities in partition.members(graph.names).items()
    }
    for tie in graph.ties:
        ends = {partition.community_of[end] for end in (tie.source, tie.target) if end != graph.own}
        if len(ends) == 1:
            found[ends.pop()].inner.append(tie)
        elif ends:
            one, other = ends
            found[one].bridges[other].append(tie)
            found[other].bridges[one].append(tie)
    return sorted(found.values(), key=lambda outline: (-len(outline.entities), graph.place[outline.entities[0]]))
