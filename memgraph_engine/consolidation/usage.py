"""Counting what `recall` serves. A read only notes it in memory, and a timer writes the counts in one batch."""

import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from memgraph_engine.errors import MemoryEngineError
from memgraph_engine.rules.collections import MEMORY, collection_of
from memgraph_engine.rules.instants import clock
from memgraph_engine.store.database import Database
from memgraph_engine.store.facts import Fact

_FLUSH_SECONDS = 5
_LINKED_PER_RECALL = 3

_log = logging.getLogger(__name__)


class Usage:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock, self._flushing = threading.Lock(), threading.Lock()
        # By owner: a memory's id alone, or the ids of two that were served together.
        self._counts: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        self._timer: threading.Timer | None = None
        self.recalls = 0

    def note(self, served: Sequence[Fact]) -> None:
        """The facts of one recall, best first."""
        facts = [fact for fact in served if collection_of(fact.owner) == MEMORY]
        with self._lock:
            self.recalls += 1
            for fact in facts:
                self._counts[fact.owner][(fact.id,)] += 1
            for one, other in combinations(facts[:_LINKED_PER_RECALL], 2):
                if one.owner == other.owner and one.id != other.id:
                    self._counts[one.owner][tuple(sorted((one.id, other.id)))] += 1
            if facts and self._timer is None:
                self._timer = threading.Timer(_FLUSH_SECONDS, self.flush)
                self._timer.daemon = True
                self._timer.start()

    def flush(self) -> None:
        """Counts that cannot be written are logged as lost: they are not worth an error, or starting a server."""
        with self._flushing:
            with self._lock:
                pending, self._counts = self._counts, defaultdict(Counter)
                if self._timer:
                    self._timer.cancel()
                self._timer = None
            try:
                if pending and self._database.is_up():
                    for owner, counts in pending.items():
                        self._write(owner, counts)
            except MemoryEngineError as error:
                _log.info("Some uses of memories were not counted: %s", error)

    def _write(self, owner: str, counts: Counter[tuple[str, ...]]) -> None:
        at = clock()
        uses = [{"id": ids[0], "times": n, "at": at} for ids, n in counts.items() if len(ids) == 1]
        pairs = [{"one": ids[0], "other": ids[1], "times": n, "at": at} for ids, n in counts.items() if len(ids) == 2]
        self._database.write(lambda tx: tx.run("count_uses", owner=owner, uses=uses, pairs=pairs))
