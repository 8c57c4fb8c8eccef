"""The socket that a server listens on."""

import socket

from memgraph_engine.errors import InvalidInputError


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes a free one."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        # os.strerror has no words for the errors of Windows's sockets.
        cause = (error.strerror or str(error)).partition(" (while ")[0].rstrip(".")
        raise InvalidInputError(f"Port {port} of {host} cannot be used: {cause}. Choose another.") from None
    # asyncio sets this only on sockets of its own making. Without it each answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
