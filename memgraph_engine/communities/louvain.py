"""Seeded Louvain over numbered nodes. The same edges give the same groups, in whatever order they come."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import networkx as nx

Edges: TypeAlias = Mapping[tuple[int, int], float]
"""Weights by pair, the lower number first."""

_MOST_SEEDS = 8
_EDGES_FOR_ALL_SEEDS = 8_000
_EDGES_FOR_NETWORKX = 10_000


def louvain(edges: Edges) -> list[list[int]]:
    """Every node that has an edge is in one group."""
    into = _leaves_into_neighbours(edges)
    edges = _contracted(edges, into)
    while len(edges) > _EDGES_FOR_NETWORKX:
        moved = _one_level(edges)
        if len(set(moved.values())) == len(moved):
            break
        into, edges = {node: moved[merged] for node, merged in into.items()}, _contracted(edges, moved)
    groups = _best_partition(edges)
    group_of = {node: number for number, group in enumerate(groups) for node in group}
    members = defaultdict(list)
    for node in sorted(into):
        members[group_of[into[node]]].append(node)
    return list(members.values())


def _leaves_into_neighbours(edges: Edges) -> dict[int, int]:
    """No best partition parts a leaf from its neighbour, and most entities are leaves."""
    degree = Counter(node for pair in edges for node in pair)
    into = {node: node for node in degree}
    for low, high in edges:
        if degree[high] == 1:
            into[high] = low
        elif degree[low] == 1:
            into[low] = high
    return into


def _one_level(edges: Edges) -> dict[int, int]:
    """By label propagation. networkx's Louvain does not end in a minute on a large graph with little structure."""
    import networkx as nx

    groups = nx.community.fast_label_propagation_communities(_graph(edges), weight="weight", seed=0)
    return {node: first for group in groups for first in [min(group)] for node in group}


def _graph(edges: Edges) -> "nx.Graph[int]":
    import networkx as nx  # It takes longer to import than a search takes to run.

    graph: nx.Graph[int] = nx.Graph()
    graph.add_weighted_edges_from((*pair, edges[pair]) for pair in sorted(edges))
    return graph


def _contracted(edges: Edges, into: Mapping[int, int]) -> Edges:
    """Edges within a merged node stay as a loop, so modularity is unchanged."""
    merged: dict[tuple[int, int], float] = defaultdict(float)
    for (one, other), weight in edges.items():
        one, other = into[one], into[other]
        merged[(one, other) if one < other else (other, one)] += weight
    return merged


def _best_partition(edges: Edges) -> list[set[int]]:
    """One seed can land several per cent short, so a small graph gets a few."""
    if not edges:
        return []
    import networkx as nx

    graph = _graph(edges)
    seeds = range(max(1, min(_MOST_SEEDS, _EDGES_FOR_ALL_SEEDS // len(edges))))
    partitions: list[list[set[int]]] = [nx.community.louvain_communities(graph, seed=seed) for seed in seeds]
    if len(partitions) == 1:
        return partitions[0]
    return max(partitions, key=lambda groups: round(nx.community.modularity(graph, groups), 9))
