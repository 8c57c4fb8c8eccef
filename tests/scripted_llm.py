"""An OpenAI-compatible server on loopback that answers from a script.

    with ScriptedLLM(Status(429), "Hello", Reply(tool_calls=[("search", {"query": "tea"})])) as server:
        ...  # Point a client at server.base_url, then read server.requests.

Each POST takes the next step. After the last, chat gets `default`, and embeddings get vectors made from the words.
"""

import json
import threading
import zlib
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self, TypeAlias


@dataclass(frozen=True)
class Reply:
    """Streamed if the request asks for that. `finish_reason="length"` is a reply that was cut off."""

    content: str | None = None
    tool_calls: Sequence[tuple[str, Mapping[str, Any]]] = ()
    finish_reason: str | None = None


@dataclass(frozen=True)
class Status:
    code: int
    message: str = "scripted failure"
    headers: Mapping[str, str] = field(default_factory=lambda: {"Retry-After": "0"})


@dataclass(frozen=True)
class Raw:
    """HTTP 200 with exactly this body. With `missing_bytes`, the connection drops before the promised end."""

    body: str
    content_type: str = "application/json"
    missing_bytes: int = 0


@dataclass(frozen=True)
class Hang:
    """No answer until the server stops."""


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str]
    body: Any


Step: TypeAlias = str | dict[str, Any] | Reply | Status | Raw | Hang | Callable[[Any], "Step"]
"""Text, or a dictionary as JSON text, is the content of a Reply. A function gets the request's body."""


def reading(quote: str, *claims: tuple[str, str, str], message: int = 1, label: str = "a note") -> dict[str, Any]:
    """The reply of a model that finds one memory in a stretch of the log."""
    listed = [dict(zip(("subject", "predicate", "object"), claim, strict=True)) for claim in claims]
    return {"memories": [{"id": "n1", "message": message, "quote": quote, "label": label, "claims": listed}]}


def labelling_all(body: Any) -> dict[str, Any]:
    """A step that makes a memory of each message of the user's. A host may put more around the engine's JSON."""
    contents = [message["content"] for message in body["messages"]]
    texts = [part for one in contents for part in ([one] if isinstance(one, str) else [each["text"] for each in one])]
    given = next(text[text.index('{"known"') :] for text in texts if '{"known"' in text)
    said = [one for one in json.JSONDecoder().raw_decode(given)[0]["messages"] if one["role"] == "user"]
    found = [{"id": f"n{one['id']}", "message": one["id"], "quote": one["text"], "label": "a note"} for one in said]
    return {"memories": found}


class ScriptedLLM:
    def __init__(
        self, *steps: Step, default: Step | None = None, models: Sequence[str] = ("scripted",), dimensions: int = 8
    ) -> None:
        self.requests: list[Request] = []
        self.default = Status(410, "the script has run out") if default is None else default
        self.models = models
        self.dimensions = dimensions
        self.steps = deque(steps)
        self.stopping = threading.Event()

    def __enter__(self) -> Self:
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"script": self}))
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()
        self._thread.join()

    @property
    def base_url(self) -> str:
        return f"http://127.0.0.1:{self._server.server_port}/v1"

    @property
    def chat_bodies(self) -> list[Any]:
        return [request.body for request in self.requests if request.path.endswith("/chat/completions")]

    def queue(self, *steps: Step) -> None:
        self.steps.extend(steps)

    def vector(self, text: str) -> list[float]:
        """Not normalised. Texts that share words lie close."""
        counts = [0.01] * self.dimensions
        for word in text.lower().split():
            counts[zlib.crc32(word.encode()) % self.dimensions] += 1
        return counts


class _Handler(BaseHTTPRequestHandler):
    script: ScriptedLLM

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps the test output clean."""

    def do_GET(self) -> None:
        self._record(None)
        models = [{"id": name, "object": "model", "created": 0, "owned_by": "tests"} for name in self.script.models]
        listing = Raw(json.dumps({"object": "list", "data": models}))
        self._play(listing if self.path == "/v1/models" else Status(404, "no such route"), None)

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        self._record(body)
        routes = dict.fromkeys(("/v1/chat/completions", "/v1/messages"), self.script.default)
        unscripted = {**routes, "/v1/embeddings": self._embeddings}.get(self.path.partition("?")[0])
        if unscripted is None:
            self._play(Status(404, "no such route"), body)
            return
        try:
            step = self.script.steps.popleft()
        except IndexError:
            step = unscripted
        self._play(step, body)

    def _record(self, body: Any) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.script.requests.append(Request(self.path, headers, body))

    def _play(self, step: Step, body: Any) -> None:
        match step:
            case str():
                self._play(Reply(step), body)
            case dict():
                self._play(Reply(json.dumps(step)), body)
            case Reply():
                self._play(_streamed(step, body) if body.get("stream") else _whole(step, body), body)
            case Status():
                self._send(step.code, Raw(json.dumps({"error": {"message": step.message}})), step.headers)
            case Raw():
                self._send(200, step, {})
            case Hang():
                self.script.stopping.wait()
            case _:
                self._play(step(body), body)

    def _send(self, code: int, raw: Raw, headers: Mapping[str, str]) -> None:
        data = raw.body.encode()
        with suppress(ConnectionError):  # The client may have given up.
            self.send_response(code)
            self.send_header("Content-Type", raw.content_type)
            self.send_header("Content-Length", str(len(data) + raw.missing_bytes))
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def _embeddings(self, body: Any) -> Raw:
        texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
        data = [
            {"object": "embedding", "index": index, "embedding": self.script.vector(text)}
            for index, text in enumerate(texts)
        ]
        return Raw(json.dumps({"object": "list", "model": body["model"], "data": data, "usage": _USAGE}))


_USAGE = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}


def _tool_calls(reply: Reply, body: Any) -> list[dict[str, Any]]:
    return [
        {
            "index": index,
            "id": f"call_{len(body['messages'])}_{index}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        for index, (name, arguments) in enumerate(reply.tool_calls)
    ]


def _envelope(kind: str, body: Any, **choice: Any) -> dict[str, Any]:
    choices = [{"index": 0, "finish_reason": None, **choice}]
    return {"id": "scripted", "object": kind, "created": 0, "model": body.get("model"), "choices": choices}


def _finish_reason(reply: Reply) -> str:
    return reply.finish_reason or ("tool_calls" if reply.tool_calls else "stop")


def _whole(reply: Reply, body: Any) -> Raw:
    message: dict[str, Any] = {"role": "assistant", "content": reply.content}
    if reply.tool_calls:
        message["tool_calls"] = _tool_calls(reply, body)
    completion = _envelope("chat.completion", body, message=message, finish_reason=_finish_reason(reply))
    return Raw(json.dumps({**completion, "usage": _USAGE}))


def _streamed(reply: Reply, body: Any) -> Raw:
    content = reply.content or ""
    deltas: list[dict[str, Any]] = [{"role": "assistant"}]
    deltas += [{"content": content[at : at + 16]} for at in range(0, len(content), 16)]
    deltas += [{"tool_calls": [call]} for call in _tool_calls(reply, body)]
    chunks = [_envelope("chat.completion.chunk", body, delta=delta) for delta in deltas]
    last = _envelope("chat.completion.chunk", body, delta={}, finish_reason=_finish_reason(reply))
    events = [*map(json.dumps, [*chunks, {**last, "usage": _USAGE}]), "[DONE]"]
    return Raw("".join(f"data: {event}\n\n" for event in events), "text/event-stream")
