"""Bringing an owner's stored communities up to date, in short transactions that may be cut off anywhere."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from memgraph_engine.communities import projection, stored
from memgraph_engine.communities.grouping import Partition, extended, redrawn
from memgraph_engine.communities.projection import Projection, Tie
from memgraph_engine.communities.summarising import refresh_summaries
from memgraph_engine.engine import Engine
from memgraph_engine.recall.view import ALL_TIME, ReadOptions, View
from memgraph_engine.rules.instants import clock
from memgraph_engine.store.transaction import Transaction

_ALWAYS_REDRAWN = 2_000
"""Up to this many memories, clustering afresh costs about as little as looking for what is new."""
_GROWTH_BEFORE_REDRAWING = 1.2
_MOVES_PER_TRANSACTION = 2_000


def refresh(engine: Engine, owner: str, *, full: bool = False, dry_run: bool = False) -> list[dict[str, Any]]:
    """One entry for each change, with its `action` and the `community`'s id. Entries hold none of the user's text.

    Every believed fact counts, ended ones for less, so that one membership serves every `reference_date`.
    """
    database = engine.database
    found = database.read(lambda tx: tx.run("community_progress", owner=owner))
    if not found:
        return []
    size, last_stamp, placed_through, drawn_through = found[0]
    resumable = placed_through is not None and _ALWAYS_REDRAWN < placed_through <= size
    full = full or not resumable or size > drawn_through * _GROWTH_BEFORE_REDRAWING
    pages = projection.pages(0 if full else placed_through, size)
    graph = Projection(owner, (tie for page in pages for tie in database.read(partial(_ties, owner=owner, page=page))))
    before = database.read(partial(stored.read_partition, owner=owner, entities=None if full else list(graph.names)))
    after = (redrawn if full else extended)(graph, before, engine.ontology)

    moves = _moves(before, after)
    progress = (size, size if full else drawn_through)
    if not dry_run and (moves or before.homes != after.homes or progress != (placed_through, drawn_through)):
        if full and moves:  # If this run is cut off, the next must be a full one too.
            database.write(partial(_save_progress, owner=owner, partition=before, progress=(None, None)))
        for start in range(0, len(moves), _MOVES_PER_TRANSACTION):
            database.write(partial(_move, owner=owner, moves=moves[start : start + _MOVES_PER_TRANSACTION]))
        database.write(partial(_save_progress, owner=owner, partition=after, progress=progress))
    changes = list(_changes(before, after, moves))
    if full:
        changes += refresh_summaries(engine, graph, after, max(clock(), last_stamp), dry_run=dry_run)
    return changes


def _ties(tx: Transaction, owner: str, page: tuple[int, int]) -> list[Tie]:
    return projection.ties_between(View(tx, ReadOptions(None, show_expired=True), owner, 0, ALL_TIME), *page)


def _moves(before: Partition, after: Partition) -> list[tuple[str | None, str]]:
    """Each is an entity's new community, or None, and the entity."""
    old, new = before.community_of, after.community_of
    moves = [(new.get(entity), entity) for entity in old.keys() | new.keys() if old.get(entity) != new.get(entity)]
    return sorted(moves, key=lambda move: (move[0] or "", move[1]))


def _move(tx: Transaction, owner: str, moves: list[tuple[str | None, str]]) -> None:
    entities: dict[str | None, list[str]] = {}
    for community, entity in moves:
        entities.setdefault(community, []).append(entity)
    if stored.lock(tx, owner):
        left = tx.column("move_members", owner=owner, rows=[list(row) for row in entities.items()])
        tx.each("delete_empty_communities", left)


def _save_progress(tx: Transaction, owner: str, partition: Partition, progress: tuple[int | None, int | None]) -> None:
    if stored.lock(tx, owner):
        homes = [list(home) for home in partition.homes.items()]
        tx.run("save_community_progress", owner=owner, homes=homes, placed=progress[0], drawn=progress[1])


def _changes(before: Partition, after: Partition, moves: list[tuple[str | None, str]]) -> Iterator[dict[str, Any]]:
    joined = Counter(community for community, _ in moves if community)
    left = Counter(before.community_of[entity] for _, entity in moves if entity in before.community_of)
    old, new = {*before.community_of.values(), *before.homes.values()}, set(after.community_of.values())
    for community in sorted(joined.keys() | left.keys()):
        action = "formed" if community not in old else "changed" if community in new else "dissolved"
        yield {
            "action": f"community_{action}",
            "community": community,
            "joined": joined[community],
            "left": left[community],
        }
