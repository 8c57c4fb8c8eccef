"""Holding off the idle stop. A hold is a file lock, so the system releases it when its process dies."""

import os
import time
from contextlib import suppress

from memgraph_engine.local_server.state import ServerFolder

_SECONDS_TO_TAKE_A_LOCK = 60

# A lock is released when it is collected, and a hold must last even if its caller keeps no reference.
_taken: set["Hold"] = set()


class Hold:
    def __init__(self, folder: ServerFolder) -> None:
        from filelock import FileLock

        folder.create()
        self._folder = folder
        self._path = folder.holds / f"{os.getpid()}-{os.urandom(8).hex()}.lock"
        self._lock = FileLock(self._path, thread_local=False)
        self._lock.acquire()
        _taken.add(self)

    def release(self) -> None:
        """Start the idle time afresh. A second call does nothing."""
        if self not in _taken:
            return
        _taken.discard(self)
        # The home may be gone, and on Windows the supervisor may have the file open.
        with suppress(OSError):
            os.utime(self._folder.last_use)
        self._lock.release()
        with suppress(OSError):
            self._path.unlink()


def count_holds(folder: ServerFolder) -> int:
    """How many holds belong to living processes. Files that dead ones left are removed."""
    held = 0
    for path in folder.holds.glob("*.lock"):
        from filelock import FileLock, Timeout

        try:
            abandoned = time.time() - path.stat().st_mtime > _SECONDS_TO_TAKE_A_LOCK
            with FileLock(path, blocking=False):
                pass
            if abandoned:
                path.unlink()
        except Timeout:
            held += 1
        except (FileNotFoundError, PermissionError):
            continue  # It is being released right now.
    return held
