"""Consolidating by itself, on one thread of a long-lived host."""

import logging
import threading
import time
from collections.abc import Mapping
from typing import Any

from memgraph_engine.consolidation import progress
from memgraph_engine.consolidation.usage import Usage
from memgraph_engine.engine import Engine
from memgraph_engine.errors import MemoryEngineError
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.transaction import Transaction

_LONGEST_POLL_SECONDS = 10
_LONGEST_BACKOFF_SECONDS = 900

_log = logging.getLogger(__name__)


class Scheduler:
    """It reads the store to see what is new, so writes of other processes count too."""

    def __init__(self, engine: Engine, usage: Usage) -> None:
        self._engine, self._usage = engine, usage
        self._lock = threading.Lock()
        self._scopes: frozenset[Scope | None] = frozenset()
        self._thread: threading.Thread | None = None
        self._closing = threading.Event()
        # By owner: a mark that changes with any write or recall, and since when it has not.
        self._quiet: dict[str, tuple[object, float]] = {}

    def watch(self, scope: Scope | None) -> None:
        with self._lock:
            self._scopes |= {scope}
            if self._thread is None:
                self._closing.clear()
                self._thread = threading.Thread(target=self._loop, name="mge-upkeep", daemon=True)
                self._thread.start()

    def stop(self) -> None:
        """A run in progress ends with its current step."""
        with self._lock:
            if self._thread:
                self._closing.set()
                self._thread.join()
            self._thread, self._scopes = None, frozenset()

    def tick(self, scopes: frozenset[Scope | None]) -> None:
        """Consolidate each owner whose turn has come."""
        # A search never pays for what only a run needs.
        from memgraph_engine.consolidation.running import consolidate_if_free

        def read(tx: Transaction) -> tuple[bool, list[dict[str, Any]]]:
            return progress.states(tx, sorted({owner for scope in scopes for owner in progress.owners_in(tx, scope)}))

        paused, states = self._engine.database.read(read)
        for state in states:
            if self._is_due(state) and not (paused or state["paused"] or self._closing.is_set()):
                consolidate_if_free(self._engine, state["owner"], self._closing.is_set)

    def _is_due(self, state: Mapping[str, Any]) -> bool:
        settings, owner, mark = self._engine.settings, state["owner"], (state["revision"], self._usage.recalls)
        if owner not in self._quiet or self._quiet[owner][0] != mark:
            self._quiet[owner] = mark, time.monotonic()
        idle = time.monotonic() - self._quiet[owner][1] >= settings.consolidate_idle_seconds
        enough = progress.new_memories(state) >= settings.consolidate_after_memories
        return enough or (idle and progress.is_pending(state))

    def _loop(self) -> None:
        wait = usual = min(self._engine.settings.consolidate_idle_seconds / 2, _LONGEST_POLL_SECONDS)
        while not self._closing.wait(wait):
            try:
                if self._engine.database.is_up():
                    self.tick(self._scopes)
                wait = usual
            except Exception as error:  # The host must go on, and so must this thread.
                unexpected = not isinstance(error, MemoryEngineError)
                _log.warning("Consolidation failed, and will be tried again: %s", error, exc_info=unexpected)
                wait = min(4 * wait, _LONGEST_BACKOFF_SECONDS)
