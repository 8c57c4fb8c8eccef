"""Waiting for the engine only while Neo4j answers, so that a slow database is waited for and a silent one is not."""

import threading
import time
from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Future
from typing import TypeVar

from memgraph_engine.errors import StoreUnavailableError

T = TypeVar("T")

_SILENCE_SECONDS = 1.3
_POLL_SECONDS = 0.1
_GLANCE_SECONDS = 0.2
_SECONDS_BETWEEN_PINGS = 1


def in_background(work: Callable[[], T]) -> Future[T]:
    """On a daemon thread: a pool's threads would keep the host from exiting while a call hangs."""
    job: Future[T] = Future()
    job.set_running_or_notify_cancel()  # From here on, one waiter's cancellation does not reach the others.

    def run() -> None:
        try:
            job.set_result(work())
        except Exception as error:
            job.set_exception(error)

    threading.Thread(target=run, name="memgraph", daemon=True).start()
    return job


class Patience:
    def __init__(self, ping: Callable[[], None], status_command: str) -> None:
        self._starting_until = 0.0
        self._ping, self._status_command = ping, status_command
        self._lock = threading.Lock()
        self._latest: Future[None] | None = None
        self._pinged_at = 0.0
        self._silent_since: float | None = None

    def expect_silence(self, seconds: float) -> None:
        """While the local Neo4j starts."""
        self._starting_until = time.monotonic() + seconds

    def call(self, work: Callable[[], T], seconds: float) -> T:
        """In an outage the work is not begun. Work that is given up on may still finish."""
        if self._silent_since is not None and not self._is_starting():
            left = self._silent_since + _SILENCE_SECONDS - time.monotonic()
            futures.wait([self._ping_now()], max(left, _GLANCE_SECONDS))
            self._raise_if_silent()
        return self.wait(in_background(work), seconds)

    def wait(self, job: Future[T], seconds: float) -> T:
        deadline = time.monotonic() + seconds
        while not futures.wait([job], _POLL_SECONDS).done:
            if time.monotonic() > deadline:
                doing = "is still starting" if self._is_starting() else "is slow"
                raise StoreUnavailableError(f"Neo4j {doing}: there was no result after {seconds:.0f} s.")
            if not self._is_starting():
                if time.monotonic() - self._pinged_at > _SECONDS_BETWEEN_PINGS:
                    self._ping_now()
                self._raise_if_silent()
        return job.result()

    def _is_starting(self) -> bool:
        return time.monotonic() < self._starting_until

    def _ping_now(self) -> Future[None]:
        """A fresh one each time: an earlier one may hang on a dead connection after the server has come back."""
        with self._lock:
            self._pinged_at = time.monotonic()
            self._silent_since = self._silent_since or self._pinged_at
            self._latest = in_background(self._ping_and_note)
            return self._latest

    def _ping_and_note(self) -> None:
        self._ping()
        with self._lock:
            self._silent_since = None

    def _raise_if_silent(self) -> None:
        with self._lock:
            since, latest = self._silent_since, self._latest
        if since is None:
            return
        if latest and latest.done() and (error := latest.exception()):
            raise error
        if time.monotonic() - since >= _SILENCE_SECONDS:
            raise StoreUnavailableError(f"Neo4j does not answer. Run `{self._status_command}`.")
