"""A loopback proxy in front of the test Neo4j that can cut a connection at the commit of a write."""

import selectors
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit

_COMMIT = b"\x00\x02\xb0\x12\x00\x00"
_OWNER_LOCK = b"SET owner.revision"


class CuttingProxy(socketserver.ThreadingTCPServer):
    """Each entry of `cuts` spoils one write: "commit" never reaches the server, and "answer" never the client."""

    daemon_threads = True

    def __init__(self, uri):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target = urlsplit(uri).hostname, urlsplit(uri).port
        self.uri = f"bolt://127.0.0.1:{self.server_address[1]}"
        self.cuts = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), socket.create_connection(self.server.target) as neo4j:
            self._relay(self.request, neo4j)

    def _relay(self, client, neo4j):
        writing = False
        with selectors.DefaultSelector() as selector:
            for one, other in ((client, neo4j), (neo4j, client)):
                one.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                selector.register(one, selectors.EVENT_READ, other)
            while data := (ready := selector.select()[0][0]).fileobj.recv(1 << 16):
                writing = writing or _OWNER_LOCK in data
                if ready.fileobj is client and data == _COMMIT:
                    if writing and self.server.cuts:
                        if self.server.cuts.pop(0) == "answer":
                            neo4j.sendall(data)
                            neo4j.recv(1 << 16)
                        return
                    writing = False
                ready.data.sendall(data)
