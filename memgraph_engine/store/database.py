"""Connections to Neo4j, with their retries and errors."""

import logging
import os
import sys
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions
from neo4j.api import BookmarkManager
from tenacity import RetryCallState, Retrying, retry_if_exception, wait_random_exponential

from memgraph_engine.errors import InvalidInputError, StoreError, StoreUnavailableError
from memgraph_engine.local_server import LocalServer
from memgraph_engine.settings import Settings
from memgraph_engine.store import dialects, schema
from memgraph_engine.store.login import Login, certificate_problem, login_from
from memgraph_engine.store.queries import FILTERED, UNFILTERED, Dialect
from memgraph_engine.store.transaction import RaceLostError, Transaction

T = TypeVar("T")
_log = logging.getLogger(__name__)

_ATTEMPTS = 4
_ATTEMPTS_WHEN_BUSY = 12
_CONNECT_SECONDS = 4
_ELECTION_SECONDS = 15
_CONNECTION_LOST = (exceptions.ServiceUnavailable, exceptions.SessionExpired, exceptions.DatabaseUnavailable)
# Raised when another process creates the same index or constraint, or deletes a node, at the same moment.
_RACES = ("AlreadyExists", "ConstraintCreationFailed", "IndexCreationFailed", "EntityNotFound")
# Raised when the database was replaced, or restored from a backup, since our last commit.
_STALE_BOOKMARK = ("InvalidBookmark", "BookmarkTimeout")
_FAILED_DATABASE = ("TransactionLogError", "TransactionCommitFailed", "TransactionStartFailed", "DatabaseUnavailable")


class _SharedDrivers:
    """One driver for each server and login, however many Memory objects use it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._drivers: dict[Login, neo4j.Driver] = {}
        self._users: Counter[Login] = Counter()
        self._bookmarks: dict[tuple[Login, str], BookmarkManager] = defaultdict(neo4j.GraphDatabase.bookmark_manager)
        self._inherited: list[neo4j.Driver] = []
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._leave_to_parent)

    def _leave_to_parent(self) -> None:
        """A forked process must not use its parent's connections, nor drop them: the driver would say goodbye."""
        self._inherited += self._drivers.values()
        self._lock, self._drivers, self._users = threading.Lock(), {}, Counter()
        self._bookmarks.clear()

    def acquire(self, login: Login) -> neo4j.Driver:
        with self._lock:
            if login not in self._drivers:
                self._drivers[login] = _new_driver(login)
            self._users[login] += 1
            return self._drivers[login]

    def release(self, login: Login) -> None:
        with self._lock:
            self._users[login] -= 1
            if not self._users[login]:
                self._drivers.pop(login).close()

    def bookmarks(self, login: Login, database: str) -> BookmarkManager:
        """This process's latest commits. A member of a cluster answers a read only once it has them."""
        with self._lock:
            return self._bookmarks[login, database]


def _new_driver(login: Login) -> neo4j.Driver:
    uri = login.uri
    trust: dict[str, Any] = {}
    if login.ca_file:  # The driver takes it only with a scheme that does not itself ask for TLS.
        uri = uri.replace("+s://", "://", 1)
        trust = {"encrypted": True, "trusted_certificates": neo4j.TrustCustomCAs(str(login.ca_file))}
    return neo4j.GraphDatabase.driver(
        uri,
        auth=None if login.password is None else (login.user, login.password),
        connection_timeout=_CONNECT_SECONDS,
        connection_acquisition_timeout=_CONNECT_SECONDS + 2,
        # Only a cluster gains from waiting; a single server that is down should be reported or restarted.
        max_transaction_retry_time=_ELECTION_SECONDS if uri.startswith("neo4j") else 0,
        telemetry_disabled=True,
        **trust,
    )


_DRIVERS = _SharedDrivers()


class Database:
    """Connects on first use, and again after the connection is lost. Safe across threads."""

    def __init__(self, settings: Settings, *, migrates: bool = True) -> None:
        self._settings = settings
        self._migrates = migrates
        self.local_server = None if settings.neo4j_uri else LocalServer(settings)
        self._lock = threading.RLock()
        self._login: Login | None = None
        self._driver: neo4j.Driver | None = None
        self._ready = False
        self._pid = os.getpid()
        self._bookmarks: BookmarkManager | None = None
        self.dialect: Dialect = FILTERED
        self.server_version = ""
        self.after_change: Callable[[str], None] = lambda owner: None

    def read(self, work: Callable[[Transaction], T]) -> T:
        return self.in_session(lambda session: session.execute_read(self._managed(work)))

    def write(self, work: Callable[[Transaction], T]) -> T:
        """All or nothing. A commit whose answer was lost is tried again, so `work` must notice its own result."""
        result, owners = self.in_session(
            lambda session: session.execute_write(self._managed(lambda tx: (work(tx), tx.changed_owners)))
        )
        for owner in owners:
            self.after_change(owner)
        return result

    def streaming(self, work: Callable[[Transaction], T], *, write: bool = False) -> T:
        """For work that uses `Transaction.stream` on more than fits in memory."""
        execute = neo4j.Session.execute_write if write else neo4j.Session.execute_read
        return self.in_session(lambda session: execute(session, self._managed(work)), fetch_size=500)

    def in_session(self, work: Callable[[neo4j.Session], T], fetch_size: int = -1) -> T:
        """With a `fetch_size`, records arrive that many at a time, as they are read."""
        retrying = Retrying(
            retry=retry_if_exception(_is_passing),
            stop=_has_tried_enough,
            wait=wait_random_exponential(0.1, max=1),
            reraise=True,
        )
        with self._converted_errors():
            result: T = retrying(self._attempt_or_recover, work, fetch_size)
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

    def _managed(self, work: Callable[[Transaction], T]) -> Callable[[neo4j.ManagedTransaction], T]:
        return lambda inner: work(Transaction(inner, self.dialect))

    def _attempt_or_recover(self, work: Callable[[neo4j.Session], T], fetch_size: int) -> T:
        """A database that has failed counts as a lost connection: a restart may show that the commit went through."""
        try:
            return self._attempt(work, fetch_size)
        except exceptions.Neo4jError as error:
            if not _needs_a_restart(error):
                raise
            self._ready = False
            if self.local_server:
                self.local_server.end_if_failed()
            raise exceptions.ServiceUnavailable(_first_line(error)) from error

    def _attempt(self, work: Callable[[neo4j.Session], T], fetch_size: int) -> T:
        driver = self._connected()
        if self.local_server:
            self.local_server.touch()
        try:
            with self._session(driver, self._bookmarks, fetch_size) as session:
                return work(session)
        except _CONNECTION_LOST:
            self._ready = False
            raise
        except exceptions.Neo4jError as error:
            index_is_gone = self.dialect == UNFILTERED and dialects.UNFILTERED_INDEX in str(error.message)
            if index_is_gone or str(error.code).endswith(_STALE_BOOKMARK):
                self._ready = False
                raise RaceLostError(f"The database changed under this process: {_first_line(error)}.") from error
            raise

    def _session(self, driver: neo4j.Driver, bookmarks: BookmarkManager | None, fetch_size: int = -1) -> neo4j.Session:
        # Given to the driver, the filter on notifications would keep an old server from even saying its version.
        return driver.session(
            database=self._settings.neo4j_database,
            bookmark_manager=bookmarks,
            fetch_size=fetch_size,
            notifications_min_severity="OFF",
        )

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
                self.server_version = self._driver.get_server_info().agent.removeprefix("Neo4j/")
            except (exceptions.DriverError, exceptions.DatabaseUnavailable, ValueError) as error:
                if self.local_server:
                    raise
                raise self._unreachable(error) from error
            bookmarks = _DRIVERS.bookmarks(login, self._settings.database_name)
            in_transaction = partial(self._write_afresh, self._driver, bookmarks)
            best = dialects.of_server(self.server_version, in_transaction)
            if self._migrates:
                self._bookmarks = bookmarks
                self.dialect = _prepared(in_transaction, best)
            self._ready = True
            return self._driver

    def _write_afresh(self, driver: neo4j.Driver, bookmarks: BookmarkManager, work: Callable[[Transaction], T]) -> T:
        """The leader has every commit, of any process, so its bookmark replaces ours, which may be of a lost past."""
        earlier = bookmarks.get_bookmarks()
        with self._session(driver, None) as session:
            result = session.execute_write(self._managed(work))
            bookmarks.update_bookmarks(earlier, session.last_bookmarks().raw_values)
        return result

    def _find_server(self) -> Login:
        if self.local_server:
            endpoint = self.local_server.start()
            return Login(endpoint.uri, endpoint.user, endpoint.password)
        return login_from(self._settings)

    @property
    def address(self) -> str:
        uri = self._login.uri if self._login else str(self._settings.neo4j_uri)
        scheme, separator, rest = uri.rpartition("://")
        return scheme + separator + rest.rpartition("@")[2]

    def _unreachable(self, error: Exception) -> StoreError | StoreUnavailableError:
        if problem := certificate_problem(error):
            return StoreError(
                f"The certificate of Neo4j at {self.address} is not trusted ({problem}). Check the host in "
                "MGE_NEO4J_URI, and name a private authority in MGE_NEO4J_CA_FILE."
            )
        other = "Check that the server is running, and MGE_NEO4J_URI, whose scheme has +s if the server uses TLS."
        remedy = "Run `mge doctor`." if self.local_server else other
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
            if str(error.code).endswith("DatabaseNotFound"):
                name = self._settings.neo4j_database
                missing = f"database {name!r}" if name else "home database for this user"
                raise StoreError(f"Neo4j at {self.address} has no {missing}. Check MGE_NEO4J_DATABASE.") from error
            raise StoreError(f"Neo4j refused: {_first_line(error)} ({error.code}).") from error
        except exceptions.DriverError as error:
            raise self._unreachable(error) from error


def _needs_a_restart(error: exceptions.Neo4jError) -> bool:
    is_internal = isinstance(error, exceptions.DatabaseError)
    says_so = any(words in str(error.message) for words in ("needs to be restarted", "No space left"))
    return str(error.code).endswith(_FAILED_DATABASE) or (is_internal and says_so)


def _prepared(in_transaction: dialects.InTransaction, best: Dialect) -> Dialect:
    dialect = schema.prepare(in_transaction, best)
    if (dialect, best) != (UNFILTERED, FILTERED):
        return dialect
    try:
        return dialects.catch_up(in_transaction)
    except exceptions.ClientError as error:  # As while a cluster is upgraded member by member.
        _log.warning("Neo4j refused a faster vector index, so the one of 5.26 still serves: %s.", _first_line(error))
        return dialect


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
