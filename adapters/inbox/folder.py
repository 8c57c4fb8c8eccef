"""One file for each entry, so that removing an entry leaves none of its text in a shared file."""

import json
import os
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any

from memgraph_engine.adapters.inbox.calls import Call, Message, make_call

_SECONDS_TO_FINISH_A_DRAFT = 60

_order_lock = threading.Lock()
_last_stamp = 0


class Inbox:
    """Any number of threads and processes may write at once. An entry is on disk when its call returns."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.failed_folder = folder / "failed"
        self.lock = folder / "drain.lock"

    def add(self, messages: Sequence[Message], *, key: str, timestamp: float | None = None, **arguments: Any) -> None:
        """Queue a `Memory.add`. Secrets are redacted before anything is written."""
        call = make_call(messages, key=key, timestamp=time.time() if timestamp is None else timestamp, **arguments)
        if call:
            self.put(call)

    def put(self, call: Call) -> None:
        """Queue what `make_call` gave."""
        self._write(_tag(call["idempotency_key"]), {"add": call})

    def holding(self, keys: Iterable[str]) -> set[str]:
        """Those whose adds still wait."""
        tags = {path.stem.rpartition("-")[2] for path in self.waiting()}
        return {key for key in list(keys) if _tag(key) in tags}

    def withdraw(self, key: str, **scope: str | None) -> None:
        """Take back an `add`, whether it still waits here or has been stored."""
        self._write("withdraw", {"withdraw": {"idempotency_key": key, **scope}})
        for folder in (self.folder, self.failed_folder):
            for path in folder.glob(f"*-{_tag(key)}.json"):
                with suppress(OSError):  # On Windows a drain may be reading it; the withdrawal then follows.
                    path.unlink()

    def waiting(self) -> list[Path]:
        """Oldest first."""
        return sorted(self.folder.glob("[0-9]*.json"))

    def failed(self) -> list[Path]:
        return sorted(self.failed_folder.glob("[0-9]*.json"))

    def set_aside(self, path: Path) -> None:
        self.failed_folder.mkdir(mode=0o700, exist_ok=True)
        with suppress(FileNotFoundError):
            path.replace(self.failed_folder / path.name)

    def recover(self) -> None:
        """Queue the failed entries again, and deal with drafts whose writer was killed."""
        for path in self.failed():
            with suppress(FileNotFoundError):
                path.replace(self.folder / path.name)
        for draft in self.folder.glob("*.draft"):
            with suppress(FileNotFoundError):
                if time.time() - draft.stat().st_mtime > _SECONDS_TO_FINISH_A_DRAFT:
                    try:
                        json.loads(draft.read_bytes())
                    except ValueError:
                        draft.unlink()
                    else:
                        draft.replace(draft.with_suffix(".json"))

    def _write(self, tag: str, entry: dict[str, Any]) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self.folder / f"{_next_stamp():020d}-{os.getpid()}-{tag}.draft"
        with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(json.dumps(entry).encode())
            file.flush()
            os.fsync(file.fileno())
        # If a power cut loses the new name, `recover` finds the draft.
        draft.replace(draft.with_suffix(".json"))


def _tag(key: str) -> str:
    return blake2b(key.encode(), digest_size=8).hexdigest()


def _next_stamp() -> int:
    """Rises with each call, even where the clock ticks coarsely."""
    global _last_stamp
    with _order_lock:
        _last_stamp = max(_last_stamp + 1, time.time_ns())
        return _last_stamp
