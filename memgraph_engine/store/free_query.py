"""A caller's own Cypher: planned first, then run read-only within limits on time, rows and size."""

import json
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions

from memgraph_engine.errors import InvalidInputError, StoreUnavailableError
from memgraph_engine.results import QueryResult
from memgraph_engine.rules import limits
from memgraph_engine.rules.collections import BOTH, owner_in
from memgraph_engine.store.database import Database
from memgraph_engine.store.free_query_plan import check_plan
from memgraph_engine.store.free_query_values import plain

T = TypeVar("T")

MOST_ROWS = 100_000
MOST_SECONDS = 600
MOST_RESULT_CHARS = 10_000_000

_ROWS_PER_FETCH = 100
_GRACE_SECONDS = 1


def run(database: Database, cypher: object, parameters: object, max_rows: object, timeout: object) -> QueryResult:
    text = limits.checked_text(cypher, "The query", limits.MAX_QUERY_CHARS)
    values = _checked_parameters(parameters)
    rows = limits.checked_count(max_rows, "max_rows", MOST_ROWS)
    if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not 0 < timeout <= MOST_SECONDS:
        raise InvalidInputError(f"timeout must be above 0 and at most {MOST_SECONDS} seconds, not {timeout!r:.40}.")
    # This also starts the server if need be, which is no part of the query's time.
    plugin_functions = database.read(lambda tx: tx.column("plugin_functions"))

    @neo4j.unit_of_work(timeout=timeout)
    def work(tx: neo4j.ManagedTransaction) -> QueryResult:
        try:
            summary = tx.run(f"EXPLAIN {text}", values).consume()
            check_plan(summary.query_type, summary.plan, plugin_functions)
            return _collect(tx, text, values, rows)
        except exceptions.Neo4jError as error:
            raise _callers_fault(error, timeout) or error from None

    def attempt() -> QueryResult:
        return database.in_session(lambda session: session.execute_read(work), fetch_size=_ROWS_PER_FETCH)

    return _within(timeout, attempt)


def holds_only(database: Database, owner: str) -> bool:
    """Whether free Cypher could find nothing but this owner's data. It reads two nodes and the list of labels."""
    others, labels = database.read(lambda tx: tx.one("other_tenants", owners=[owner_in(one, owner) for one in BOTH]))
    return not others and all(label.startswith("Mem") and label[3:4].isupper() for label in labels)


def _checked_parameters(parameters: object) -> dict[str, Any]:
    try:
        return limits.checked_metadata(parameters) or {}
    except InvalidInputError as error:
        raise InvalidInputError(str(error).replace("metadata", "parameters", 1)) from None


def _collect(tx: neo4j.ManagedTransaction, text: str, values: dict[str, Any], max_rows: int) -> QueryResult:
    rows: list[dict[str, Any]] = []
    room = MOST_RESULT_CHARS
    try:
        result = tx.run(text, values)
        columns = list(result.keys())
        for record in result:
            row = dict(zip(columns, map(plain, record), strict=True))
            room -= len(json.dumps(row, ensure_ascii=False))
            if len(rows) == max_rows or room < 0:
                return QueryResult(columns=columns, results=rows, truncated=True)
            rows.append(row)
    except (exceptions.ServiceUnavailable, exceptions.SessionExpired) as error:
        # Not tried again: the query may be what brought the server down.
        raise StoreUnavailableError("The connection to Neo4j was lost while the query ran.") from error
    return QueryResult(columns=columns, results=rows, truncated=False)


def _within(seconds: float, work: Callable[[], T]) -> T:
    """Neo4j looks at its timeout between rows, so it cannot stop one long expression. The caller does not wait."""
    outcome: Future[T] = Future()

    def settle() -> None:
        try:
            outcome.set_result(work())
        except OverflowError:
            outcome.set_exception(InvalidInputError("A whole number in parameters does not fit in 64 bits."))
        except RecursionError:
            outcome.set_exception(InvalidInputError("The query's plan or result is nested too deeply."))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=settle, name="mge-query", daemon=True).start()
    try:
        return outcome.result(seconds + _GRACE_SECONDS)
    except TimeoutError:
        raise _too_slow(seconds) from None


def _callers_fault(error: exceptions.Neo4jError, seconds: float) -> InvalidInputError | None:
    code = str(error.code)
    if "TransactionTimedOut" in code:
        return _too_slow(seconds)
    if "OutOfMemory" in code or "MemoryLimit" in code:
        return InvalidInputError("The query needs more memory than Neo4j has. Narrow it, or add a LIMIT.")
    if ".Statement." in code or ".Procedure." in code:
        return InvalidInputError(f"Neo4j cannot run this query: {(error.message or code).splitlines()[0]:.400}")
    return None


def _too_slow(seconds: float) -> InvalidInputError:
    return InvalidInputError(f"The query took more than {seconds:g} s. Narrow it, or add a LIMIT.")
