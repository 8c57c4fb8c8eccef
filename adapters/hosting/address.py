"""Where the running server is: a file under MGE_HOME that only its user can read."""

import json
import os
import sys
from collections import namedtuple
from contextlib import suppress

from memgraph_engine.private_files import write_private

Address = namedtuple("Address", "url pid key settings", defaults=[None])
"""`url` has no trailing slash, `key` is the main key, and `settings` is their fingerprint."""

Folder = str | os.PathLike[str]


def file_in(home: Folder) -> str:
    return os.path.join(home, "http", "server.json")


def find(home: Folder) -> Address | None:
    """None if no server runs. One that was killed leaves its file behind."""
    try:
        with open(file_in(home), "rb") as file:
            address = Address(**json.load(file))
        return address if _is_alive(address.pid) else None
    except (OSError, ValueError, TypeError, OverflowError):
        return None


def publish(home: Folder, address: Address) -> None:
    os.makedirs(os.path.dirname(file_in(home)), mode=0o700, exist_ok=True)
    write_private(file_in(home), json.dumps(address._asdict()))


def withdraw(home: Folder, address: Address) -> None:
    """The file stays if a later server has put its own address there."""
    if find(home) == address:
        with suppress(OSError):
            os.unlink(file_in(home))


def _is_alive(pid: int) -> bool:
    if sys.platform == "win32":
        # There os.kill is no mere question, and a closed port takes longer to refuse than a prompt's hook may wait.
        import psutil

        return psutil.pid_exists(pid)
    with suppress(OSError):
        os.kill(pid, 0)
        return True
    return False
