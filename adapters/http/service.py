"""What the routes work with. The engine gets ready in the background, so that /health never waits."""

import hashlib
import logging
import threading
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from memgraph_engine.adapters.http.events import Events
from memgraph_engine.adapters.http.jobs import Jobs
from memgraph_engine.adapters.http.keys import Keys
from memgraph_engine.errors import MemoryEngineError
from memgraph_engine.observing import UNREAD
from memgraph_engine.settings import Settings
from memgraph_engine.toolkit import SCOPE_KEYS, Scope

if TYPE_CHECKING:
    from memgraph_engine import Memory

State = Literal["starting", "ok", "unavailable"]

_SECONDS_BETWEEN_PROBES = 2

_log = logging.getLogger(__name__)


class Service:
    def __init__(self, settings: Settings, memory: "Memory | None" = None, *, callback_url: str | None = None) -> None:
        """A `memory` that is given is closed with the service."""
        self.settings = settings
        self.keys = Keys(settings)
        # One folder for each database, so that a job is never stored in another than it was sent to.
        store = hashlib.sha256(f"{settings.neo4j_uri} {settings.database_name}".encode()).hexdigest()[:12]
        folder = settings.home / "http" / f"jobs-{store}"
        self.events = Events(folder)
        self._callbacks = None
        if callback_url is not None:
            from memgraph_engine.adapters.http.callbacks import Callbacks, callback_secret

            self._callbacks = Callbacks(callback_url, callback_secret(settings), self.events)
        self.jobs = Jobs(settings, folder, self.events, lambda: self.memory, self._callbacks)
        self._tended: set[tuple[str, str]] = set()
        self._memory = memory
        self._opening, self._probing = threading.Lock(), threading.Lock()
        self._state: State = "starting"
        self._probed_at = float("-inf")
        self._last_used = time.monotonic()
        self._in_use = 0
        self.other_work: list[Callable[[], bool]] = []
        """While one of these is true, the server is not idle."""

    @property
    def memory(self) -> "Memory":
        """It may wait for imports, and its calls for Neo4j: use it in `def` routes, never in `async def`."""
        with self._opening:
            if self._memory is None:
                from memgraph_engine import Memory

                self._memory = Memory(self.settings)
                self._memory.server.hold()
            return self._memory

    def start(self) -> None:
        self.jobs.start()
        if self._callbacks:
            self._callbacks.start()
        self.state()

    def tend(self, arguments: Mapping[str, Any]) -> None:
        """Consolidate the owner of this write in the background from now on."""
        owner = owner_of(arguments)
        if not self._tended.issuperset(owner.items()):
            self.memory.upkeep.start(**owner)
            self._tended.update(owner.items())

    def reset(self) -> None:
        self.events.forget({})
        self.jobs.cancel({})
        self.memory.reset()

    def close(self) -> None:
        self.jobs.close()
        if self._callbacks:
            self._callbacks.close()
        self.events.close()
        if self._memory and self._state == "ok":  # Otherwise it would wait for Neo4j, with nothing to write.
            self._memory.close()

    def state(self) -> State:
        """As last seen. Asking starts a new look if that is due, and does not wait for it."""
        if time.monotonic() - self._probed_at > _SECONDS_BETWEEN_PROBES and self._probing.acquire(blocking=False):
            threading.Thread(target=self._probe, name="mge-probe", daemon=True).start()
        return self._state

    def note_use(self, change: int) -> None:
        """Called on the event loop, as a request with a key begins (1) and ends (-1)."""
        self._in_use += change
        self._last_used = time.monotonic()

    def idle_seconds(self) -> float:
        """Getting ready counts as work, or a slow first download would never end."""
        if self._in_use or self.jobs.running or self._state == "starting" or any(busy() for busy in self.other_work):
            self._last_used = time.monotonic()
        return time.monotonic() - self._last_used

    def _probe(self) -> None:
        try:
            self.memory.server.ping()
            if self._state != "ok":
                self.memory.server.load_models()
            UNREAD.value = self.memory.log.count_unread()
            self._state = "ok"
        except Exception as error:  # The next call that needs the engine tries again, and its caller is told.
            if self._state != "unavailable":
                _log.warning("%s", error, exc_info=not isinstance(error, MemoryEngineError))
            self._state = "unavailable"
        finally:
            self._probed_at = time.monotonic()
            self._probing.release()


def scope_of(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The ids that a call names, checked. There is at least one."""
    ids = Scope.of(*map(arguments.get, SCOPE_KEYS)).as_dict()
    return {name: value for name, value in ids.items() if value is not None}


def owner_of(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The user, else the agent, else the run."""
    return dict([next(iter(scope_of(arguments).items()))])
