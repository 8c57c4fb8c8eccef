"""Loopback ports: choosing them, and asking whether Bolt answers on one."""

import socket
from contextlib import ExitStack

from memgraph_engine.local_server.state import LOOPBACK

# Bolt's magic number, then an offer of versions 5.0 to 5.8.
_HANDSHAKE = bytes.fromhex("6060b017 00080805 00000000 00000000 00000000")


def choose_ports(*preferred: int) -> list[int]:
    """Each preferred port if it is free, else another. 0 prefers none."""
    with ExitStack() as reserved:
        return [reserved.enter_context(_reserve(port)).getsockname()[1] for port in preferred]


def _reserve(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError:
        return socket.create_server((LOOPBACK, 0))


def bolt_answers(port: int) -> bool:
    try:
        with socket.socket() as connection:
            connection.settimeout(2)
            connection.connect((LOOPBACK, port))
            connection.sendall(_HANDSHAKE)
            return connection.recv(4)[3:] == b"\x05"
    except OSError:
        return False
