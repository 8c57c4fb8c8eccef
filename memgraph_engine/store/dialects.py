"""Which Neo4j releases will do, and which of the two files in cypher/dialects/ a store's vector searches come from."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from neo4j.exceptions import ClientError

from memgraph_engine.errors import StoreError
from memgraph_engine.store.queries import FILTERED, UNFILTERED, Dialect, query
from memgraph_engine.store.transaction import Transaction

InTransaction: TypeAlias = Callable[[Callable[[Transaction], Any]], Any]

UNFILTERED_INDEX = "mem_fact_embedding_unfiltered"
_OLDEST = (5, 26)
_FIRST_TO_FILTER = (2026, 2)


def of_server(version: str, in_transaction: InTransaction) -> Dialect:
    """The best that this release has. One that is too old is refused."""
    release = tuple(int(number) for number in re.findall(r"\d+", version)[:2])
    if release < _OLDEST:
        raise StoreError(
            f"Neo4j {version} is too old: memgraph-engine needs {_OLDEST[0]}.{_OLDEST[1]} or later. Upgrade it, or "
            "unset MGE_NEO4J_URI to use the local Neo4j; nothing was written."
        )
    # Aura calls itself 5.27, whatever it runs.
    filters = _can_filter(in_transaction) if version.endswith("-aura") else release >= _FIRST_TO_FILTER
    return FILTERED if filters else UNFILTERED


def _can_filter(in_transaction: InTransaction) -> bool:
    try:
        in_transaction(lambda tx: tx.run_text(f"EXPLAIN {query('filtering_index', FILTERED)}"))
    except ClientError as error:
        if ".Statement." not in str(error.code):
            raise
        return False
    return True


def create_vector_index(in_transaction: InTransaction, dialect: Dialect) -> None:
    """A server checks an index's options only when it makes the index, so there is no asking beforehand."""
    try:
        in_transaction(lambda tx: tx.run_text(query("vector_index", dialect)))
    except ClientError as error:
        if dialect == UNFILTERED or "vector." not in str(error.message):  # It names the option that it lacks.
            raise
        in_transaction(lambda tx: tx.run_text(query("vector_index_with_earlier_options", dialect)))


def of_store(store: Mapping[str, Any]) -> Dialect:
    return UNFILTERED if store["unfiltered"] else FILTERED


def catch_up(in_transaction: InTransaction) -> Dialect:
    """For a store whose server has learnt to filter. The old index serves until a connection finds the new one built.

    Each step can be repeated, by any number of processes.
    """
    in_transaction(lambda tx: tx.run("touch_unfiltered"))
    create_vector_index(in_transaction, FILTERED)
    if in_transaction(lambda tx: tx.column("state_of_filtered_index")) != ["ONLINE"]:
        return UNFILTERED
    in_transaction(lambda tx: tx.run("drop_unfiltered_index"))
    in_transaction(lambda tx: tx.run("mark_filtered"))
    return FILTERED
