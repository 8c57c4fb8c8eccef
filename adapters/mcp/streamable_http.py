"""Serving any number of clients on this machine over streamable HTTP."""

import asyncio
import secrets
import socket

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from memgraph_engine.adapters.http import listening
from memgraph_engine.adapters.mcp.backend import Backend
from memgraph_engine.adapters.mcp.server import build_server

_LOOPBACK = "127.0.0.1"
_PATH = "/mcp"
# A web page can reach loopback under a name of its own, so every other name and origin is refused.
_OWN_NAMES = TransportSecuritySettings(
    allowed_hosts=[f"{_LOOPBACK}:*", "localhost:*"], allowed_origins=[f"http://{_LOOPBACK}:*", "http://localhost:*"]
)


def listen(port: int) -> tuple[socket.socket, str]:
    """The socket, and the address to give a client. Port 0 takes a free one."""
    listener = listening.listen(_LOOPBACK, port)
    return listener, f"http://{_LOOPBACK}:{listener.getsockname()[1]}{_PATH}"


def serve(backend: Backend, listener: socket.socket, api_key: str | None) -> None:
    """Until a signal ends it."""
    asyncio.run(_serve(backend, listener, api_key))


async def _serve(backend: Backend, listener: socket.socket, api_key: str | None) -> None:
    # With no sessions, a client carries on across a restart of the server.
    manager = StreamableHTTPSessionManager(
        build_server(backend), json_response=True, stateless=True, security_settings=_OWN_NAMES
    )

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"].rstrip("/") != _PATH:
            await PlainTextResponse(f"The MCP endpoint is {_PATH}.", 404)(scope, receive, send)
        elif api_key and not _has_key(scope, api_key):
            refusal = "Send MGE_API_KEY in the header `Authorization: Bearer KEY`."
            await PlainTextResponse(refusal, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
        else:
            await manager.handle_request(scope, receive, send)

    config = uvicorn.Config(app, lifespan="off", ws="none", log_level="warning", timeout_graceful_shutdown=5)
    async with manager.run():
        await uvicorn.Server(config).serve([listener])


def _has_key(scope: Scope, api_key: str) -> bool:
    scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and secrets.compare_digest(given.encode("latin-1"), api_key.encode())
