"""Starting and stopping the server: the slow paths, which one process at a time takes."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import IO

import psutil
from filelock import FileLock

from memgraph_engine.errors import DownloadError, StoreUnavailableError
from memgraph_engine.local_server import processes
from memgraph_engine.local_server.backups import back_up_before
from memgraph_engine.local_server.configuration import write_configuration
from memgraph_engine.local_server.failures import kill_if_failed
from memgraph_engine.local_server.jars import install_jars, neo4j_version
from memgraph_engine.local_server.java import Java, install_java
from memgraph_engine.local_server.jvm import Launch, plan_launch
from memgraph_engine.local_server.password import prepare_password
from memgraph_engine.local_server.ports import bolt_answers, choose_ports
from memgraph_engine.local_server.state import ServerFolder, ServerRecord
from memgraph_engine.settings import Settings

_START_SECONDS = 300
_START_ATTEMPTS = 3
_LEAST_FREE_MB = 50
_SUPERVISOR_EXIT_SECONDS = 2
# These would change how Neo4j runs, or leave one of our keys in a process that outlives the command.
_WITHHELD_VARIABLES = ("MGE_", "NEO4J_", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")


def install(settings: Settings) -> tuple[Java, Path]:
    try:
        library = install_jars(settings.cache_dir, settings.maven_mirror)
        return install_java(settings.cache_dir, settings.conda_mirror), library
    except OSError as error:
        raise DownloadError(f"Cannot keep downloads in {settings.cache_dir} (MGE_CACHE_DIR): {error}.") from None


def ensure_running(folder: ServerFolder, settings: Settings) -> ServerRecord:
    folder.create()
    with FileLock(folder.lock):
        record = _rejoin(folder) or _start(folder, settings)
        folder.failed_start.unlink(missing_ok=True)
        folder.last_use.touch()
        return record


def stop(folder: ServerFolder) -> bool:
    if not folder.root.is_dir():
        return False
    with FileLock(folder.lock):
        return _end_processes(folder)


def end_if_failed(folder: ServerFolder) -> None:
    with FileLock(folder.lock):
        record = folder.read_record()
        server = processes.find(record.pid, processes.server_argument(folder)) if record else None
        failure = kill_if_failed(folder, record, server) if record and server else None
    if failure and not failure.had_opened:
        raise StoreUnavailableError(f"The local Neo4j could not open its store. {folder.logs / 'debug.log'} says why.")


def _rejoin(folder: ServerFolder) -> ServerRecord | None:
    """The server that another process started, perhaps without waiting for it. It gets a supervisor if it has none."""
    record = folder.read_record()
    server = processes.find(record.pid, processes.server_argument(folder)) if record else None
    if record is None or record.stopping or server is None or not folder.password.exists():
        return None
    if not processes.find(record.supervisor_pid, processes.supervisor_argument(folder)):
        record = _launch_supervisor(folder, record, launch=None)
    return record if _wait_for_bolt(folder, record, server) else None


def _start(folder: ServerFolder, settings: Settings) -> ServerRecord:
    if (free := shutil.disk_usage(folder.root).free // 1_000_000) < _LEAST_FREE_MB:
        raise StoreUnavailableError(
            f"The disk of {settings.home} (MGE_HOME) is full: it has {free} MB free, and the local Neo4j needs "
            f"{_LEAST_FREE_MB} to start. Make room and try again."
        )
    java, library = install(settings)
    _end_processes(folder)
    prepare_password(folder)
    back_up_before(neo4j_version(), folder)
    print("Starting the local Neo4j...", file=sys.stderr, flush=True)
    for _ in range(_START_ATTEMPTS):
        last = folder.read_record()
        bolt_port, http_port = choose_ports(last.bolt_port, last.http_port) if last else choose_ports(0, 0)
        record = ServerRecord(bolt_port, http_port, neo4j_version(), settings.idle_seconds)
        write_configuration(folder, record, settings)
        folder.console_log.write_bytes(b"")
        record = _launch_supervisor(folder, record, plan_launch(java, library, folder, settings))
        server = processes.find(record.pid, processes.server_argument(folder))
        if server and _wait_for_bolt(folder, record, server):
            return record
        _wait_for_supervisors(folder)
        # A port can be taken in the seconds between choosing it and Neo4j's binding it.
        if not any("already in use" in line for line in folder.log_tail()):
            break
    raise _record_failure(folder, "stopped while starting")


def _wait_for_bolt(folder: ServerFolder, record: ServerRecord, server: psutil.Process) -> bool:
    """False as soon as the JVM has died."""
    deadline = time.monotonic() + _START_SECONDS
    while processes.is_alive(server):
        if bolt_answers(record.bolt_port):
            return True
        if time.monotonic() > deadline:
            raise _record_failure(folder, f"has not answered in {_START_SECONDS} seconds (`mge db stop` ends it)")
        time.sleep(0.1)
    return False


def _end_processes(folder: ServerFolder) -> bool:
    """Looks at every process rather than at the record, which may be lost. Tells whether a server was running."""
    servers = processes.find_all(processes.server_argument(folder))
    record = folder.read_record()
    for server in servers:
        if record is None:
            # It served a deleted home of the same name, and must not write into this one.
            processes.kill(server)
        elif not kill_if_failed(folder, record, server):
            folder.write_record(replace(record, stopping=True))
            processes.shut_down(server)
    _wait_for_supervisors(folder)
    return bool(servers)


def _wait_for_supervisors(folder: ServerFolder) -> None:
    for supervisor in processes.find_all(processes.supervisor_argument(folder)):
        if not processes.wait_for_exit(supervisor, _SUPERVISOR_EXIT_SECONDS):
            processes.kill(supervisor)


def _launch_supervisor(folder: ServerFolder, record: ServerRecord, launch: Launch | None) -> ServerRecord:
    """With nothing to launch, the supervisor takes over the server that the record names."""
    with folder.console_log.open("ab") as log:
        supervisor = _spawn_detached(folder, log)
    assert supervisor.stdin
    assert supervisor.stdout
    with supervisor.stdout:
        with supervisor.stdin:
            supervisor.stdin.write(json.dumps({"record": asdict(record), "launch": launch and asdict(launch)}).encode())
        confirmed = supervisor.stdout.readline()
    threading.Thread(target=supervisor.wait, daemon=True).start()
    if confirmed and (written := folder.read_record()):
        return written
    raise _record_failure(folder, "could not be launched")


def _spawn_detached(folder: ServerFolder, log: IO[bytes]) -> "subprocess.Popen[bytes]":
    environment = {name: value for name, value in os.environ.items() if not name.startswith(_WITHHELD_VARIABLES)}
    # A host may have put the engine on sys.path by itself, or have loaded it from a folder of its own.
    paths = [*sys.path, str(Path(__file__).parents[2])]
    environment["PYTHONPATH"] = os.pathsep.join(os.path.abspath(entry) for entry in paths)

    def spawn(creationflags: int = 0) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.supervisor", processes.supervisor_argument(folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            cwd=folder.root.anchor,
            env=environment,
            start_new_session=True,
            creationflags=creationflags,
        )

    if sys.platform == "win32":
        detached = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            return spawn(detached | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        except PermissionError:
            return spawn(detached)  # The caller's job lets no process leave it.
    return spawn()


def _record_failure(folder: ServerFolder, what: str) -> StoreUnavailableError:
    folder.failed_start.touch()
    tail = folder.log_tail()
    causes = [line for line in tail if "Caused by" in line or "ERROR" in line]
    cause = " ".join(causes[-1:] or tail[-3:])[-500:].rstrip(".") or "it gave no reason"
    return StoreUnavailableError(f"The local Neo4j {what}: {cause}. See {folder.console_log}, or run `mge doctor`.")
