"""A class-data archive, which shortens later starts.

Making one takes longer than many starts save, so nobody waits for it: a server that has none lists the classes that it
loads, and its supervisor builds the archive once the server is quiet, at the lowest priority.
"""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from memgraph_engine.local_server.state import ServerFolder

_LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


class ArchiveBuilder:
    """`java` is the server's program and options; the class path and the working directory are inherited."""

    def __init__(self, folder: ServerFolder, java: list[str], archive: Path) -> None:
        self._class_list = folder.class_list
        self._java = java
        self._archive = archive
        self._draft = archive.with_suffix(f".{os.getpid()}.part")
        self._dump: subprocess.Popen[bytes] | None = None
        self._tried = False

    def advance(self, *, may_begin: bool) -> None:
        """Take the next step, without waiting. There is one try for each start of the server."""
        if may_begin and not self._tried:
            self._tried = True
            if not self._archive.exists():
                self._begin()
        elif self._dump and self._dump.poll() is not None:
            status, self._dump = self._dump.returncode, None
            if status == 0:
                self._publish()
            else:
                print(f"No class archive: Java ended with exit status {status}.", file=sys.stderr)
                self._draft.unlink(missing_ok=True)

    def abandon(self) -> None:
        if self._dump:
            self._dump.kill()
            self._dump.wait()
            self._draft.unlink(missing_ok=True)

    def _begin(self) -> None:
        # The server is still writing its list, so the last line may be cut short.
        whole_lines = self._class_list.with_suffix(".whole")
        whole_lines.write_bytes(self._class_list.read_bytes().rpartition(b"\n")[0] + b"\n")
        self._dump = subprocess.Popen(
            [
                *self._java,
                "-Xshare:dump",
                f"-XX:SharedClassListFile={whole_lines}",
                f"-XX:SharedArchiveFile={self._draft}",
            ],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        with suppress(psutil.Error):
            psutil.Process(self._dump.pid).nice(_LOWEST_PRIORITY)

    def _publish(self) -> None:
        # The JVM trusts an archive's content, so one that a power cut left half written would crash it.
        self._draft.chmod(0o644)
        with self._draft.open("r+b") as draft:
            os.fsync(draft.fileno())
        self._draft.replace(self._archive)
        for outdated in self._archive.parent.glob("classes-*"):
            if outdated != self._archive:
                outdated.unlink(missing_ok=True)
