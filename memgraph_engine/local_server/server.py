"""The local Neo4j of one MGE_HOME, shared by every process that uses that home."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import psutil

from memgraph_engine.errors import StoreUnavailableError
from memgraph_engine.local_server import processes
from memgraph_engine.local_server.holds import Hold, count_holds
from memgraph_engine.local_server.ports import bolt_answers
from memgraph_engine.local_server.state import USER, ServerFolder, ServerRecord

if TYPE_CHECKING:
    from memgraph_engine.settings import Settings


@dataclass(frozen=True)
class Endpoint:
    uri: str
    user: str
    password: str = field(repr=False)
    http_url: str


class LocalServer:
    """Holds no state of its own, so it is safe between threads and processes."""

    def __init__(self, settings: "Settings") -> None:
        self._settings = settings
        self._folder = ServerFolder.under(settings.home)

    def install(self) -> None:
        """Download whatever a start would need, and start nothing."""
        from memgraph_engine.local_server import lifecycle

        lifecycle.install(self._settings)

    def start(self) -> Endpoint:
        """Give the server's address once Bolt answers, downloading and starting it first if need be."""
        with self._reporting_file_errors():
            self.touch()
            record = self._serving()
            if record is None:
                from memgraph_engine.local_server import lifecycle

                record = lifecycle.ensure_running(self._folder, self._settings)
            return Endpoint(record.uri, USER, self._folder.password.read_text().strip(), record.http_url)

    def stop(self) -> bool:
        """Stop the server, held or not, and wait for it. False if it was not running."""
        from memgraph_engine.local_server import lifecycle

        with self._reporting_file_errors():
            return lifecycle.stop(self._folder)

    def end_if_failed(self) -> None:
        """End a server whose database has failed, so that the next start recovers the store."""
        from memgraph_engine.local_server import lifecycle

        with self._reporting_file_errors():
            lifecycle.end_if_failed(self._folder)

    def touch(self) -> None:
        """Mark a use, which restarts the idle time. One system call."""
        # Without its folder there is no server to keep alive, and the next start reports why.
        with suppress(OSError):
            os.utime(self._folder.last_use)

    def hold(self) -> Hold:
        """Put off the idle stop until `release()` or the end of this process. It starts nothing."""
        with self._reporting_file_errors():
            return Hold(self._folder)

    def status(self) -> dict[str, Any]:
        """What is running, as JSON-able values. Asking does not count as use."""
        from memgraph_engine.local_server.jars import neo4j_version

        with self._reporting_file_errors():
            status: dict[str, Any] = {
                "running": False,
                "state": "stopped",
                "pid": None,
                "uri": None,
                "http_url": None,
                "version": neo4j_version(),
                "home": str(self._settings.home),
                "log": str(self._folder.console_log),
                "rss_bytes": None,
                "idle_for_seconds": None,
                "idle_limit_seconds": self._settings.idle_seconds,
                "holds": count_holds(self._folder),
            }
            record = self._folder.read_record()
            if record and (server := processes.find(record.pid, processes.server_argument(self._folder))):
                with suppress(psutil.NoSuchProcess):
                    status |= self._describe(record, server)
            return status

    def _describe(self, record: ServerRecord, server: psutil.Process) -> dict[str, Any]:
        state = "stopping" if record.stopping else "running" if bolt_answers(record.bolt_port) else "starting"
        return {
            "running": True,
            "state": state,
            "pid": record.pid,
            "uri": record.uri,
            "http_url": record.http_url,
            "version": record.version,
            "rss_bytes": server.memory_info().rss,
            "idle_for_seconds": max(0, round(time.time() - self._folder.last_use.stat().st_mtime)),
            "idle_limit_seconds": record.idle_seconds,
        }

    def _serving(self) -> ServerRecord | None:
        record = self._folder.read_record()
        healthy = (
            record is not None
            and not record.stopping
            and self._folder.password.exists()
            and processes.find(record.pid, processes.server_argument(self._folder))
            and processes.find(record.supervisor_pid, processes.supervisor_argument(self._folder))
            and bolt_answers(record.bolt_port)
        )
        return record if healthy else None

    @contextmanager
    def _reporting_file_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            home = self._settings.home
            raise StoreUnavailableError(f"The local Neo4j cannot use {home} (MGE_HOME): {error}.") from None
