"""Processes that each hold a Memory and make the calls that they are sent, so that the run outlives any of them."""

import logging
import multiprocessing
import time
import traceback
from multiprocessing.connection import Connection
from operator import attrgetter
from typing import Any

from memgraph_engine import Memory, Settings, StoreUnavailableError

PATIENCE_SECONDS = 300

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [__name__, "spacy", "memgraph_engine.reading.local", "memgraph_engine.consolidation.running"]
)


class Killed(Exception):
    """The process died during the call, which may or may not have taken effect."""


class Unavailable(Exception):
    """The engine said to try again later."""


class Broken(Exception):
    """The call hung, or failed in a way that no fault excuses."""


class Worker:
    """`call` starts a process whenever there is none."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.clock_behind = _FORKS.Value("d", 0.0, lock=False)
        """In seconds. It outlasts the process, as a machine's wrong clock would."""
        self.is_remote = settings.neo4j_uri is not None
        self.in_call: str | None = None
        self._process: Any = None

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        if self._process is None:
            self._start()
        try:
            self._pipe.send((name, args, kwargs))
            self.in_call = name
            if not self._pipe.poll(PATIENCE_SECONDS):
                self.close()
                raise Broken(f"{name} hung for {PATIENCE_SECONDS} s")
            failure, value = self._pipe.recv()
        except (EOFError, OSError):
            was_killed = self._killed
            self.close()
            raise Killed if was_killed else Broken(f"the process died in {name}") from None
        finally:
            self.in_call = None
        if failure:
            raise failure(value)
        return value

    def kill(self) -> None:
        if process := self._process:
            self._killed = True
            process.kill()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.join()
            self._pipe.close()

    def _start(self) -> None:
        self._pipe, theirs = _FORKS.Pipe()
        process = _FORKS.Process(target=_serve, args=(theirs, self._settings, self.clock_behind), daemon=True)
        process.start()
        theirs.close()
        self._process, self._killed = process, False


def _serve(pipe: Connection, settings: Settings, clock_behind: Any) -> None:
    true_time = time.time_ns
    time.time_ns = lambda: true_time() - round(clock_behind.value * 1e9)
    time.time = lambda: time.time_ns() / 1e9
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # It reports every lost connection.
    memory = Memory(settings)
    while True:
        try:
            name, args, kwargs = pipe.recv()
        except EOFError:
            return
        try:
            pipe.send((None, attrgetter(name)(memory)(*args, **kwargs)))
        except StoreUnavailableError as error:
            pipe.send((Unavailable, f"{name}: {error}"))
        except Exception as error:
            pipe.send((Broken, f"{name}: {''.join(traceback.format_exception(error, limit=-3, chain=False))}"))
