"""Spreading activation: what lies near some entities, by how much of their activation reaches it."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from memgraph_engine.recall.links import Link, links_around
from memgraph_engine.recall.view import View
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.keys import entity_uid

_DECAY = 0.6
_BEAM = 16
_HUB_DEGREE = 200
_HUB_RELATIONS = 24
_BELOW_ITS_PROOF = 0.99


class Reached(NamedTuple):
    activation: float
    path: tuple[Link, ...] = ()
    """The strongest way there."""


class Spread(NamedTuple):
    facts: dict[str, Reached]
    entities: dict[str, Reached]


def spread(
    view: View,
    starts: Mapping[str, Reached],
    relations: Sequence[str],
    hops: int,
    admit: Callable[[list[str]], list[str]] = list,
) -> Spread:
    """Each hop costs one round trip, opens the most active entities, and reads a bounded number of edges for each.

    `relations` are the owner's, the most used first. The owner is tied to everything, so passes nothing on unless it
    is a start. `admit` picks, of the entities that a hop has reached, those that may pass activation on.
    """
    found = Spread({}, dict(starts))
    own = entity_uid(view.owner, SELF)
    frontier = list(starts)
    for hop in range(hops):
        frontier = admit(frontier) if hop else frontier
        frontier = sorted(frontier, key=lambda entity: -found.entities[entity].activation)[:_BEAM]
        if not frontier:
            break
        links = links_around(view, frontier, relations[:_HUB_RELATIONS], _HUB_DEGREE)
        frontier = [entity for entity in _pass_on(found, frontier, links) if entity != own]
    return found


def _pass_on(found: Spread, frontier: Sequence[str], links: Sequence[Link]) -> list[str]:
    """Gives the entities that were reached for the first time. One reached by several routes has their sum."""
    around: dict[str, list[Link]] = {entity: [] for entity in frontier}
    for link in links:
        for end in around.keys() & {link.source, link.target}:
            around[end].append(link)
    arrivals: dict[str, list[Reached]] = defaultdict(list)
    for entity, nearby in around.items():
        here = found.entities[entity]
        share = here.activation * _DECAY / math.sqrt(max(len(nearby), 1))
        if here.path and (proof := found.facts.get(here.path[-1].fact)):
            share = min(share, proof.activation * _BELOW_ITS_PROOF)
        for link in nearby:
            if link in here.path:
                continue
            reached = Reached(share, (*here.path, link))
            if link.fact not in found.facts or share > found.facts[link.fact].activation:
                found.facts[link.fact] = reached
            if (there := link.other_end(entity)) not in found.entities:
                arrivals[there].append(reached)
    for entity, routes in arrivals.items():
        strongest = max(routes, key=lambda route: route.activation)
        found.entities[entity] = Reached(sum(route.activation for route in routes), strongest.path)
    return list(arrivals)
