"""The engine as a host keeps it: ready before the first turn, fed from an inbox, and never waited for in vain."""

import threading
import time
from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING

import psutil

from memgraph_engine import inboxes
from memgraph_engine.adapters.hosting.patience import Patience, in_background
from memgraph_engine.adapters.inbox import Drainer, Inbox, drain
from memgraph_engine.results import ServerStatus

if TYPE_CHECKING:
    from memgraph_engine import Memory, Settings

_LONGEST_START_SECONDS = 120
_FIRST_QUERY_SECONDS = 8
# It takes every step of a recall, whose queries a fresh JVM needs seconds to plan.
_WARMING_QUESTION = "Where do I live, and who do I work with?"


class HostedEngine:
    """It lives until `close`, if ever. An outage is reported with `status_command` as the next step."""

    def __init__(self, memory: "Memory", settings: "Settings", inbox: Inbox, status_command: str) -> None:
        inboxes.register(settings, inbox.folder, inbox.lock)
        self.memory, self.inbox = memory, inbox
        self.patience = Patience(memory.server.ping, status_command)
        self.drainer = Drainer(self.drain)
        self.loading: Future[None] | None = None
        self._opening: Future[None] | None = None
        self._release: Callable[[], None] | None = None
        self._lock = threading.Lock()

    def open(self, user_id: str, *, tend_all: bool = False) -> Future[None]:
        """Get ready for a first recall: Neo4j up, the inbox drained, the embedder loaded and the queries planned."""
        self.memory.upkeep.start(user_id=None if tend_all else user_id)
        with self._lock:
            if self._opening is None or self._opening.done():
                self._opening = in_background(lambda: self._open(user_id))
            return self._opening

    def close(self, seconds: float) -> None:
        """Try once more to store what waits, and let the local Neo4j go idle."""
        futures.wait([job for job in (self._opening, self.loading) if job], seconds)
        self.drainer.stop(seconds)
        if self._release:
            self._release()

    def drain(self) -> None:
        drain(self.inbox, self.memory)

    def load_models(self) -> None:
        """In the background. A failure shows again, and is reported, at the first write."""
        with self._lock:
            self.loading = self.loading or in_background(self.memory.server.load_models)

    def _open(self, user_id: str) -> None:
        first, server = self._release is None, self.memory.server
        if first:
            self._release = server.hold().release
            self.inbox.recover()
        status = server.status()
        cold = _may_be_cold(status) and (first or status["state"] != "running")
        if cold:
            running = status["state"] == "running"
            self.patience.expect_silence(_FIRST_QUERY_SECONDS if running else _LONGEST_START_SECONDS)
            if not running:
                self.load_models()  # While the JVM starts.
        try:
            if first or cold:
                server.ping()
            if cold:
                self.patience.expect_silence(_LONGEST_START_SECONDS)  # Planning can take up every core.
            self.drain()
            if first or cold:
                self.memory.recall(_WARMING_QUESTION, user_id=user_id, max_chars=0)  # So nothing counts as used.
        finally:
            self.patience.expect_silence(0)
            self.drainer.wake()


def _may_be_cold(status: ServerStatus) -> bool:
    """Whether the local Neo4j is on its way to answering. Even a running one needs seconds for its first query."""
    if status["state"] != "starting":
        return status["state"] != "external"
    with suppress(psutil.Error):  # A server that hangs looks like one that is starting.
        process = psutil.Process(status["pid"])
        young = time.time() - process.create_time() < _LONGEST_START_SECONDS
        return young and process.status() != psutil.STATUS_STOPPED
    return True
