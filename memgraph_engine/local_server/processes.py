"""Recognise and end the server's processes.

A pid can be reused and a home can be copied, so a process is ours only if its command line names our folder.
"""

import time
from contextlib import suppress

import psutil

from memgraph_engine.local_server.state import ServerFolder

_SHUTDOWN_SECONDS = 120
_KILL_SECONDS = 10


def server_argument(folder: ServerFolder) -> str:
    return f"--home-dir={folder.root.resolve()}"


def supervisor_argument(folder: ServerFolder) -> str:
    return f"--supervise={folder.root.resolve()}"


def find(pid: int, argument: str) -> psutil.Process | None:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if argument in process.cmdline():
            return process
    return None


def find_all(argument: str) -> list[psutil.Process]:
    return [process for pid in psutil.pids() if (process := find(pid, argument))]


def is_alive(process: psutil.Process) -> bool:
    try:
        # A JVM's first thread turns zombie while the others still hold its ports and files.
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    except psutil.Error:
        return False


def wait_for_exit(process: psutil.Process, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while is_alive(process):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def shut_down(process: psutil.Process) -> None:
    """Ask, then insist. Neo4j replays its transaction log after a kill, so no commit is lost."""
    family = [process]
    with suppress(psutil.Error):
        # On Windows, the `java` on PATH is often a launcher whose child is the JVM.
        family += process.children(recursive=True)
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.terminate()
    for member in family:
        if not wait_for_exit(member, _SHUTDOWN_SECONDS):
            kill(member)


def kill(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.kill()
    wait_for_exit(process, _KILL_SECONDS)
