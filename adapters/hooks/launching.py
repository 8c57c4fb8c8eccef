"""Starting the shared process, once however many hooks find it missing."""

import os
import subprocess
import sys
import time
from contextlib import suppress

from memgraph_engine.adapters.hooks.folder import Folder

_LONGEST_START_SECONDS = 30
_IDLE_SECONDS = "1800"


def engine_command(module: str) -> list[str]:
    """A host runs it in the user's project, whose modules and PYTHONPATH must not take the place of ours."""
    return [sys.executable, "-E", "-P", "-m", f"memgraph_engine.adapters.{module}"]


class Launch:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None
        self._earlier_failure = ""
        folder.create()
        with suppress(FileNotFoundError):
            if abs(time.time() - folder.starting.stat().st_mtime) > _LONGEST_START_SECONDS:
                self._earlier_failure = self._failure()
                folder.starting.unlink()
        try:
            folder.starting.touch(exist_ok=False)
        except FileExistsError:
            return
        self._process = self._spawn()

    def has_failed(self) -> bool:
        return self._process is not None and self._process.poll() is not None

    def state(self) -> str:
        if self.has_failed():
            self._folder.starting.unlink(missing_ok=True)
            return self._failure()
        return self._earlier_failure or "The engine is starting."

    def _failure(self) -> str:
        lines = self._folder.log.read_text(errors="replace").splitlines() if self._folder.log.is_file() else []
        cause = next((line[7:].rstrip(".") for line in reversed(lines) if line.startswith("error: ")), "")
        return f"The engine did not start: {cause or f'see {self._folder.log}'}."

    def _spawn(self) -> "subprocess.Popen[bytes]":
        idle = os.environ.get("MGE_IDLE_SECONDS") or _IDLE_SECONDS
        home = self._folder.home.absolute()

        def spawn(creationflags: int = 0) -> "subprocess.Popen[bytes]":
            with self._folder.log.open("wb") as log:
                return subprocess.Popen(
                    [*engine_command("cli"), "serve", "--port", "0", "--idle-seconds", idle],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd=home.anchor,
                    env={**os.environ, "MGE_HOME": str(home)},
                    start_new_session=True,
                    creationflags=creationflags,
                )

        if sys.platform == "win32":
            detached = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
            with suppress(PermissionError):  # The host's job may let no process leave it.
                return spawn(detached | subprocess.CREATE_BREAKAWAY_FROM_JOB)
            return spawn(detached)
        return spawn()
