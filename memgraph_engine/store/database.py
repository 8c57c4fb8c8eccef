"""The one module that talks to the Neo4j driver: connections, transactions, retries and errors."""

import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeAlias, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions
from tenacity import RetryCallState, Retrying, retry_if_exception, wait_random_exponential

from memgraph_engine.errors import InvalidInputError, StoreError, StoreUnavailableError
from memgraph_engine.local_server import LocalServer
from memgraph_engine.settings import Settings
from memgraph_engine.store import schema
from memgraph_engine.store.queries import bind

T = TypeVar("T")
_Login: TypeAlias = tuple[str, str, str | None]

_ATTEMPTS = 4
_ATTEMPTS_WHEN_BUSY = 12
_CONNECT_SECONDS = 4
_ELECTION_SECONDS = 15
_CONNECTION_LOST = (exceptions.ServiceUnavailable, exceptions.SessionExpired, exceptions.DatabaseUnavailable)
# Raised when another process creates the same index or constraint, or deletes a node, at the same moment.
_RACES = ("AlreadyExists", "ConstraintCreationFailed", "IndexCreationFailed", "EntityNotFound")


class RaceLostError(StoreUnavailableError):
    """Raised by a transaction's work in order to be run again."""


class Transaction:
    """Runs named queries. Work given a transaction may run more than once, so it must have no other effect."""

    def __init__(self, inner: neo4j.ManagedTransaction) -> None:
        self._inner = inner

    def run(self, query_name: str, /, **parameters: Any) -> list[neo4j.Record]:
        return list(self._inner.run(*bind(query_name, parameters)))

    def one(self, query_name: str, /, **parameters: Any) -> neo4j.Record:
        (record,) = self.run(query_name, **parameters)
        return record

    def column(self, query_name: str, /, **parameters: Any) -> list[Any]:
        return [record[0] for record in self.run(query_name, **parameters)]

    def each(self, query_name: str, rows: list[Any], /, **parameters: Any) -> list[neo4j.Record]:
        """Run a query that unwinds `$rows`; with no rows, spare the round trip."""
        return self.run(query_name, rows=rows, **parameters) if rows else []

    def stream(self, query_name: str, /, **parameters: Any) -> Iterator[neo4j.Record]:
        return iter(self._inner.run(*bind(query_name, parameters)))

    def run_text(self, statement: str) -> None:
        self._inner.run(statement).consume()


class _SharedDrivers:
    """One driver for each server and login, however many Memory objects use it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._drivers: dict[_Login, neo4j.Driver] = {}
        self._users: Counter[_Login] = Counter()
        self._inherited: list[neo4j.Driver] = []
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._leave_to_parent)

    def _leave_to_parent(self) -> None:
        """A forked process must not use its parent's connections, nor drop them: the driver would say goodbye."""
        self._inherited += self._drivers.values()
        self._lock, self._drivers, self._users = threading.Lock(), {}, Counter()

    def acquire(self, login: _Login) -> neo4j.Driver:
        uri, user, password = login
        with self._lock:
            if login not in self._drivers:
                self._drivers[login] = neo4j.GraphDatabase.driver(
                    uri,
                    auth=None if password is None else (user, password),
                    connection_timeout=_CONNECT_SECONDS,
                    connection_acquisition_timeout=_CONNECT_SECONDS + 2,
                    # Only a cluster gains from waiting; a single server that is down should be reported or restarted.
                    max_transaction_retry_time=_ELECTION_SECONDS if uri.startswith("neo4j") else 0,
                    notifications_min_severity="OFF",
                    telemetry_disabled=True,
                )
            self._users[login] += 1
            return self._drivers[login]

    def release(self, login: _Login) -> None:
        with self._lock:
            self._users[login] -= 1
            if not self._users[login]:
                self._drivers.pop(login).close()


_DRIVERS = _SharedDrivers()


class Database:
    """Connects on first use, and again after the connection is lost. Safe across threads."""

    def __init__(self, settings: Settings, *, migrates: bool = True) -> None:
        self._settings = settings
        self._migrates = migrates
        self.local_server = None if settings.neo4j_uri else LocalServer(settings)
        self._lock = threading.RLock()
        self._login: _Login | None = None
        self._driver: neo4j.Driver | None = None
        self._ready = False
        self._pid = os.getpid()

    def read(self, work: Callable[[Transaction], T]) -> T:
        return self.in_session(lambda session: session.execute_read(lambda inner: work(Transaction(inner))))

    def write(self, work: Callable[[Transaction], T]) -> T:
        """All or nothing. A commit whose answer was lost is tried again, so `work` must notice its own result."""
        return self.in_session(lambda session: session.execute_write(lambda inner: work(Transaction(inner))))

    def streaming(self, work: Callable[[Transaction], T], *, write: bool = False) -> T:
        """For work that uses `Transaction.stream` on more than fits in memory."""
        execute = neo4j.Session.execute_write if write else neo4j.Session.execute_read
        return self.in_session(lambda session: execute(session, lambda inner: work(Transaction(inner))), fetch_size=500)

    def in_session(self, work: Callable[[neo4j.Session], T], fetch_size: int = -1) -> T:
        """With a `fetch_size`, records arrive that many at a time, as they are read."""
        retrying = Retrying(
            retry=retry_if_exception(_is_passing),
            stop=_has_tried_enough,
            wait=wait_random_exponential(0.1, max=1),
            reraise=True,
        )
        with self._converted_errors():
            result: T = retrying(self._attempt, work, fetch_size)
        return result

    def is_up(self) -> bool:
        """False if a query would have to start the local server, which background work must never do."""
        return self.local_server is None or self.local_server.status()["state"] == "running"

    def close(self) -> None:
        self._notice_fork()
        with self._lock:
            if self._login:
                _DRIVERS.release(self._login)
            self._login, self._driver, self._ready = None, None, False

    def _notice_fork(self) -> None:
        if self._pid != os.getpid():
            self._lock, self._login, self._driver, self._ready = threading.RLock(), None, None, False
            self._pid = os.getpid()

    def _attempt(self, work: Callable[[neo4j.Session], T], fetch_size: int) -> T:
        driver = self._connected()
        if self.local_server:
            self.local_server.touch()
        try:
            with self._session(driver, fetch_size) as session:
                return work(session)
        except _CONNECTION_LOST:
            self._ready = False
            raise

    def _session(self, driver: neo4j.Driver, fetch_size: int = -1) -> neo4j.Session:
        bookmarks = driver.execute_query_bookmark_manager
        return driver.session(database=self._settings.neo4j_database, bookmark_manager=bookmarks, fetch_size=fetch_size)

    def _connected(self) -> neo4j.Driver:
        self._notice_fork()
        with self._lock:
            if self._driver and self._ready:
                return self._driver
            login = self._find_server()
            if self._driver is None or login != self._login:
                self.close()
                self._driver, self._login = _DRIVERS.acquire(login), login
            try:
                self._driver.verify_connectivity()
            except (exceptions.DriverError, exceptions.DatabaseUnavailable, ValueError) as error:
                if self.local_server:
                    raise
                raise self._unreachable(error) from error
            if self._migrates:
                schema.migrate(partial(self._write_through, self._driver))
            self._ready = True
            return self._driver

    def _write_through(self, driver: neo4j.Driver, work: Callable[[Transaction], T]) -> T:
        with self._session(driver) as session:
            return session.execute_write(lambda inner: work(Transaction(inner)))

    def _find_server(self) -> _Login:
        if self.local_server:
            endpoint = self.local_server.start()
            return endpoint.uri, endpoint.user, endpoint.password
        password = self._settings.neo4j_password
        secret = password.get_secret_value() if password else None
        return _checked_uri(str(self._settings.neo4j_uri)), self._settings.neo4j_user, secret

    @property
    def address(self) -> str:
        uri = self._login[0] if self._login else str(self._settings.neo4j_uri)
        scheme, separator, rest = uri.rpartition("://")
        return scheme + separator + rest.rpartition("@")[2]

    def _unreachable(self, error: Exception) -> StoreUnavailableError:
        remedy = "Run `mge doctor`." if self.local_server else "Check MGE_NEO4J_URI and that the server is running."
        return StoreUnavailableError(f"Neo4j at {self.address} cannot be reached ({_first_line(error)}). {remedy}")

    @contextmanager
    def _converted_errors(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.AuthError, exceptions.TokenExpired) as error:
            remedy = "Run `mge doctor`." if self.local_server else "Check MGE_NEO4J_USER and MGE_NEO4J_PASSWORD."
            raise StoreError(f"Neo4j at {self.address} refused the user or password. {remedy}") from error
        except exceptions.ConfigurationError as error:
            raise InvalidInputError(f"MGE_NEO4J_URI cannot be used: {_first_line(error)}.") from None
        except exceptions.TransientError as error:
            raise StoreUnavailableError(f"Neo4j is busy: {_first_line(error)}. Try again.") from error
        except exceptions.Neo4jError as error:
            raise StoreError(f"Neo4j refused: {_first_line(error)} ({error.code}).") from error
        except exceptions.DriverError as error:
            raise self._unreachable(error) from error


def _checked_uri(uri: str) -> str:
    """The driver takes any port, and one past 65535 would wrap round to another."""
    try:
        _ = urlsplit(uri).port
    except ValueError:  # Its message may quote a password in the address.
        raise InvalidInputError("MGE_NEO4J_URI must have the form bolt://HOST:PORT.") from None
    return uri


def _is_passing(error: BaseException) -> bool:
    if isinstance(error, exceptions.Neo4jError):
        return error.is_retryable() or str(error.code).endswith(_RACES)
    return isinstance(error, (RaceLostError, *_CONNECTION_LOST))


def _has_tried_enough(state: RetryCallState) -> bool:
    """A deadlock or a lost race means that someone else is getting on, so it earns more tries than a dead server."""
    lost = state.outcome is not None and isinstance(state.outcome.exception(), _CONNECTION_LOST)
    return state.attempt_number >= (_ATTEMPTS if lost else _ATTEMPTS_WHEN_BUSY)


def _first_line(error: Exception) -> str:
    message = error.message if isinstance(error, exceptions.Neo4jError) else str(error)
    return (message or type(error).__name__).splitlines()[0].rstrip(".:")
