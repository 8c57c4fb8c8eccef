"""The connection to an OpenAI-compatible server: its credentials, its retries and its errors."""

import json
import os
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from pydantic import SecretStr

from memgraph_engine.errors import InvalidInputError, ModelError

if TYPE_CHECKING:
    from openai import OpenAI
    from tenacity import RetryCallState

ATTEMPTS = 3
_FIRST_PAUSE_SECONDS = 0.5
# Rate limits are mostly by the minute. A longer wait is a spent quota, which no caller should sit out.
_LONGEST_PAUSE_SECONDS = 60.0
_CONNECT_SECONDS = 5.0
_MOST_EVENTS = 100_000  # About one for each token. A model can repeat itself without end.
_LOOPBACK = ("127.0.0.1", "localhost", "::1", "0.0.0.0")
# By name, because the library uses httpx or httpx2, depending on its version.
_DROPPED = ("RemoteProtocolError", "ReadError", "WriteError")
_TOO_LONG = re.compile(r"too (?:large|long|many tokens)|context (?:length|size)|(?:less|more) than \d+ tokens", re.I)
_HEADERS_SENT = frozenset({"accept", "accept-encoding", "connection", "content-length", "content-type", "host"})


class RefusedError(ModelError):
    """The server answered with an HTTP error."""

    def __init__(self, message: str, status: int = 0, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after

    @property
    def is_too_long(self) -> bool:
        """Servers share no code for it: llama.cpp answers 500."""
        return self.status == 413 or (self.status in (400, 422, 500) and _TOO_LONG.search(str(self)) is not None)


class _DroppedError(ModelError):
    """The server closed the connection, as many do with one that has been idle."""


class Endpoint:
    """Thread-safe; connects when first used. `prefix` begins the names of its settings, for errors."""

    def __init__(self, prefix: str, base_url: str, api_key: SecretStr | None, timeout_seconds: float) -> None:
        self._key = api_key.get_secret_value().strip() if api_key else ""
        if not (self._key.isascii() and self._key.isprintable()):
            raise InvalidInputError(f"Setting {prefix}_API_KEY: it holds characters that no HTTP header can carry.")
        self._prefix = prefix
        self._base_url = base_url
        self._timeout_seconds = timeout_seconds
        self.label = f"{prefix}_BASE_URL ({_host(prefix, base_url)})"
        self._client: OpenAI | None = None
        self._pid = os.getpid()
        self._lock = threading.Lock()

    def request(self, path: str, body: Mapping[str, Any] | None = None) -> Any:
        """POST the body, or GET without one, and give the parsed reply. What may pass is tried again."""
        return _retried(self._request_once, path, body)

    def stream(self, path: str, body: Mapping[str, Any]) -> Any:
        """POST, and give the list of events, so that the timeout is on a silence and not on the whole reply.

        From a server that does not stream, it gives the parsed reply.
        """
        return _retried(self._stream_once, path, body)

    def _request_once(self, path: str, body: Mapping[str, Any] | None) -> Any:
        with self._converted_errors():
            client = self._connected()
            reply = client.get(path, cast_to=object) if body is None else client.post(path, cast_to=object, body=body)
        return self._checked(reply)

    def _stream_once(self, path: str, body: Mapping[str, Any]) -> Any:
        import openai

        with (
            self._converted_errors(),
            self._connected().post(
                path, cast_to=object, body=body, stream=True, stream_cls=openai.Stream[object]
            ) as events,
        ):
            kind = events.response.headers.get("content-type", "")
            if "event-stream" in kind:
                return list(islice(events, _MOST_EVENTS))
            content = events.response.read()
            return self._checked(json.loads(content)) if "json" in kind else None

    def _checked(self, reply: Any) -> Any:
        if isinstance(reply, dict) and reply.get("error"):  # A gateway may send its 200 before the model has failed.
            raise ModelError(f"{self.label} reported an error: {self._safe(reply['error'])}")
        return reply

    @contextmanager
    def _converted_errors(self) -> Iterator[None]:
        import openai

        # `from None`: the library's errors hold the request, and the request holds the key.
        try:
            yield
        except openai.APIStatusError as error:
            status = error.status_code
            # A server that rejects a key often quotes part of it.
            reason = f"check {self._prefix}_API_KEY." if status in (401, 403) else self._safe(error.body)
            message = f"{self.label} answered HTTP {status}: {reason}"
            raise RefusedError(message, status, _retry_after(error.response.headers)) from None
        except openai.APIConnectionError as error:
            raise self._lost(error.__cause__ or error) from None
        except (openai.OpenAIError, ValueError, RecursionError) as error:
            raise ModelError(f"The exchange with {self.label} could not be read: {self._safe(error)}") from None
        except Exception as error:  # Once a reply has begun, the library lets those of httpx through.
            if not type(error).__module__.startswith("httpx"):
                raise
            raise self._lost(error) from None

    def _lost(self, cause: BaseException) -> ModelError:
        if "Timeout" in type(cause).__name__:
            return ModelError(f"{self.label} did not answer within {self._timeout_seconds:g} s.")
        kind = _DroppedError if type(cause).__name__ in _DROPPED else ModelError
        return kind(f"{self.label} cannot be reached: {self._safe(cause)}")

    def _connected(self) -> "OpenAI":
        import openai

        with self._lock:
            if self._client is None or self._pid != os.getpid():  # A forked process needs connections of its own.
                self._pid, address = os.getpid(), urlsplit(self._base_url)
                # Whatever is left as None here, the library would take from an OPENAI_* variable.
                self._client = openai.OpenAI(
                    base_url=self._base_url,
                    api_key="unused",
                    organization="",
                    project="",
                    webhook_secret="",
                    max_retries=0,
                    timeout=openai.Timeout(self._timeout_seconds, connect=min(self._timeout_seconds, _CONNECT_SECONDS)),
                    http_client=openai.DefaultHttpxClient(
                        follow_redirects=False,
                        event_hooks={"request": [self._set_headers]},
                        # httpx takes the system's proxy on macOS and Windows, but not its exception for this machine.
                        trust_env=not (address.scheme == "http" and address.hostname in _LOOPBACK),
                    ),
                )
            return self._client

    def _set_headers(self, request: Any) -> None:
        """The library adds OPENAI_CUSTOM_HEADERS and a description of the machine, with no switch for either."""
        for name in set(request.headers) - _HEADERS_SENT:
            del request.headers[name]
        request.headers["user-agent"] = "memgraph-engine"
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def _safe(self, detail: object) -> str:
        text = str(detail.get("message", detail) if isinstance(detail, dict) else detail)
        return " ".join((text.replace(self._key, "[key]") if self._key else text).split())[:200]


def _host(prefix: str, base_url: str) -> str:
    try:
        parts = urlsplit(base_url)
        if parts.scheme in ("http", "https") and parts.hostname and "@" not in parts.netloc and parts.port != 0:
            return parts.netloc
    except ValueError:
        pass
    raise InvalidInputError(
        f"Setting {prefix}_BASE_URL: give an address such as http://localhost:11434/v1, with no password in it."
    )


def _retried(call: Callable[..., Any], *arguments: object) -> Any:
    from tenacity import Retrying, retry_if_exception, stop_after_attempt

    retrying = Retrying(
        retry=retry_if_exception(_may_pass), stop=stop_after_attempt(ATTEMPTS), wait=_pause, reraise=True
    )
    return retrying(call, *arguments)


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, RefusedError):
        is_busy = error.status in (408, 409, 429) or error.status >= 500
        return is_busy and not error.is_too_long and (error.retry_after or 0) <= _LONGEST_PAUSE_SECONDS
    return isinstance(error, _DroppedError)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if (seconds := float(headers[name]) / per_second) >= 0:
                return seconds
    return None


def _pause(state: "RetryCallState") -> float:
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, RefusedError) and error.retry_after is not None:
        return error.retry_after
    return _FIRST_PAUSE_SECONDS * 2.0 ** (state.attempt_number - 1)
