"""Notice clients that talk to Neo4j directly, such as the Browser, and so never mark their use.

Open connections would not tell: a driver keeps them for hours. But Neo4j numbers its transactions, so a gap between
two of our own means that someone else ran one.
"""

import binascii
import json
import socket

from memgraph_engine.local_server.state import LOOPBACK, USER, ServerFolder

_STATEMENT = json.dumps({"statement": "SHOW TRANSACTIONS YIELD transactionId, database WHERE database = 'neo4j'"})


class TransactionWatch:
    def __init__(self, folder: ServerFolder, http_port: int) -> None:
        self._folder = folder
        self._http_port = http_port
        self._latest: int | None = None

    def saw_others(self) -> bool:
        """Whether anyone else has begun a transaction since the last call, or is still in one."""
        try:
            running = self._running_transactions()
            latest = max(running)
        except (OSError, ValueError, LookupError):
            # A server that cannot answer is serving nobody, and must not be kept alive for it.
            return False
        previous, self._latest = self._latest, latest
        return len(running) > 1 or (previous is not None and latest > previous + 1)

    def _running_transactions(self) -> list[int]:
        # A plain socket, because http.client would load TLS into a process that is meant to stay small.
        credentials = binascii.b2a_base64(f"{USER}:{self._folder.password.read_text().strip()}".encode(), newline=False)
        request = (
            f"POST /db/neo4j/query/v2 HTTP/1.0\r\nAuthorization: Basic {credentials.decode()}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(_STATEMENT)}\r\n\r\n{_STATEMENT}"
        )
        with socket.create_connection((LOOPBACK, self._http_port), timeout=15) as connection:
            connection.sendall(request.encode())
            with connection.makefile("rb") as response:
                body = response.read().partition(b"\r\n\r\n")[2]
        return [int(row[0].rpartition("-")[2]) for row in json.loads(body)["data"]["values"]]
