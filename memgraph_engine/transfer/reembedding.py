"""Changing the store's embedder. Only vectors are written, and how far it has come is stored with each batch."""

from collections.abc import Callable
from functools import partial
from typing import Any

from memgraph_engine.engine import Engine
from memgraph_engine.errors import StoreUnavailableError
from memgraph_engine.results import Reembedded
from memgraph_engine.store import schema
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.transfer import vectors

_BATCH = 256

_Target = tuple[str, int]
"""An embedder's name and dimension."""


def reembed(engine: Engine, progress: Callable[[int], None]) -> Reembedded:
    database = engine.database
    name, dimension = target = engine.wanted_embedder.name, vectors.dimension_of(engine.wanted_embedder)
    result = Reembedded(embedder=name, dimension=dimension, embedded=0)
    after = database.write(partial(_begin, target))
    engine.forget_embedder()
    if after is None:
        return result
    # A write that began before the store was closed holds its owner's lock until it is in.
    for owner in database.read(lambda tx: tx.column("all_owners")):
        database.write(partial(_wait_for, owner))
    while page := database.read(partial(_page, after)):
        facts, after = [fact for fact in page if fact["has_vector"]], page[-1]["uid"]
        embeddings = vectors.embed_facts(engine.wanted_embedder, facts, dimension)
        rows = [{"uid": fact["uid"], "embedding": vector} for fact, vector in zip(facts, embeddings, strict=True)]
        database.write(partial(_save, target, rows, after))
        result["embedded"] += len(rows)
        progress(result["embedded"])
    database.write(partial(_finish, target))
    engine.forget_embedder()
    return result


def _begin(target: _Target, tx: Transaction) -> str | None:
    """The uid to go on after, or None if there is nothing to do."""
    schema.check_version(tx.one("read_store")["store"])
    state = tx.one("reembedding_state")[0]
    if _is_done(state, target):
        return None
    if _is_under_way(state, target):
        return str(state["reembedded_through"])
    tx.run("mark_reembedding", name=target[0], dimension=target[1], through="")
    return ""


def _wait_for(owner: str, tx: Transaction) -> None:
    tx.run("owner_at_rest", owner=owner)


def _page(after: str, tx: Transaction) -> list[dict[str, Any]]:
    return tx.column("facts_to_embed", after=after, limit=_BATCH)


def _save(target: _Target, rows: list[dict[str, Any]], through: str, tx: Transaction) -> None:
    if _is_still_to_do(target, tx):
        tx.each("set_embeddings", rows)
        tx.run("mark_reembedding", name=target[0], dimension=target[1], through=through)


def _finish(target: _Target, tx: Transaction) -> None:
    if _is_still_to_do(target, tx):
        tx.run("finish_reembedding")


def _is_still_to_do(target: _Target, tx: Transaction) -> bool:
    """Takes the store's lock."""
    state = tx.one("reembedding_state")[0]
    if not _is_done(state, target) and not _is_under_way(state, target):
        raise StoreUnavailableError("Another `mge reembed` or a reset took over the store, so this one stopped.")
    return not _is_done(state, target)


def _is_done(state: dict[str, Any], target: _Target) -> bool:
    return state["reembedding"] is None and (state["embedder"], state["dimension"]) == target


def _is_under_way(state: dict[str, Any], target: _Target) -> bool:
    return (state["reembedding"], state["reembedding_dimension"]) == target
