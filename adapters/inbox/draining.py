"""From the inbox into Neo4j. An entry is removed only after its commit, and its key makes a replay harmless."""

import json
import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from memgraph_engine.adapters.inbox.folder import Inbox
from memgraph_engine.errors import DownloadError, MemoryEngineError, ModelError, StoreUnavailableError

if TYPE_CHECKING:
    from memgraph_engine import Memory

_BATCH = 32
_FIRST_RETRY_SECONDS = 1
_LONGEST_RETRY_SECONDS = 60
# No fault of any one entry.
_OUTAGES = (StoreUnavailableError, DownloadError, ModelError)

_log = logging.getLogger(__name__)


class _Entry(NamedTuple):
    path: Path
    action: str
    arguments: dict[str, Any]


def drain(inbox: Inbox, memory: "Memory") -> None:
    """Empty the inbox, in order. An outage is raised and loses nothing; an entry that is refused is set aside."""
    if not inbox.waiting():
        return
    from filelock import FileLock

    with FileLock(inbox.lock):
        while paths := inbox.waiting():
            for start in range(0, len(paths), _BATCH):
                entries = [entry for path in paths[start : start + _BATCH] if (entry := _read(inbox, path))]
                for _, alike in groupby(entries, key=lambda entry: entry.action):
                    _store(inbox, memory, list(alike))


class Drainer:
    """Drains on a thread of its own when woken, and keeps trying through an outage."""

    def __init__(self, drain_once: Callable[[], None]) -> None:
        self.fault: Exception | None = None
        """Why the last try failed, if it did."""
        self.is_busy = False
        self._drain_once = drain_once
        self._woken = threading.Event()
        self._is_stopping = False
        self._thread = threading.Thread(target=self._run, name="memgraph-inbox", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self, seconds: float) -> None:
        """After one last try."""
        self._is_stopping = True
        self.wake()
        self._thread.join(seconds)

    def _run(self) -> None:
        pause: float | None = None
        is_last = False
        while not is_last:
            self._woken.wait(pause)
            self._woken.clear()
            is_last = self._is_stopping
            self.is_busy = True
            try:
                self._drain_once()
            except Exception as error:  # The host reports it at its next turn.
                self.fault = error
                pause = min(2 * pause, _LONGEST_RETRY_SECONDS) if pause else _FIRST_RETRY_SECONDS
            else:
                self.fault, pause = None, None
            self.is_busy = False


def _read(inbox: Inbox, path: Path) -> _Entry | None:
    try:
        content = json.loads(path.read_bytes())
    except FileNotFoundError:
        return None  # It was withdrawn.
    except (ValueError, RecursionError):
        content = None
    for action in ("add", "withdraw"):
        if isinstance(content, dict) and isinstance(content.get(action), dict):
            return _Entry(path, action, content[action])
    _set_aside(inbox, path, "It is damaged.")
    return None


def _store(inbox: Inbox, memory: "Memory", entries: Sequence[_Entry]) -> None:
    try:
        if entries[0].action == "add":
            later = {"read_later": True} if memory.llm else {}  # No turn waits for a model.
            memory.add_many([entry.arguments | later for entry in entries])
        else:
            for entry in entries:
                memory.withdraw(**entry.arguments)
    except _OUTAGES:
        raise
    except Exception as error:
        memory.server.ping()  # Raises if the cause is a wrong password or address.
        if len(entries) > 1:
            for entry in entries:
                _store(inbox, memory, [entry])
        else:
            # Only our own messages are known to hold no user's text.
            cause = str(error) if isinstance(error, MemoryEngineError) else type(error).__name__
            _set_aside(inbox, entries[0].path, cause)
    else:
        for entry in entries:
            with suppress(FileNotFoundError):
                entry.path.unlink()


def _set_aside(inbox: Inbox, path: Path, cause: str) -> None:
    inbox.set_aside(path)
    _log.warning("%s could not be stored, and is kept in %s. %s", path.name, inbox.failed_folder, cause)
