"""The record of adds, imports and erasures that callers can ask about, and of the callbacks still to be sent.

It holds ids, counts and times, and no memory's text, so an erasure has nothing to find here.
"""

import json
import sqlite3
import threading
import time
import uuid
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from typing_extensions import TypedDict

from memgraph_engine.errors import StoreUnavailableError
from memgraph_engine.toolkit import SCOPE_KEYS

EventType = Literal["ADD", "DELETE", "IMPORT", "IMPORT_MEM0", "REEMBED"]
Status = Literal["PENDING", "SUCCEEDED", "FAILED"]

_KEPT_SECONDS = 7 * 86_400
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS event (
  id TEXT PRIMARY KEY, event_type TEXT, status TEXT, user_id TEXT, agent_id TEXT, run_id TEXT, options TEXT,
  result TEXT, error TEXT, created_at REAL, updated_at REAL, callback_at REAL, callback_tries INTEGER DEFAULT 0
);
CREATE INDEX IF NOT EXISTS by_user ON event (user_id);
CREATE INDEX IF NOT EXISTS by_age ON event (updated_at);
CREATE INDEX IF NOT EXISTS waiting ON event (status) WHERE status = 'PENDING';
CREATE INDEX IF NOT EXISTS to_call ON event (callback_at) WHERE callback_at IS NOT NULL;
"""


class Event(TypedDict):
    id: str
    event_type: EventType
    status: Status
    user_id: str | None
    agent_id: str | None
    run_id: str | None
    result: dict[str, Any] | None
    error: str | None
    created_at: str
    updated_at: str


def new_id() -> str:
    return str(uuid.uuid4())


def without_text(written: Mapping[str, Any]) -> dict[str, Any]:
    """What may be recorded of an add's result."""
    return {**written, "results": [{"id": one["id"], "event": one["event"]} for one in written["results"]]}


class Events:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "events.db"
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def record(self, kind: EventType, scope: Mapping[str, Any], result: Mapping[str, Any]) -> str:
        """Of work that is done already. It earns no callback."""
        return self._insert(new_id(), kind, "SUCCEEDED", scope, result=json.dumps(result))["id"]

    def open(
        self, event_id: str, kind: EventType, scope: Mapping[str, Any], options: Mapping[str, Any], calls_back: bool
    ) -> Event:
        due = 0 if calls_back else None
        return self._insert(event_id, kind, "PENDING", scope, options=json.dumps(options), callback_at=due)

    def finish(self, event_id: str, result: Mapping[str, Any] | None = None, error: str | None = None) -> None:
        self._run(
            "UPDATE event SET status = ?, result = ?, error = ?, updated_at = ? WHERE id = ? AND status = 'PENDING'",
            ("FAILED" if error else "SUCCEEDED", result and json.dumps(result), error, time.time(), event_id),
            durably=True,
        )

    def get(self, event_id: str) -> Event | None:
        return next(map(_event, self._run("SELECT * FROM event WHERE id = ?", (event_id,))), None)

    def newest(self, user_id: str | None, offset: int, size: int) -> tuple[list[Event], int]:
        """A page, and the count of all. With no user, of everyone."""
        where, values = _in_scope({"user_id": user_id})
        rows = self._run(f"SELECT * FROM event {where} ORDER BY rowid DESC LIMIT ? OFFSET ?", (*values, size, offset))
        return [*map(_event, rows)], self._run(f"SELECT count(*) FROM event {where}", values)[0][0]

    def waiting(self, scope: Mapping[str, Any] | None = None) -> list[tuple[Event, dict[str, Any]]]:
        """Oldest first, each with its options."""
        where, values = _in_scope(scope or {})
        rows = self._run(f"SELECT * FROM event {where} AND status = 'PENDING' ORDER BY rowid", values)
        return [(_event(row), json.loads(row["options"])) for row in rows]

    def count_waiting(self) -> int:
        return int(self._run("SELECT count(*) FROM event WHERE status = 'PENDING'")[0][0])

    def forget(self, scope: Mapping[str, Any]) -> None:
        """All that are finished, and have no callback to send."""
        where, values = _in_scope(scope)
        self._run(f"DELETE FROM event {where} AND status != 'PENDING' AND callback_at IS NULL", values)

    def next_callback(self) -> tuple[Event, float, int] | None:
        """With the time at which it is due, and the tries so far."""
        query = "SELECT * FROM event WHERE callback_at IS NOT NULL AND status != 'PENDING' ORDER BY callback_at, rowid"
        rows = self._run(f"{query} LIMIT 1")
        return next(((_event(row), row["callback_at"], row["callback_tries"]) for row in rows), None)

    def note_callback(self, event_id: str, again_at: float | None) -> None:
        query = "UPDATE event SET callback_at = ?, callback_tries = callback_tries + 1 WHERE id = ?"
        self._run(query, (again_at, event_id))

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _insert(self, event_id: str, kind: EventType, status: Status, scope: Mapping[str, Any], **more: Any) -> Event:
        now = time.time()
        self._run("DELETE FROM event WHERE updated_at < ? AND status != 'PENDING'", (now - _KEPT_SECONDS,))
        row = {"id": event_id, "event_type": kind, "status": status, "created_at": now, "updated_at": now, **more}
        row |= {name: scope.get(name) for name in SCOPE_KEYS}
        query = f"INSERT INTO event ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        self._run(query, list(row.values()), durably=status == "PENDING")
        return _event({"result": None, "error": None, **row})

    def _run(self, query: str, values: Sequence[Any] = (), *, durably: bool = False) -> list[sqlite3.Row]:
        try:
            with self._lock:
                connection = self._connection = self._connection or self._connect()
                connection.execute(f"PRAGMA synchronous = {'FULL' if durably else 'NORMAL'}")
                return connection.execute(query, values).fetchall()
        except (sqlite3.DatabaseError, OSError) as error:
            raise StoreUnavailableError(f"The record of events, {self._path}, cannot be used: {error}.") from error

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        connection = sqlite3.connect(self._path, timeout=30, isolation_level=None, check_same_thread=False)
        connection.row_factory = sqlite3.Row
        connection.executescript(_SCHEMA)
        return connection


def _in_scope(scope: Mapping[str, Any]) -> tuple[str, list[Any]]:
    named = [name for name in SCOPE_KEYS if scope.get(name) is not None]
    return " AND ".join(["WHERE 1", *(f"{name} = ?" for name in named)]), [scope[name] for name in named]


def _event(row: sqlite3.Row | Mapping[str, Any]) -> Event:
    return Event(
        id=row["id"],
        event_type=row["event_type"],
        status=row["status"],
        user_id=row["user_id"],
        agent_id=row["agent_id"],
        run_id=row["run_id"],
        result=row["result"] and json.loads(row["result"]),
        error=row["error"],
        created_at=datetime.fromtimestamp(row["created_at"], UTC).isoformat(),
        updated_at=datetime.fromtimestamp(row["updated_at"], UTC).isoformat(),
    )
