"""`paths`: the shortest ways from one entity to another."""

from collections.abc import Collection
from itertools import accumulate

from memgraph_engine.recall.browsing.listing import canonical_entity, views
from memgraph_engine.recall.links import WALKED, Link, checked
from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.view import ReadOptions, View
from memgraph_engine.results import Row, Rows
from memgraph_engine.store.transaction import Transaction

_MOST_PATHS = 5
_CHECKED_AT_ONCE = 50


def paths(tx: Transaction, options: ReadOptions, start: str, end: str, max_hops: int) -> Rows:
    """The facts of each shortest path, in the order of its hops. Each row carries its whole path."""
    rows: dict[str, Row] = {}
    for view, _ in views(tx, options):
        ends = [view.later_merges.entity(name, canonical_entity(tx, view.owner, name)) for name in (start, end)]
        for route in shortest(view, *ends, max_hops=max_hops)[:_MOST_PATHS]:
            seen, hops = view.load([link.fact for link in route]), [link.as_hop() for link in route]
            for uid, found in seen.items():
                rows.setdefault(uid, to_row(found, options, 1 / len(route), hops))
    return Rows(results=list(rows.values()))


def shortest(
    view: View, start: str, end: str, *, max_hops: int, only: Collection[str] | None = None
) -> list[list[Link]]:
    """By Neo4j's search. It is asked again without the edges that an earlier belief or a later merge rules out."""
    first, last = (view.later_merges.kept.get(entity, entity) for entity in (start, end))
    wanted = {"relations": only and list(only), "among": view.uids_in_scope() if view.is_filtered else None}
    barred: list[str] = []
    while first != last:
        found = view.tx.column(
            "shortest_paths",
            ends=[first, last],
            hops=max_hops,
            barred=barred,
            limit=_CHECKED_AT_ONCE,
            stances=WALKED,
            **wanted,
            **view.parameters,
        )
        stored = [[*map(Link.of, route)] for route in found]
        holding = {link.key: link for link in checked(view, [link for route in stored for link in route])}
        faults = [_first_fault(route, holding, start, end) for route in stored]
        routes = [[holding[link.key] for link in route] for route, bad in zip(stored, faults, strict=True) if not bad]
        if routes or not stored:
            return sorted(routes, key=lambda route: [link.order for link in route])
        barred += filter(None, faults)
    return []


def entities_along(route: list[Link], start: str) -> tuple[str, ...]:
    return tuple(accumulate(route, lambda here, link: link.other_end(here), initial=start))


def _first_fault(route: list[Link], holding: dict[str, Link], here: str, end: str) -> str | None:
    """The key of an edge that does not hold, or that does not go on from the one before it."""
    for stored in route:
        if (link := holding.get(stored.key)) is None or here not in (link.source, link.target):
            return stored.key
        here = link.other_end(here)
    return None if here == end else route[-1].key
