"""The lease that keeps one owner's consolidation to one process at a time."""

import os
import socket
import uuid

import psutil

from memgraph_engine.errors import StoreUnavailableError
from memgraph_engine.store.database import Database, Transaction

LEASE_SECONDS = 60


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
        self._database.write(lambda tx: tx.run("release_lease", owner=self._owner, lease=self._token))

    def _try(self, abandoned: str | None) -> str | None:
        given = {"owner": self._owner, "lease": self._token, "milliseconds": 1000 * LEASE_SECONDS}
        found = self._database.write(lambda tx: tx.column("take_lease", abandoned=abandoned, **given))
        return str(found[0]) if found else None


def is_abandoned(token: str) -> bool:
    """Whether its process was on this machine and is gone. Any other lease has to run out."""
    host, pid, _ = token.rsplit(" ", 2)
    return host == socket.gethostname() and not psutil.pid_exists(int(pid))


def holder_in_words(token: str) -> str:
    host, pid, _ = token.rsplit(" ", 2)
    return f"process {pid} on {host}"
