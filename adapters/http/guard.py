"""What every request passes before its body is read: Host, Origin, the key, the rate and the size."""

import math
import re
from collections.abc import Iterable

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memgraph_engine.adapters.http.callers import NO_KEY, PREFIX
from memgraph_engine.adapters.http.keys import MAIN, Key
from memgraph_engine.adapters.http.limits import MAX_BODY_BYTES, MAX_UPLOAD_BYTES
from memgraph_engine.adapters.http.rates import Rates
from memgraph_engine.adapters.http.refusals import refusal
from memgraph_engine.adapters.http.service import Service

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
_UPLOADS = (f"{PREFIX}/transfer/import_file", f"{PREFIX}/transfer/import_mem0")
_WATCHING = ("/health", "/health/ready", "/metrics")
_UNLESS_SET = {b"cache-control": b"no-store", b"x-content-type-options": b"nosniff"}


class Guard:
    """A GET without a key goes on to its route, which decides. Nothing else does."""

    def __init__(self, app: ASGIApp, service: Service, hosts: Iterable[str], rate: float) -> None:
        self._app, self._service, self._rates = app, service, Rates(rate)
        self._hosts = {*_LOOPBACK_NAMES, *map(_without_port, hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, send = Headers(scope=scope), _with_safe_headers(send)
        if stranger := self._stranger(headers):
            return await stranger(scope, receive, send)
        key = scope.setdefault("state", {})["key"] = self._key(headers)
        if key is None and scope["method"] not in ("GET", "HEAD"):
            return await refusal(401, NO_KEY, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
        most = MAX_UPLOAD_BYTES if key and key.id == MAIN and scope["path"] in _UPLOADS else MAX_BODY_BYTES
        if int(headers.get("content-length", 0)) > most:
            return await refusal(413, _too_large(most))(scope, receive, send)
        if key is None or scope["path"] in _WATCHING:
            return await self._app(scope, _at_most(most, receive), send)
        if excess := self._rates.enter(key.id):
            wait = {"Retry-After": str(max(1, math.ceil(excess[1])))}
            return await refusal(429, excess[0], wait)(scope, receive, send)
        self._service.note_use(1)
        try:
            await self._app(scope, _at_most(most, receive), send)
        finally:
            self._service.note_use(-1)
            self._rates.leave(key.id)

    def _stranger(self, headers: Headers) -> Response | None:
        """A web page can reach loopback, under its own name too."""
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if (name := _without_port(host)) not in self._hosts:
            return refusal(421, f"This server does not answer to {name!r:.80}. Start it with --allow-host to add that.")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return refusal(403, f"Pages of {origin!r:.80} may not call this server.")
        return None

    def _key(self, headers: Headers) -> Key | None:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        given = headers.get("x-api-key") or (secret if scheme.lower() in ("bearer", "token") else "")
        return self._service.keys.identify(given.strip()) if given else None


def _without_port(host: str) -> str:
    return re.sub(r":\d*$", "", host.lower())


def _too_large(most: int) -> str:
    return f"The body is past the limit of {most:,} bytes."


def _at_most(most: int, receive: Receive) -> Receive:
    """A chunked body states no length."""
    seen = 0

    async def counting() -> Message:
        nonlocal seen
        message = await receive()
        seen += len(message.get("body", b""))
        if seen > most:
            raise HTTPException(413, _too_large(most))
        return message

    return counting


def _with_safe_headers(send: Send) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            given = list(message.get("headers", ()))
            message["headers"] = given + [pair for pair in _UNLESS_SET.items() if pair[0] not in dict(given)]
        await send(message)

    return sending
