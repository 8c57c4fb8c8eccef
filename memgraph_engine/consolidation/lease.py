"""The lease that keeps one owner's consolidation to one process at a time."""

import os
import socket
import uuid
from collections import deque
from typing import Any

import psutil

from memgraph_engine.errors import StoreUnavailableError
from memgraph_engine.store.database import Database
from memgraph_engine.store.transaction import Transaction

LEASE_SECONDS = 60

# Leases of this process that an outage kept it from handing back.
_given_up: deque[str] = deque(maxlen=1000)


class Stopped(StoreUnavailableError):
    """The run may not go on. What it has committed stands, and the next run takes up the rest."""


class Lease:
    """Every transaction of a run renews it first, so a run that has lost it writes nothing more."""

    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._owner = database, owner
        self._token = f"{socket.gethostname()} {os.getpid()} {uuid.uuid4().hex}"
        self.holder: str | None = None
        """Who had it at the last try; None if the owner has nothing stored."""

    def take(self) -> bool:
        self.holder = self._try(abandoned=self._token)
        if self.holder not in (None, self._token) and is_abandoned(str(self.holder)):
            self.holder = self._try(abandoned=self.holder)
        return self.holder == self._token

    def renew(self, tx: Transaction, seconds: int = LEASE_SECONDS) -> bool:
        """Takes the owner's lock. Gives whether upkeep is paused."""
        found = tx.column("renew_lease", owner=self._owner, lease=self._token, milliseconds=1000 * seconds)
        if not found:
            raise Stopped(f"Consolidation of {self._owner} stopped: it was erased, or another process took over.")
        return bool(found[0])

    def release(self) -> None:
        self._write("release_lease")

    def _try(self, abandoned: str | None) -> str | None:
        found = self._write("take_lease", abandoned=abandoned, milliseconds=1000 * LEASE_SECONDS)
        return str(found[0]) if found else None

    def _write(self, query_name: str, **given: Any) -> list[Any]:
        try:
            return self._database.write(lambda tx: tx.column(query_name, owner=self._owner, lease=self._token, **given))
        except StoreUnavailableError:
            _given_up.append(self._token)
            raise


def is_abandoned(token: str) -> bool:
    """Whether this process gave it up, or its process was on this machine and is gone. Any other has to run out."""
    host, pid, _ = token.rsplit(" ", 2)
    return token in _given_up or (host == socket.gethostname() and not psutil.pid_exists(int(pid)))


def holder_in_words(token: str) -> str:
    host, pid, _ = token.rsplit(" ", 2)
    return f"process {pid} on {host}"
