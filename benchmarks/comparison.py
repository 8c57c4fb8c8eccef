"""Loads, scores and times each system on each set, skipping what the work folder already holds."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import timings
from benchmarks.scratch import scratch_memory
from benchmarks.systems import OURS, SYSTEMS, open_system
from benchmarks.work_folder import Result, Store, WorkFolder
from memgraph_engine import Memory


class Scored(NamedTuple):
    """How a module of `sets` is run."""

    module: str
    options: Mapping[str, Any] = {}
    sampled: bool = True
    chains: bool = False
    store_of: str | None = None
    systems: Sequence[str] = SYSTEMS


SCORED = {
    "locomo": Scored("locomo"),
    "locomo_verbatim": Scored("locomo_verbatim", systems=[OURS]),
    "locomo_refusals": Scored("locomo_refusals", store_of="locomo"),
    "longmemeval": Scored("longmemeval"),
    "timeqa": Scored("timeqa"),
    "mquake": Scored("mquake", chains=True),
    "loose_hops": Scored("loose_hops", sampled=False, chains=True),
    "stories": Scored("stories", {"only": "stories"}, sampled=False),
    "stories_dev": Scored("stories", {"only": "dev"}, sampled=False),
    "stories_held_out": Scored("stories", {"only": "held-out"}, sampled=False),
    "near_misses": Scored("near_misses", sampled=False),
}
# A local Qdrant is not meant for 20,000 points, and graphiti reads turns only with an LLM.
TIMED = {"search": (OURS, "graphiti", "engram-lite"), "turns": (OURS, "mem0", "engram-lite")}
SETS = (*SCORED, *TIMED)


@dataclass(frozen=True)
class Comparison:
    data: Path
    work: WorkFolder
    systems: Sequence[str]
    every: int
    facts: int
    load_only: bool
    redo: str | None
    home: Path | None
    _loaded_now: set[Store] = field(default_factory=set, init=False)

    def run(self, sets: Sequence[str]) -> None:
        # Timings come first, while the embedder of this process remembers no text.
        for name in filter(sets.__contains__, TIMED):
            self._time(name)
        for name in filter(sets.__contains__, SCORED):
            for system in filter(self.systems.__contains__, SCORED[name].systems):
                self._score(name, system)

    def _score(self, name: str, system: str) -> None:
        how = SCORED[name]
        every = self.every if how.sampled else 1
        sample = "all" if every == 1 else f"1 in {every}"
        if not self.redo and (name, sample, system) in [result[:3] for result in self.work.results()]:
            print(f"{system}, {name}: scored already; `--redo scores` asks again.", file=sys.stderr)
            return
        store, options = how.store_of or name, dict(how.options)
        if name == "longmemeval":  # Each of its questions has a history of its own.
            store, options = f"{name}-{every}", {"every": every}
        load = partial(import_module(f"benchmarks.sets.{how.store_of or how.module}").load, data=self.data, **options)
        score = import_module(f"benchmarks.sets.{how.module}").score
        with self._loaded(system, store, load, how.chains) as memory:
            if not self.load_only:
                with _announced(f"{system}, {name}: scored"):
                    values = score(memory, self.data, **options | ({"every": every} if how.sampled else {}))
                self.work.record([Result(name, sample, system, values)])

    def _time(self, name: str) -> None:
        """Times compare only within a run, so these replace every earlier one of their set."""
        systems = [system for system in TIMED[name] if system in self.systems]
        if name == "search":
            for system in systems:
                if self._needs_loading(system, self._facts_store):
                    with self._loaded(system, self._facts_store, partial(timings.load_facts, facts=self.facts)):
                        pass
        if self.load_only or not systems:
            return
        sample = f"{self.facts:,} facts" if name == "search" else f"{timings.TURNS} turns"
        results = []
        for system in systems:
            with _announced(f"{system}, {name}: timed"):
                values = self._time_searches(system) if name == "search" else self._time_turns(system)
            results.append(Result(name, sample, system, values))
        self.work.record(results, replacing_set=name)

    def _time_searches(self, system: str) -> dict[str, float]:
        folder = self.home if self._is_at_home(system) else self.work.store(system, self._facts_store).folder
        with open_system(system, folder) as memory:
            return timings.time_searches(memory, self.facts)

    def _time_turns(self, system: str) -> dict[str, float]:
        store = self.work.store(system, "turns")
        store.empty()
        with open_system(system, store.folder) as memory:
            return timings.time_turns(memory, self.data)

    @property
    def _facts_store(self) -> str:
        return f"search-{self.facts}"

    def _is_at_home(self, system: str) -> bool:
        return system == OURS and self.home is not None

    def _needs_loading(self, system: str, name: str) -> bool:
        store = self.work.store(system, name)
        outdated = self.redo == "stores" and store not in self._loaded_now
        return not self._is_at_home(system) and (outdated or not store.is_loaded)

    @contextmanager
    def _loaded(self, system: str, name: str, load: Callable[[Memory], None], chains: bool = False) -> Iterator[Memory]:
        """A store whose loading was cut short is loaded afresh."""
        if self._is_at_home(system):
            with scratch_memory(self.home) as memory:
                yield memory
            return
        store = self.work.store(system, name)
        if needs_loading := self._needs_loading(system, name):
            store.empty()
        with open_system(system, store.folder, vectors=self.work.vectors, chains=chains) as memory:
            if needs_loading:
                with _announced(f"{system}, {name}: loaded"):
                    load(memory)
                store.mark_loaded()
                self._loaded_now.add(store)
            yield memory


@contextmanager
def _announced(done: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"{done} in {time.perf_counter() - started:.0f} s.", file=sys.stderr)
