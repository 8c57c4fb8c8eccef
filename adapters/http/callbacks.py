"""Posting each finished background job to --callback-url, signed as Standard Webhooks describes."""

import base64
import binascii
import hmac
import json
import logging
import secrets
import ssl
import threading
import time

import httpx
import truststore

from memgraph_engine.adapters.http.events import Event, Events
from memgraph_engine.adapters.http.keys import kept_secret
from memgraph_engine.errors import InvalidInputError, MemoryEngineError
from memgraph_engine.settings import Settings

_PAUSES = (1, 5, 30, 120, 600, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600)
_TIMEOUT_SECONDS = 10
_LONGEST_SLEEP_SECONDS = 60
_PREFIX = "whsec_"
_FEWEST_BYTES = 16

_log = logging.getLogger(__name__)


def callback_secret(settings: Settings) -> str:
    """MGE_CALLBACK_SECRET, or else one that is generated once for this home."""
    if settings.callback_secret:
        return settings.callback_secret.get_secret_value().strip()
    fresh = _PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
    return kept_secret(settings.home / "http" / "callback-secret", fresh)


class Callbacks:
    """At least once, and not always in order. What is due is on disk, so a restart loses none."""

    def __init__(self, url: str, secret: str, events: Events) -> None:
        self._url, self._secret, self._events = _checked_url(url), _decoded(secret), events
        self._woken, self._closed = threading.Event(), threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._loop, name="mge-callbacks", daemon=True).start()

    def wake(self) -> None:
        self._woken.set()

    def close(self) -> None:
        self._closed.set()
        self.wake()

    def _loop(self) -> None:
        trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        on_loopback = self._url.host in ("127.0.0.1", "localhost", "::1")  # No proxy could reach that.
        with httpx.Client(verify=trust, timeout=_TIMEOUT_SECONDS, trust_env=not on_loopback) as client:
            while not self._closed.is_set():
                try:
                    pause = self._send_next(client)
                except MemoryEngineError as error:
                    _log.warning("%s", error)
                    pause = _LONGEST_SLEEP_SECONDS
                self._woken.wait(min(pause, _LONGEST_SLEEP_SECONDS))
                self._woken.clear()

    def _send_next(self, client: httpx.Client) -> float:
        """Gives the seconds until there may be another."""
        if (found := self._events.next_callback()) is None:
            return _LONGEST_SLEEP_SECONDS
        event, due_at, tries = found
        if (early := due_at - time.time()) > 0:
            return early
        fault = self._post(client, event)
        again = fault is not None and tries < len(_PAUSES)
        self._events.note_callback(event["id"], time.time() + _PAUSES[tries] if again else None)
        if fault:
            outlook = f"The next try is in {_PAUSES[tries]:,} s" if again else "That was the last try"
            _log.warning("The callback for event %s failed: %s. %s.", event["id"], fault, outlook)
        return 0

    def _post(self, client: httpx.Client, event: Event) -> str | None:
        """Gives the fault, if there is one. A redirect is a fault, and the answer's body is never read."""
        kind = f"{event['event_type']}.{event['status']}".lower()
        body, now = json.dumps({"type": kind, "timestamp": event["updated_at"], "data": event}), str(int(time.time()))
        signature = hmac.digest(self._secret, f"{event['id']}.{now}.{body}".encode(), "sha256")
        headers = {
            "content-type": "application/json",
            "webhook-id": event["id"],
            "webhook-timestamp": now,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        try:
            with client.stream("POST", self._url, content=body, headers=headers) as response:
                return None if response.is_success else f"status {response.status_code}"
        except httpx.HTTPError as error:
            return type(error).__name__


def _checked_url(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise InvalidInputError("--callback-url must have the form http://HOST/PATH or https://HOST/PATH.")
    return url


def _decoded(secret: str) -> bytes:
    try:
        key = base64.b64decode(secret.removeprefix(_PREFIX), validate=True)
    except (binascii.Error, ValueError):
        key = b""
    if len(key) < _FEWEST_BYTES:
        raise InvalidInputError(
            f"MGE_CALLBACK_SECRET must be {_FEWEST_BYTES} bytes or more in base64, as from `openssl rand -base64 32`."
        )
    return key
