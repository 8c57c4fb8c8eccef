"""What all adapters on one `Memory` share: its inbox, and the work that goes on after a reply."""

import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Future
from contextvars import copy_context
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from memgraph_engine import Memory, Settings
from memgraph_engine.adapters.hosting.engine import HostedEngine
from memgraph_engine.adapters.hosting.identity import digest
from memgraph_engine.adapters.hosting.reader import Reader, Whose
from memgraph_engine.adapters.hosting.wording import describe
from memgraph_engine.adapters.inbox import Call, Inbox

if TYPE_CHECKING:
    from memgraph_engine.toolkit import LLM

T = TypeVar("T")

_POLL_SECONDS = 0.02
_SECONDS_TO_CLOSE = 120

_backends: dict[tuple[int, Memory], "Backend"] = {}
_lock = threading.Lock()
_log = logging.getLogger(__name__)


def inbox_folder(settings: Settings) -> Path:
    """One for each store, since whoever drains a folder writes all of it to their own."""
    return settings.home / "frameworks" / digest(f"{settings.neo4j_uri} {settings.database_name}")


def backend_of(memory: Memory) -> "Backend":
    """A forked process, and a `Memory` that is used after `close`, get a new one."""
    with _lock:
        if (key := (os.getpid(), memory)) not in _backends:
            _backends[key] = Backend(memory)
        return _backends[key]


def _close_all() -> None:
    for backend in list(_backends.values()):
        backend.close()


# For a program that never closes its Memory. `atexit` comes too late: by then the embedder cannot start its threads.
threading._register_atexit(_close_all)  # type: ignore[attr-defined]


class Backend:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._inbox = Inbox(inbox_folder(memory.settings))
        self._engine = HostedEngine(memory, memory.settings, self._inbox, "mge doctor")
        self._opening: Future[None] | None = None
        self._waiting: dict[str, str] = {}
        """The user of each turn that may still be in the inbox, by its key."""
        self._reader = Reader(self._engine)
        memory.upkeep.before_close(self.close)

    def call(self, user_id: str, work: Callable[[], T], seconds: float) -> T:
        """Once the user's earlier turns are stored, or half of the time has gone. An outage is raised at once."""
        opening, until, context = self._open(user_id), time.monotonic() + seconds / 2, copy_context()
        drainer = self._engine.drainer

        def when_ready() -> T:
            futures.wait([opening], seconds / 2)
            if earlier := drainer.fault:  # The outage may be over.
                drainer.wake()
            while self._has_waiting(user_id) and time.monotonic() < until:
                if (fault := drainer.fault) and fault is not earlier:
                    _log.warning("Turns wait in %s. %s", self._inbox.folder, describe(fault))
                    break
                time.sleep(_POLL_SECONDS)
            return context.run(work)  # So that its span lies under the agent's.

        return self._engine.patience.call(when_ready, seconds)

    def keep(self, call: Call, llm: "LLM | None") -> None:
        """It is on disk when this returns, and is stored and read in the background."""
        llm = self._memory.llm if llm is None else llm
        self._inbox.put(call | {"read_later": llm is not None})
        self._waiting[call["idempotency_key"]] = call["user_id"]
        self._engine.drainer.wake()
        if llm is not None:
            self._reader.look(llm, Whose(call["user_id"], call["agent_id"]))

    def _open(self, user_id: str) -> Future[None]:
        opening = self._opening
        if opening is None or (opening.done() and opening.exception()):
            # The whole store, since a list of every user that a server has seen would only grow.
            opening = self._opening = self._engine.open(user_id, tend_all=True)
            self._engine.load_models()
        return opening

    def _has_waiting(self, user_id: str) -> bool:
        keys = dict(self._waiting)
        left = self._inbox.holding(keys)
        for key in keys.keys() - left:
            self._waiting.pop(key, None)
        return any(keys[key] == user_id for key in left)

    def close(self) -> None:
        with _lock:
            if _backends.get(key := (os.getpid(), self._memory)) is not self:  # It is closed, or a parent process's.
                return
            del _backends[key]
        self._reader.close(_SECONDS_TO_CLOSE)
        self._engine.close(_SECONDS_TO_CLOSE)
        if left := self._inbox.holding(self._waiting):
            cause = describe(fault) if (fault := self._engine.drainer.fault) else "Storing them took too long."
            _log.warning("%d turn(s) wait in %s for the next run. %s", len(left), self._inbox.folder, cause)
