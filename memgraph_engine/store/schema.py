"""The store's schema version and embedder, and the migrations between versions."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from memgraph_engine.errors import StoreError, StoreUnavailableError
from memgraph_engine.store.queries import migrations

if TYPE_CHECKING:
    from memgraph_engine.store.database import Transaction

# The first release whose vector index can filter by owner and time.
_OLDEST_NEO4J = (2026, 2)


def current_version() -> int:
    return max(migrations())


def migrate(in_transaction: "Callable[[Callable[[Transaction], Any]], Any]") -> None:
    """Bring the store to the current version. Every step can be repeated, so a race or a crash does no harm."""
    store = in_transaction(lambda tx: tx.one("read_store")["store"])
    check_version(store)
    found = store["schema_version"] if store else 0
    if found == current_version():
        return
    check_server(in_transaction(lambda tx: tx.one("server_version")["version"]))
    for version, statements in migrations().items():
        if version > found:
            for statement in statements:
                in_transaction(lambda tx, text=statement: tx.run_text(text))  # type: ignore[misc]
            in_transaction(lambda tx: tx.run("await_indexes"))
            in_transaction(lambda tx, done=version: tx.run("set_schema_version", version=done))  # type: ignore[misc]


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


def check_server(version: str) -> None:
    if tuple(int(part) for part in version.replace("-", ".").split(".")[:2] if part.isdigit()) < _OLDEST_NEO4J:
        year, month = _OLDEST_NEO4J
        raise StoreError(f"Neo4j {version} is too old: memgraph-engine needs {year}.{month:02} or later.")
