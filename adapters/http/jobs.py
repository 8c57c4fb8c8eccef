"""Background work. A job is on disk before it is acknowledged, and goes on after an outage or a restart."""

import json
import logging
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from memgraph_engine import inboxes
from memgraph_engine.adapters.http.events import Event, Events, EventType, new_id, without_text
from memgraph_engine.adapters.http.limits import MAX_WAITING_JOBS
from memgraph_engine.adapters.inbox import Drainer
from memgraph_engine.errors import DownloadError, MemoryEngineError, StoreUnavailableError
from memgraph_engine.private_files import write_private
from memgraph_engine.settings import Settings
from memgraph_engine.toolkit import redact_json

if TYPE_CHECKING:
    from memgraph_engine import Memory
    from memgraph_engine.adapters.http.callbacks import Callbacks

# Two queues, so that an add never waits behind an import.
_ADDS, _BULK = "adds", "bulk"
_ABANDONED_SECONDS = 3600
_ERASED = "It was erased while it waited."
_UPLOAD = "(the upload)"
"""Stands for the path of a job's input, which means nothing to the caller."""

_log = logging.getLogger(__name__)


class Jobs:
    def __init__(
        self,
        settings: Settings,
        folder: Path,
        events: Events,
        memory: "Callable[[], Memory]",
        callbacks: "Callbacks | None",
    ) -> None:
        self._folder, self._events, self._memory, self._callbacks = folder / "waiting", events, memory, callbacks
        self._settings = settings
        self._drainers: dict[str, Drainer] = {}
        self._closed = threading.Event()
        self.running: set[str] = set()

    def start(self) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        inboxes.register(self._settings, self._folder, self._lock_of(_ADDS))
        self._remove_abandoned_input()
        self._drainers = {queue: Drainer(partial(self._drain, queue)) for queue in (_ADDS, _BULK)}
        self._wake()

    def close(self) -> None:
        self._closed.set()

    def add(self, call: Mapping[str, Any]) -> Event:
        """Queue a `Memory.add`. It counts as said now, and its key makes a second run harmless."""
        event_id = self.reserve()
        redacted = {name: redact_json(call[name]) for name in ("messages", "metadata") if name in call}
        whole = {"timestamp": time.time(), "idempotency_key": event_id, **call, **redacted}
        write_private(self.input_of(event_id), json.dumps({"add": whole}))
        return self.submit(event_id, "ADD", call, {"idempotency_key": whole["idempotency_key"]})

    def reserve(self) -> str:
        """An id for `input_of` and `submit`."""
        if self._events.count_waiting() >= MAX_WAITING_JOBS:
            raise StoreUnavailableError(f"{MAX_WAITING_JOBS:,} background jobs are waiting, which is the limit.")
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return new_id()

    def input_of(self, event_id: str) -> Path:
        return self._folder / event_id

    def submit(
        self, event_id: str, kind: EventType, scope: Mapping[str, Any], options: Mapping[str, Any] | None = None
    ) -> Event:
        event = self._events.open(event_id, kind, scope, options or {}, calls_back=self._callbacks is not None)
        self._wake()
        return event

    def cancel(self, scope: Mapping[str, Any], idempotency_key: str | None = None) -> None:
        """Before an erasure, so that nothing that was sent earlier lands after it. It waits for what has begun."""
        waiting = self._events.waiting(scope)
        doomed = [event for event, options in waiting if idempotency_key in (None, options.get("idempotency_key"))]
        for event in doomed:
            self._finish(event, error=_ERASED)
        while self.running & {event["id"] for event in doomed}:
            time.sleep(0.05)

    def _lock_of(self, queue: str) -> Path:
        return self._folder.parent / f"{queue}.lock"

    def _wake(self) -> None:
        for drainer in self._drainers.values():
            drainer.wake()

    def _drain(self, queue: str) -> None:
        for event, options in self._events.waiting():
            if (event["event_type"] == "ADD") != (queue == _ADDS):
                continue
            with FileLock(self._lock_of(queue)):  # Another server may share this home.
                if self._closed.is_set():
                    return
                self.running.add(event["id"])
                try:
                    if (now := self._events.get(event["id"])) and now["status"] == "PENDING":
                        self._run(event, options)
                finally:
                    self.running.discard(event["id"])
        if self._callbacks:
            self._callbacks.wake()

    def _run(self, event: Event, options: Mapping[str, Any]) -> None:
        path = self.input_of(event["id"])
        if event["event_type"] == "ADD" and not path.exists():  # By another process.
            return self._finish(event, error=_ERASED)
        try:
            result = _work(self._memory(), event["event_type"], path, options)
        except (StoreUnavailableError, DownloadError):
            raise
        except Exception as error:
            self._memory().server.ping()  # Raises if the cause is a wrong password, which is no fault of this job.
            ours = isinstance(error, MemoryEngineError)  # Only our own messages are known to hold no user's text.
            cause = str(error).replace(str(path), _UPLOAD) if ours else f"Unexpected {type(error).__name__}."
            _log.warning("Job %s failed. %s", event["id"], cause)
            self._finish(event, error=cause)
        else:
            self._finish(event, json.loads(json.dumps(result).replace(json.dumps(str(path))[1:-1], _UPLOAD)))

    def _finish(self, event: Event, result: Mapping[str, Any] | None = None, error: str | None = None) -> None:
        self._events.finish(event["id"], result, error)
        with suppress(OSError):
            self.input_of(event["id"]).unlink()
        if self._callbacks:
            self._callbacks.wake()

    def _remove_abandoned_input(self) -> None:
        """What a killed server left. A young file may be an upload to another server."""
        for path in self._folder.iterdir():
            with suppress(OSError):
                event = self._events.get(path.name)
                if event["status"] != "PENDING" if event else time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                    path.unlink()


def _work(memory: "Memory", kind: EventType, path: Path, options: Mapping[str, Any]) -> Mapping[str, Any]:
    if kind == "ADD":
        return without_text(memory.add(**json.loads(path.read_bytes())["add"]))
    restore_deleted = options.get("restore_deleted", False)
    if kind == "IMPORT":
        return memory.transfer.import_file(path, restore_deleted=restore_deleted)
    if kind == "REEMBED":
        return memory.transfer.reembed()
    from memgraph_engine.adapters.mem0.entries import Owners
    from memgraph_engine.adapters.mem0.importer import Export, import_mem0

    owners = Owners(options["user_id"], options["default_user_id"])
    return import_mem0(
        memory,
        Export([path]),
        owners,
        infer=options["infer"],
        dry_run=options["dry_run"],
        restore_deleted=restore_deleted,
    )
