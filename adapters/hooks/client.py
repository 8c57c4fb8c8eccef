"""Sending an event to the shared process. http.client would take longer to import than a recall takes."""

import json
import os
import socket
import time
from typing import Any

from memgraph_engine.adapters.hosting import address

ROUTE = "/mge/v1/hooks"

_VARIABLES = ("MGE_USER_ID", "MGE_LANE", "CLAUDE_PROJECT_DIR")


class Letter:
    """A host's own event, with what only the hook's process knows. It is due `seconds` after `at`."""

    def __init__(
        self, host: str, event: dict[str, Any], at: float, seconds: float, variables: dict[str, str] | None = None
    ) -> None:
        self.host, self.event, self.at, self.seconds = host, event, at, seconds
        own = {name: os.environ[name] for name in _VARIABLES if os.environ.get(name)}
        self.variables = own if variables is None else variables

    def seconds_left(self) -> float:
        return max(self.at + self.seconds - time.time(), 0)


class NotRunningError(Exception):
    pass


class UnansweredError(Exception):
    """It runs, but was silent or refused."""


def default_home() -> str:
    """As `Settings.home`."""
    if home := os.environ.get("MGE_HOME"):
        return os.path.abspath(os.path.expanduser(home))
    import platformdirs

    return platformdirs.user_data_dir("memgraph-engine", appauthor=False)


def deliver(home: str, letter: Letter) -> dict[str, Any]:
    """The answer, in the host's own form."""
    try:
        return post(home, letter)
    except (NotRunningError, UnansweredError) as failure:
        from memgraph_engine.adapters.hooks.alone import handle_alone

        return handle_alone(home, letter, failure)


def post(home: str, letter: Letter) -> dict[str, Any]:
    server = address.find(home)
    if server is None:
        raise NotRunningError
    place = server.url.removeprefix("http://")
    name, _, port = place.rpartition(":")
    body = json.dumps(vars(letter)).encode()
    head = (
        f"POST {ROUTE} HTTP/1.0\r\nHost: {place}\r\nAuthorization: Bearer {server.key}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    received = b""
    try:
        # As bytes, the name needs no IDNA codec.
        with socket.create_connection((name.strip("[]").encode(), int(port)), _timeout(letter)) as connection:
            connection.sendall(head.encode() + body)
            while piece := connection.recv(1 << 16):
                received += piece
                connection.settimeout(_timeout(letter))
    except ConnectionRefusedError:
        raise NotRunningError from None
    except OSError:
        raise UnansweredError(f"`mge serve` (process {server.pid}) does not answer.") from None
    return _answer(received, server.pid)


def _timeout(letter: Letter) -> float:
    return letter.seconds_left() or 0.01


def _answer(received: bytes, pid: int) -> dict[str, Any]:
    head, _, body = received.partition(b"\r\n\r\n")
    try:
        answer = json.loads(body)
    except ValueError:
        answer = None
    if not isinstance(answer, dict):
        raise UnansweredError(f"`mge serve` (process {pid}) gave no usable answer.")
    if head.split()[1:2] != [b"200"]:
        raise UnansweredError(f"`mge serve` (process {pid}) refused: {answer.get('detail')}")
    return answer
