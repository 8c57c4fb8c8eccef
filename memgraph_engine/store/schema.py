"""The store's schema version and embedder, and the migrations between versions."""

import re
from collections.abc import Mapping
from functools import partial
from itertools import chain
from typing import Any

from memgraph_engine.errors import StoreError, StoreUnavailableError
from memgraph_engine.store import dialects
from memgraph_engine.store.dialects import InTransaction
from memgraph_engine.store.queries import UNFILTERED, Dialect, expanded, migrations, query
from memgraph_engine.store.transaction import Transaction


def current_version() -> int:
    return max(migrations())


def index_names(dialect: Dialect) -> list[str]:
    """Of the indexes and constraints that the migrations leave."""
    text = expanded("\n".join(chain([query("constrain_store")], *migrations().values())), dialect)
    last_actions = {name: action for action, name in re.findall(r"(CREATE|DROP) [A-Z ]+ (mem_\w+)", text)}
    return [name for name, action in last_actions.items() if action == "CREATE"]


def prepare(in_transaction: InTransaction, best: Dialect) -> Dialect:
    """Bring the store to the current version, and give its dialect. `best` is that of the server.

    `in_transaction` must be able to run one transaction inside another.
    """
    store = in_transaction(lambda tx: tx.one("read_store")["store"])
    check_version(store)
    found, dialect = (store["schema_version"], dialects.of_store(store)) if store else (0, best)
    if store is None:
        in_transaction(lambda tx: tx.run("constrain_store"))
    for version in migrations():
        if version > found:
            in_transaction(partial(_migrate_to, version, dialect, in_transaction))
    return dialect


def _migrate_to(version: int, dialect: Dialect, in_transaction: InTransaction, locking: Transaction) -> None:
    """The lock is a transaction's, so it ends with a process that dies, and the next one starts the file again."""
    store = locking.one("lock_store", unfiltered=dialect == UNFILTERED)["store"]
    check_version(store)
    if store["schema_version"] < version:
        for statement in migrations()[version]:
            if statement == "<<vector_index>>":
                dialects.create_vector_index(in_transaction, dialect)
            else:
                in_transaction(partial(_run, expanded(statement, dialect)))
        in_transaction(lambda tx: tx.run("await_indexes"))
        locking.run("set_schema_version", version=version)


def _run(statement: str, tx: Transaction) -> None:
    tx.run_text(statement)


def check_version(store: Mapping[str, Any] | None) -> None:
    if store and store["schema_version"] > current_version():
        raise StoreError(
            f"The store has schema version {store['schema_version']}, and this memgraph-engine knows only "
            f"{current_version()}. Upgrade memgraph-engine; nothing was changed."
        )


def check_embedder(store: Mapping[str, Any] | None, name: str, dimension: int) -> None:
    check_not_reembedding(store)
    if store and store["embedder"] is not None and (store["embedder"], store["dimension"]) != (name, dimension):
        raise StoreError(
            f"The store's vectors were made by the embedder {store['embedder']} ({store['dimension']} dimensions), "
            f"not by {name} ({dimension} dimensions). Use the same embedder, or change to this one with "
            "`mge reembed`; nothing was changed."
        )


def check_not_reembedding(store: Mapping[str, Any] | None) -> None:
    if store and store.get("reembedding"):
        raise StoreUnavailableError(
            f"The store is changing to the embedder {store['reembedding']}. If that was interrupted, run `mge reembed`."
        )


def check_not_importing(owner: str, importing: str | None) -> None:
    if importing:
        raise StoreUnavailableError(f"{owner} is being imported. If that was interrupted, run `mge import` again.")
