"""What the provider must know across processes: ids, hashes and times, and never any text."""

import sqlite3
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from memgraph_engine.adapters.hermes.exchange import Exchange
from memgraph_engine.adapters.hosting.identity import digest
from memgraph_engine.errors import StoreUnavailableError

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
-- A turn's state is 'done', or 'undone' after /undo.
CREATE TABLE IF NOT EXISTS turns (
    key TEXT PRIMARY KEY, session TEXT, words TEXT, repeat INTEGER, user TEXT, at REAL, state TEXT
);
CREATE INDEX IF NOT EXISTS turns_by_words ON turns (session, words);
CREATE TABLE IF NOT EXISTS undone_rows (session TEXT, row INTEGER, PRIMARY KEY (session, row));
CREATE TABLE IF NOT EXISTS shown (session TEXT, memory TEXT, words TEXT, at REAL, PRIMARY KEY (session, memory));
CREATE TABLE IF NOT EXISTS mirrored (file TEXT, words TEXT, key TEXT, user TEXT, PRIMARY KEY (file, words));
"""
_NO_MESSAGE = ""
_BUSY_SECONDS = 2
_KEPT_SECONDS = 90 * 86_400


class Stored(NamedTuple):
    key: str
    user_id: str


class Ledger:
    """Safe across threads and processes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.RLock()
        self._database: sqlite3.Connection | None = None

    def next_repeat(self, session_id: str, said: str) -> int:
        query = "SELECT coalesce(max(repeat) + 1, 0) FROM turns WHERE session = ? AND words = ?"
        with self._open() as database:
            return int(database.execute(query, (session_id, digest(said))).fetchone()[0])

    def record(self, exchange: Exchange, user_id: str) -> None:
        row = (exchange.key, exchange.session_id, digest(exchange.said), exchange.repeat, user_id, exchange.at)
        with self._open() as database:
            database.execute("INSERT OR REPLACE INTO turns VALUES (?, ?, ?, ?, ?, ?, 'done')", row)

    def take_undone(self, session_id: str, row_id: int, said: str) -> Stored | None:
        """The turn that an undone row of state.db stands for, the first time that this row is named."""
        with self._open() as database:
            if not database.execute("INSERT OR IGNORE INTO undone_rows VALUES (?, ?)", (session_id, row_id)).rowcount:
                return None
            found = database.execute(
                "SELECT key, user FROM turns WHERE session = ? AND words = ? AND state <> 'undone'"
                " ORDER BY repeat DESC",
                (session_id, digest(said)),
            ).fetchone()
            if found:
                database.execute("UPDATE turns SET state = 'undone' WHERE key = ?", found[:1])
            return Stored(*found) if found else None

    def users(self) -> list[str]:
        with self._open() as database:
            return [row[0] for row in database.execute("SELECT DISTINCT user FROM turns")]

    def shown(self, session_id: str) -> list[str]:
        with self._open() as database:
            return [row[0] for row in database.execute("SELECT memory FROM shown WHERE session = ?", (session_id,))]

    def mark_shown(self, session_id: str, said: str, memory_ids: Iterable[str]) -> None:
        rows = [(session_id, memory_id, digest(said), time.time()) for memory_id in memory_ids]
        with self._open() as database:
            database.executemany("INSERT OR REPLACE INTO shown VALUES (?, ?, ?, ?)", rows)

    def mark_in_system_prompt(self, session_id: str, memory_ids: Iterable[str]) -> None:
        """In place of those that were there. They stay in the context whatever becomes of the messages."""
        with self._open() as database:
            database.execute("DELETE FROM shown WHERE session = ? AND words = ?", (session_id, digest(_NO_MESSAGE)))
        self.mark_shown(session_id, _NO_MESSAGE, memory_ids)

    def copy_shown(self, parent_id: str, session_id: str) -> None:
        with self._open() as database:
            copy = "INSERT OR IGNORE INTO shown SELECT ?, memory, words, at FROM shown WHERE session = ?"
            database.execute(copy, (session_id, parent_id))

    def keep_shown(self, session_id: str, in_context: Collection[str]) -> None:
        """A memory counts as shown only while the message that it came with is among these."""
        kept = set(map(digest, (*in_context, _NO_MESSAGE)))
        with self._open() as database:
            rows = database.execute("SELECT DISTINCT words FROM shown WHERE session = ?", (session_id,)).fetchall()
            gone = [(session_id, words) for (words,) in rows if words not in kept]
            database.executemany("DELETE FROM shown WHERE session = ? AND words = ?", gone)

    @contextmanager
    def mirrored(self, file: str) -> Iterator[dict[str, Stored]]:
        """A file's mirrored entries by their hash. Changes to the dictionary are saved; other processes wait."""
        with self._open() as database:
            database.execute("BEGIN IMMEDIATE")
            rows = database.execute("SELECT words, key, user FROM mirrored WHERE file = ?", (file,))
            entries = {words: Stored(key, user_id) for words, key, user_id in rows}
            before = dict(entries)
            yield entries
            if entries != before:
                database.execute("DELETE FROM mirrored WHERE file = ?", (file,))
                changed = [(file, words, *stored) for words, stored in entries.items()]
                database.executemany("INSERT INTO mirrored VALUES (?, ?, ?, ?)", changed)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        try:
            with self._lock:
                if self._database is None:
                    self._database = self._connect()
                with self._database:
                    yield self._database
        except sqlite3.Error as error:
            raise StoreUnavailableError(f"{self._path} cannot be used ({error}). It is safe to delete.") from None

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        database = sqlite3.connect(self._path, timeout=_BUSY_SECONDS, check_same_thread=False)
        database.executescript(_SCHEMA)
        with database:
            for table in ("turns", "shown"):
                database.execute(f"DELETE FROM {table} WHERE at < ?", (time.time() - _KEPT_SECONDS,))
        return database
