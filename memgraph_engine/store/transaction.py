"""Running named queries in one transaction."""

from collections.abc import Iterator
from typing import Any

import neo4j

from memgraph_engine.errors import StoreUnavailableError
from memgraph_engine.store.queries import Dialect, bind


class RaceLostError(StoreUnavailableError):
    """Raised by a transaction's work in order to be run again."""


def check_not_erased(*always_stored: object) -> None:
    """A read takes no lock, so a node that is erased under it gives nulls. The read then starts again."""
    if None in always_stored:
        raise RaceLostError("A memory was erased while it was being read. Try again.")


class Transaction:
    """Runs named queries. Work given a transaction may run more than once, so it must have no other effect."""

    def __init__(self, inner: neo4j.ManagedTransaction, dialect: Dialect) -> None:
        self._inner = inner
        self.dialect = dialect
        self.changed_owners: set[str] = set()

    def run(self, query_name: str, /, **parameters: Any) -> list[neo4j.Record]:
        result = self._inner.run(*bind(query_name, parameters, self.dialect))
        records = list(result)
        # A result lies in a cycle, so its parameters would stay until a full collection: hundreds of MB in an import.
        (result.consume().parameters or {}).clear()
        return records

    def one(self, query_name: str, /, **parameters: Any) -> neo4j.Record:
        (record,) = self.run(query_name, **parameters)
        return record

    def column(self, query_name: str, /, **parameters: Any) -> list[Any]:
        return [record[0] for record in self.run(query_name, **parameters)]

    def each(self, query_name: str, rows: list[Any], /, **parameters: Any) -> list[neo4j.Record]:
        """Run a query that unwinds `$rows`; with no rows, spare the round trip."""
        return self.run(query_name, rows=rows, **parameters) if rows else []

    def stream(self, query_name: str, /, **parameters: Any) -> Iterator[neo4j.Record]:
        return iter(self._inner.run(*bind(query_name, parameters, self.dialect)))

    def run_text(self, statement: str) -> None:
        self._inner.run(statement).consume()
