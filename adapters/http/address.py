"""Where the running server is: a file under MGE_HOME that only its user can read. Standard library only."""

import json
import os
from collections import namedtuple
from contextlib import suppress

Address = namedtuple("Address", "url pid key")
"""`url` has no trailing slash, and `key` is the main key."""

Folder = str | os.PathLike[str]


def file_in(home: Folder) -> str:
    return os.path.join(home, "http", "server.json")


def find(home: Folder) -> Address | None:
    """None if no server runs. On Windows the file of one that was killed is not noticed, so expect a refusal too."""
    try:
        with open(file_in(home), "rb") as file:
            address = Address(**json.load(file))
        if os.name == "posix":  # Elsewhere this call would end the process.
            os.kill(address.pid, 0)
    except (OSError, ValueError, TypeError, OverflowError):
        return None
    return address


def publish(home: Folder, address: Address) -> None:
    write_private(file_in(home), json.dumps(address._asdict()))


def withdraw(home: Folder, address: Address) -> None:
    """The file stays if a later server has put its own address there."""
    if find(home) == address:
        with suppress(OSError):
            os.unlink(file_in(home))


def write_private(path: Folder, text: str) -> None:
    """Whole or not at all, and on disk when it returns."""
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    draft = f"{os.fspath(path)}.{os.urandom(4).hex()}.draft"
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())
    os.replace(draft, path)
