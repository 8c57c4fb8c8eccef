"""A language model reads a host's turns in the background. What is unread is marked in Neo4j, so nothing is lost."""

import logging
import threading
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from filelock import FileLock

from memgraph_engine.adapters.hosting.wording import describe, poor_reply
from memgraph_engine.errors import ModelError, StoreUnavailableError
from memgraph_engine.observing import UNREAD

if TYPE_CHECKING:
    from memgraph_engine.adapters.hosting.engine import HostedEngine
    from memgraph_engine.toolkit import LLM

MESSAGES_PER_CALL = 20
# Fewer messages are read too, once one of them has waited for half an hour.
_SECONDS_BETWEEN_LOOKS = 300
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 60, 3600

_log = logging.getLogger(__name__)


class Whose(NamedTuple):
    """A model sees only the turns of the host that offers it."""

    user_id: str | None = None
    agent_id: str | None = None
    run_id: str | None = None


@dataclass(slots=True)
class _Job:
    llm: "LLM"
    due: float
    at_least: int = MESSAGES_PER_CALL
    waiters: list[threading.Event] = field(default_factory=list)


class Reader:
    """One thread, which starts with the first job. No method but `close` waits for it."""

    def __init__(self, engine: "HostedEngine") -> None:
        self.fault: str | None = None
        """A line for the user, from a failure until the next good reply."""
        self._engine = engine
        self._reading: _Job | None = None
        self._jobs: dict[Whose, _Job] = {}
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._pause = self._paused_until = 0.0
        self._is_closing = False

    @property
    def is_busy(self) -> bool:
        return self._reading is not None

    def look(self, llm: "LLM", whose: Whose) -> None:
        """After a turn, and at a start for what an earlier process left. The model is asked if enough waits."""
        with self._changed:
            self._queue(whose, _Job(llm, time.monotonic()))

    def finish(self, llm: "LLM", whose: Whose) -> threading.Event:
        """A conversation has ended, so whatever waits is read. The event is set after the try, or in a pause."""
        tried = threading.Event()
        with self._changed:
            self._queue(whose, _Job(llm, time.monotonic(), 1, [tried]))
            if time.monotonic() < self._paused_until:
                self._release_waiters()
        return tried

    def clear(self) -> None:
        """The user has turned the model off."""
        with self._changed:
            self._release_waiters()
            self._jobs.clear()
            self.fault = self._reading = None

    def close(self, seconds: float) -> None:
        """After reading what is left, unless the model is failing."""
        with self._changed:
            self._is_closing = True
            self._changed.notify()
        if self._thread:
            self._thread.join(seconds)

    def _queue(self, whose: Whose, job: _Job) -> None:
        """An owner who writes again keeps their place, and the latest model."""
        if queued := self._jobs.get(whose):
            job.due, job.at_least = min(job.due, queued.due), min(job.at_least, queued.at_least)
            job.waiters += queued.waiters
        self._jobs[whose] = job
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="memgraph-reader", daemon=True)
            self._thread.start()
        self._changed.notify()

    def _run(self) -> None:
        while taken := self._next():
            whose, job = taken
            again, failure = None, None
            try:
                if self._read(job.llm, whose, job.at_least) and not (self._is_closing and job.at_least == 1):
                    again = _Job(job.llm, time.monotonic() + _SECONDS_BETWEEN_LOOKS)
            except Exception as error:  # The turns stay unread, and their local reading stands.
                again, failure = _Job(job.llm, time.monotonic(), job.at_least), error
            with self._changed:
                if again and self._reading is job:
                    again.llm = self._jobs.get(whose, again).llm
                    self._queue(whose, again)
                if failure:
                    self._back_off(failure)
                self._reading = None
            for waiter in job.waiters:
                waiter.set()

    def _next(self) -> tuple[Whose, _Job] | None:
        with self._changed:
            while self._jobs or not self._is_closing:
                if not self._jobs:
                    self._changed.wait()
                    continue
                whose = min(self._jobs, key=lambda one: self._jobs[one].due)
                left = max(0 if self._is_closing else self._jobs[whose].due, self._paused_until) - time.monotonic()
                if left <= 0:
                    job = self._reading = self._jobs.pop(whose)
                    job.at_least = 1 if self._is_closing else job.at_least
                    return whose, job
                if self._is_closing:
                    break
                self._changed.wait(left)
            return None

    def _read(self, llm: "LLM", whose: Whose, at_least: int) -> int:
        engine, log = self._engine, self._engine.memory.log
        engine.drain()
        engine.inbox.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        UNREAD.value = log.count_unread()
        with FileLock(engine.inbox.folder / "read.lock"):  # Two processes would pay twice for the same turns.
            report = log.read(llm=llm, at_least=at_least, **whose._asdict())
        if failure := poor_reply(report):
            raise ModelError(failure)
        if report["calls"]:
            self.fault, self._pause, UNREAD.value = None, 0, log.count_unread()
        return report["unread"]

    def _back_off(self, error: Exception) -> None:
        is_outage = isinstance(error, StoreUnavailableError)  # That has a warning of its own, and costs no tokens.
        if not is_outage:
            self._pause = min(2 * self._pause or _FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS)
            if self.fault is None:
                self.fault = f"Reading in the background failed, and is tried again later. {describe(error)}"
                _log.warning("%s", self.fault)
        self._paused_until = time.monotonic() + (_FIRST_PAUSE_SECONDS if is_outage else self._pause)
        self._release_waiters()

    def _release_waiters(self) -> None:
        for job in self._jobs.values():
            while job.waiters:
                job.waiters.pop().set()
