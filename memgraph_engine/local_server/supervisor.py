"""The small detached process that runs Neo4j, and stops it when it is idle or its folder is deleted.

It reads its orders from stdin as JSON, and writes a line to stdout once the folder's record names it.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from memgraph_engine.local_server import processes
from memgraph_engine.local_server.activity import TransactionWatch
from memgraph_engine.local_server.class_archive import ArchiveBuilder
from memgraph_engine.local_server.failures import kill_if_failed
from memgraph_engine.local_server.holds import count_holds
from memgraph_engine.local_server.state import ServerFolder, ServerRecord

_TICK_SECONDS = 0.5
_LONGEST_PROBE_INTERVAL = 60
_QUIET_SECONDS_BEFORE_ARCHIVING = 180


class IdleClock:
    """Counts on the monotonic clock from the last sign of use, so setting the system's time changes nothing."""

    def __init__(self, folder: ServerFolder, record: ServerRecord) -> None:
        self._folder = folder
        self._limit = record.idle_seconds
        self._transactions = TransactionWatch(folder, record.http_port)
        self._mark = 0
        self._used_at = self._probed_at = time.monotonic()

    @property
    def quiet_seconds(self) -> float:
        return time.monotonic() - self._used_at

    def has_run_out(self) -> bool:
        self._notice_mark()
        if not self._limit:
            return False
        due = self.quiet_seconds > self._limit
        if due or time.monotonic() - self._probed_at > min(self._limit / 4, _LONGEST_PROBE_INTERVAL):
            if self._transactions.saw_others() or count_holds(self._folder):
                self._folder.last_use.touch()
            self._probed_at = time.monotonic()
            self._notice_mark()
        return due and self.quiet_seconds > self._limit

    def _notice_mark(self) -> None:
        if not self._folder.last_use.exists():
            self._folder.last_use.touch()
        if (mark := self._folder.last_use.stat().st_mtime_ns) != self._mark:
            self._mark, self._used_at = mark, time.monotonic()


def supervise(
    folder: ServerFolder, record: ServerRecord, server: psutil.Process, builder: ArchiveBuilder | None
) -> None:
    clock = IdleClock(folder, record)
    while processes.is_alive(server):
        try:
            if folder.read_record() is None:
                # The folder was deleted, and an orderly shutdown would write its files again.
                processes.kill(server)
            elif clock.has_run_out():
                _stop_unless_wanted(folder, record, server, clock)
            elif builder:
                builder.advance(may_begin=clock.quiet_seconds > _QUIET_SECONDS_BEFORE_ARCHIVING)
        except OSError as error:
            # The folder is being deleted, or the disk is full: the next round will know.
            with suppress(OSError):
                print(f"Supervisor: {error}", file=sys.stderr)
        time.sleep(_TICK_SECONDS)


def _stop_unless_wanted(folder: ServerFolder, record: ServerRecord, server: psutil.Process, clock: IdleClock) -> None:
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder.lock, blocking=False):
            # A caller marks its use and then reads the record, so in this order one of us always sees the other.
            folder.write_record(replace(record, stopping=True))
            if not clock.has_run_out():
                folder.write_record(record)
            elif not kill_if_failed(folder, record, server):
                processes.shut_down(server)
    except Timeout:
        return  # Someone is starting or stopping it.


def _launch(
    folder: ServerFolder,
    java: list[str],
    arguments: list[str],
    directory: str,
    class_path: str,
    archive_to_build: str | None,
) -> tuple["subprocess.Popen[bytes]", ArchiveBuilder | None]:
    """Takes the fields of jvm.Launch, a module too heavy to import here."""
    os.chdir(directory)
    os.environ["CLASSPATH"] = class_path
    no_window = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    child = subprocess.Popen([*java, *arguments], stdin=subprocess.DEVNULL, stdout=sys.stderr, creationflags=no_window)
    return child, ArchiveBuilder(folder, java, Path(archive_to_build)) if archive_to_build else None


def main() -> None:
    orders = json.load(sys.stdin)
    if sys.platform != "win32" and os.fork():
        # No longer the caller's child, the server survives a host that ends its process tree.
        os._exit(0)
    folder = ServerFolder(Path(sys.argv[1].partition("=")[2]))
    record = ServerRecord(**orders["record"])
    child = builder = None
    if orders["launch"]:
        child, builder = _launch(folder, **orders["launch"])
    server = psutil.Process(child.pid if child else record.pid)
    record = replace(record, pid=server.pid, supervisor_pid=os.getpid())
    folder.write_record(record)
    os.write(sys.stdout.fileno(), b"\n")
    try:
        supervise(folder, record, server, builder)
    finally:
        # Should this process fail, as when its Python is uninstalled, nothing else would ever stop the server.
        processes.shut_down(server)
        if builder:
            builder.abandon()
    if child:
        print(f"Neo4j ended with exit status {child.wait()}.", file=sys.stderr)


if __name__ == "__main__":
    main()
