"""One query to the local server, with no driver."""

import binascii
import json
import socket
from typing import Any

from memgraph_engine.local_server.state import LOOPBACK, USER, ServerFolder

NO_ANSWER = (OSError, ValueError, LookupError)


def ask(folder: ServerFolder, http_port: int, database: str, statement: str) -> list[list[Any]]:
    """Gives the rows, or raises one of NO_ANSWER."""
    # A plain socket, because http.client would load TLS into a process that is meant to stay small.
    credentials = binascii.b2a_base64(f"{USER}:{folder.password.read_text().strip()}".encode(), newline=False)
    body = json.dumps({"statement": statement})
    request = (
        f"POST /db/{database}/query/v2 HTTP/1.0\r\nAuthorization: Basic {credentials.decode()}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    )
    with socket.create_connection((LOOPBACK, http_port), timeout=15) as connection:
        connection.sendall(request.encode())
        with connection.makefile("rb") as response:
            rows: list[list[Any]] = json.loads(response.read().partition(b"\r\n\r\n")[2])["data"]["values"]
    return rows
