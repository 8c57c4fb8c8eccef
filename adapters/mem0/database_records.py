"""mem0's databases, which are only read: history.db, and the graph that 0.1.x and 1.x kept in Neo4j."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

from memgraph_engine.adapters.mem0.records import Envelope, Record, kind_of, known_fields
from memgraph_engine.errors import InvalidInputError, StoreError, StoreUnavailableError

# Python's table, and Node's.
_HISTORY_QUERIES = {
    "history": "SELECT * FROM history ORDER BY rowid",
    "memory_history": "SELECT * FROM memory_history ORDER BY rowid",
}
_CONNECT_SECONDS = 5


@dataclass(frozen=True)
class GraphLogin:
    uri: str
    user: str = "neo4j"
    password: str | None = field(default=None, repr=False)
    database: str | None = None


def history_records(name: str, path: Path) -> Iterator[Record]:
    envelope = Envelope(name)
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.row_factory = sqlite3.Row
            tables = {table for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            for table in sorted(tables & _HISTORY_QUERIES.keys()):
                for number, row in enumerate(database.execute(_HISTORY_QUERIES[table]), 1):
                    if kind_of(fields := known_fields(dict(row))) == "event":
                        yield Record("event", f"row {number}", fields, envelope)
    except sqlite3.Error as error:
        raise InvalidInputError(f"{name} cannot be read ({error}). Copy it again while mem0 is not running.") from None


def graph_records(login: GraphLogin) -> Iterator[Record]:
    import neo4j
    from neo4j import exceptions

    query = files("memgraph_engine.cypher").joinpath("mem0", "graph.cypher").read_text(encoding="utf-8")
    envelope = Envelope("mem0's Neo4j")
    try:
        with (
            neo4j.GraphDatabase.driver(
                login.uri,
                auth=None if login.password is None else (login.user, login.password),
                connection_timeout=_CONNECT_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            ) as driver,
            # The server itself refuses a write in this mode.
            driver.session(database=login.database, default_access_mode=neo4j.READ_ACCESS) as session,
        ):
            for number, edge in enumerate(session.run(query), 1):
                fields = edge.data()
                # mem0 writes this where an agent or a run had no user.
                if fields["user_id"] == "user" and (fields["agent_id"] or fields["run_id"]):
                    fields["user_id"] = None
                yield Record("relation", f"edge {number}", fields, envelope)
    except exceptions.AuthError:
        raise StoreError("mem0's Neo4j refused the login. Check --neo4j-user and MEM0_NEO4J_PASSWORD.") from None
    except exceptions.Neo4jError as error:
        raise StoreError(f"mem0's Neo4j refused: {error.message}") from None
    except (exceptions.ConfigurationError, ValueError):
        raise InvalidInputError("--from-neo4j needs an address such as bolt://localhost:7687.") from None
    except exceptions.DriverError as error:
        cause = str(error).splitlines()[0].rstrip(".:")
        raise StoreUnavailableError(f"mem0's Neo4j cannot be reached ({cause}). Check --from-neo4j.") from None
