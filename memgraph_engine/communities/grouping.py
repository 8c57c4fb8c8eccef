"""Which community each entity belongs to, as a pure function of the graph and of what was stored before."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import count

from memgraph_engine.communities.louvain import louvain
from memgraph_engine.communities.projection import Projection
from memgraph_engine.rules.areas import OTHER, Area, area_of
from memgraph_engine.rules.keys import digest
from memgraph_engine.rules.ontology import Ontology

ENTITIES_PER_OWN_TIE = 8
"""A group with more entities than this for each tie to the owner is not about that area of the owner's life."""
_SMALL = 6
"""A tree of this many entities, such as a sister with her town and employer, is not yet a theme of its own."""


@dataclass(slots=True)
class Partition:
    community_of: dict[str, str] = field(default_factory=dict)
    homes: dict[str, str] = field(default_factory=dict)
    """For each area, the community that takes in what hangs on the owner alone."""

    def members(self, entities: Iterable[str]) -> dict[str, list[str]]:
        members = defaultdict(list)
        for entity in entities:
            members[self.community_of[entity]].append(entity)
        return members


@dataclass(slots=True, eq=False)
class _Group:
    entities: list[str]
    inside: float = 0
    pairs: int = 0
    outside: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    """The weight of its ties to each stored community."""
    areas: dict[Area, float] = field(default_factory=lambda: defaultdict(float))
    """The weight of its ties to the owner."""

    @property
    def area(self) -> Area:
        return min(self.areas, key=lambda area: (area is OTHER, -self.areas[area], area.name), default=OTHER)

    @property
    def is_slight(self) -> bool:
        size = len(self.entities)
        return size == 1 or (self.area.is_one_thing and size <= _SMALL and self.pairs < size)

    @property
    def can_be_home(self) -> bool:
        return self.area.is_one_thing and self.areas[self.area] * ENTITIES_PER_OWN_TIE >= len(self.entities)


def extended(graph: Projection, stored: Partition, ontology: Ontology) -> Partition:
    """Nothing that is stored moves. Other entities join the community that they are tied to, or form new ones."""
    result = Partition(dict(stored.community_of), dict(stored.homes))
    taken = {*stored.community_of.values(), *stored.homes.values()}
    groups = _groups(graph, stored.community_of, ontology)
    # The group with most ties to the owner in an area that is one thing becomes its home.
    for group in sorted(groups, key=lambda group: (group.is_slight, -group.areas.get(group.area, 0))):
        area = group.area
        nearest = max(sorted(group.outside), key=group.outside.__getitem__, default=None)
        if nearest and (group.pairs < len(group.entities) or 2 * group.outside[nearest] >= group.inside):
            community = nearest
        elif group.is_slight or (area.name not in result.homes and group.can_be_home):
            if area.name not in result.homes:
                result.homes[area.name] = _new_id(graph.owner, area.name, taken)
            community = result.homes[area.name]
        else:
            community = _new_id(graph.owner, group.entities[0], taken)
        result.community_of.update(dict.fromkeys(group.entities, community))
    return result


def redrawn(graph: Projection, stored: Partition, ontology: Ontology) -> Partition:
    """Clustered afresh. Each stored id goes to the new community that has most of its members."""
    fresh = extended(graph, Partition(), ontology)
    before = stored.community_of
    shared = Counter((new, before[entity]) for entity, new in fresh.community_of.items() if entity in before)
    ids: dict[str, str] = {}
    taken: set[str] = set()
    for new, old in sorted(shared, key=lambda pair: (-shared[pair], pair[0] != pair[1], pair)):
        if new not in ids and old not in taken:
            ids[new] = old
            taken.add(old)
    taken.update(before.values())
    for new in sorted(set(fresh.community_of.values()) - ids.keys()):
        ids[new] = _new_id(graph.owner, new, taken) if new in taken else new
    return Partition(
        {entity: ids[new] for entity, new in fresh.community_of.items()},
        {area: ids[new] for area, new in fresh.homes.items()},
    )


def _groups(graph: Projection, placed: Mapping[str, str], ontology: Ontology) -> list[_Group]:
    """Louvain over the entities that are not placed yet. Each group starts with its oldest, which gives it its id."""
    place = {entity: number for entity, number in graph.place.items() if entity not in placed}
    edges: dict[tuple[int, int], float] = defaultdict(float)
    for tie in graph.ties:
        if tie.source != tie.target and tie.source in place and tie.target in place:
            one, other = place[tie.source], place[tie.target]
            edges[(one, other) if one < other else (other, one)] += tie.weight
    leader = {node: nodes[0] for nodes in louvain(edges) for node in nodes}
    groups: dict[int, _Group] = {}
    group_of: dict[str, _Group] = {}
    for entity in graph.names:
        if entity in place:
            key = leader.get(place[entity], place[entity])
            group = group_of[entity] = groups.get(key) or groups.setdefault(key, _Group([]))
            group.entities.append(entity)
    for (one, other), weight in edges.items():
        if leader[one] == leader[other]:
            groups[leader[one]].inside += weight
            groups[leader[one]].pairs += 1
    area = cache(partial(area_of, ontology=ontology))
    for tie in graph.ties:
        for here, there in ((tie.source, tie.target), (tie.target, tie.source)):
            if here in group_of and there == graph.own:
                group_of[here].areas[area(tie.relation)] += tie.weight
            elif here in group_of and there in placed:
                group_of[here].outside[placed[there]] += tie.weight
    return [groups[key] for key in sorted(groups)]


def _new_id(owner: str, origin: str, taken: set[str]) -> str:
    """The same for a read before the first run as for that run."""
    fresh = next(one for attempt in count() if (one := digest(owner, "community", origin, attempt)) not in taken)
    taken.add(fresh)
    return fresh
