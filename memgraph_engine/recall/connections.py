"""`paths`: the shortest ways from one entity to another."""

from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import islice

from memgraph_engine.recall.links import Link, links_around
from memgraph_engine.recall.listing import canonical_entity, views
from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.view import Lens, View
from memgraph_engine.results import Row, Rows
from memgraph_engine.store.database import Transaction

_MOST_PATHS = 5
_HUB_DEGREE = 50_000


class _Side:
    """A breadth-first search from one end."""

    def __init__(self, start: str) -> None:
        self.frontier = [start]
        self.arrivals: dict[str, list[Link]] = {start: []}

    def advance(self, view: View, relations: list[str], only: Container[str] | None) -> None:
        frontier, reached = set(self.frontier), defaultdict(list)
        for link in links_around(view, self.frontier, relations, _HUB_DEGREE):
            for end in frontier.intersection((link.source, link.target)):
                if link.other_end(end) not in self.arrivals and (only is None or link.relation in only):
                    reached[link.other_end(end)].append(link)
        self.arrivals |= reached
        self.frontier = list(reached)

    def routes_to(self, entity: str) -> Iterator[list[Link]]:
        if not self.arrivals[entity]:
            yield []
        for link in self.arrivals[entity]:
            for route in self.routes_to(link.other_end(entity)):
                yield [*route, link]


def paths(tx: Transaction, lens: Lens, start: str, end: str, max_hops: int) -> Rows:
    """The facts of each shortest path, in the order of its hops. Each row carries its whole path."""
    rows: dict[str, Row] = {}
    for view, _ in views(tx, lens):
        ends = [view.later_merges.entity(name, canonical_entity(tx, view.owner, name)) for name in (start, end)]
        for route in islice(shortest(view, *ends, max_hops=max_hops), _MOST_PATHS):
            seen, hops = view.load([link.fact for link in route]), [link.as_hop() for link in route]
            for uid, found in seen.items():
                rows.setdefault(uid, to_row(found, lens, 1 / len(route), hops))
    return Rows(results=list(rows.values()))


def shortest(
    view: View, start: str, end: str, *, max_hops: int, only: Container[str] | None = None
) -> Iterator[list[Link]]:
    near, far = _Side(start), _Side(end)
    relations = view.tx.one("owner_overview", owner=view.owner, names=[], words=[], per_text=0)["relations"]
    for _ in range(max_hops if start != end else 0):
        # The cheaper side goes first, so a hub is usually met and not opened.
        side = min(near, far, key=lambda side: view.tx.one("total_degree", rows=side.frontier)[0])
        side.advance(view, relations, only)
        meeting = [entity for entity in side.frontier if entity in near.arrivals and entity in far.arrivals]
        for entity in meeting:
            for first in near.routes_to(entity):
                for second in far.routes_to(entity):
                    yield first + second[::-1]
        if meeting or not side.frontier:
            return
