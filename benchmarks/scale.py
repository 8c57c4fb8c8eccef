"""Whether search stays quick and right in a large store: python -m benchmarks.scale [--facts 200000]"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import psutil

from benchmarks.floors import share_of_exact
from benchmarks.hashed_words import HashedWords
from benchmarks.scratch import scratch_memory
from benchmarks.sets.loose_hops import holds_path
from benchmarks.systems import OURS
from benchmarks.timings import USER
from benchmarks.town import Town, town_and_hub
from benchmarks.work_folder import Store, WorkFolder
from memgraph_engine import Memory
from memgraph_engine.models.protocols import Embedder

BASE_FACTS, SMALL_FACTS, CROWD_FACTS = 20_000, 400, 40
WARM_UP, TIMED = 900, 300
EXACT_SCANS = 30
BATCH = 20_000


def small_owner() -> dict[str, Town]:
    return {"small": Town(SMALL_FACTS)}


def crowd(owners: int) -> dict[str, Town]:
    """They all use the same names, as the large owner does too."""
    return {f"crowd-{number}": Town(CROWD_FACTS, seed=number) for number in range(owners)}


def calls_of(towns: Mapping[str, Town]) -> Iterator[dict[str, Any]]:
    return (call for user_id, town in towns.items() for call in town.calls(user_id))


@contextmanager
def opened(store: Store, embedder: Embedder | None) -> Iterator[Memory]:
    store.folder.mkdir(parents=True, exist_ok=True)
    with scratch_memory(store.folder, embedder) as memory:
        try:
            yield memory
        finally:
            memory.server.stop()


def load(store: Store, embedder: Embedder | None, calls: Callable[[], list[dict[str, Any]]]) -> None:
    if store.is_loaded:
        return
    store.empty()
    with opened(store, embedder) as memory:
        waiting = iter(calls())
        while batch := list(islice(waiting, BATCH)):
            memory.add_facts(batch)
    store.mark_loaded()


def report_searches(name: str, memory: Memory, towns: Mapping[str, Town], warm_up: int = WARM_UP) -> None:
    """Questions of one, two and three hops, to each owner in turn."""
    times, right = [], []
    for number, (user_id, town) in enumerate(islice(cycle(towns.items()), warm_up + TIMED)):
        asked, started = town.ask(1 + number % 3), time.perf_counter()
        rows = memory.search(asked.question, user_id=user_id, top_k=10)["results"]
        times.append(1000 * (time.perf_counter() - started))
        right.append(holds_path(rows, asked))
    times, share = times[warm_up:], statistics.fmean(right[warm_up:])
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"| {name} | {statistics.median(times):.0f} | {p95:.0f} | {share:.2f} |", flush=True)


def against_exact_scan(memory: Memory, towns: Mapping[str, Town]) -> str:
    ((user_id, town),) = towns.items()
    shares = share_of_exact(memory, user_id, [town.ask(1).question for _ in range(EXACT_SCANS)])
    return ", ".join(f"{share:.2f} of the best {best}" for best, share in shares.items())


def measure(alone: Store, base: Store, large: Store, facts: int, owners: int, embedder: Embedder | None) -> None:
    print("| Search | Median, ms | p95, ms | Whole path found |\n|---|---|---|---|")
    with opened(alone, embedder) as memory:
        report_searches(f"An owner of {SMALL_FACTS} facts, alone", memory, small_owner())
    with opened(base, embedder) as memory:
        report_searches(f"An owner of {BASE_FACTS:,}", memory, towns := {USER: Town(BASE_FACTS // 2)})
        at_base = f"Vector candidates at {BASE_FACTS:,}: {against_exact_scan(memory, towns)}"
    with opened(large, embedder) as memory:
        report_searches(f"An owner of {facts:,}", memory, towns := {USER: Town(facts // 2)})
        report_searches(f"The owner of {SMALL_FACTS}, beside it", memory, small_owner(), TIMED)
        report_searches(f"{owners:,} owners of {CROWD_FACTS}, beside it", memory, crowd(owners), TIMED)
        python, neo4j = psutil.Process().memory_info().rss, memory.server.status()["rss_bytes"] or 0
        print(
            f"\nResident after these: Python {python / 1e6:.0f} MB, Neo4j {neo4j / 1e6:.0f} MB\n{at_base}", flush=True
        )
        print(f"Vector candidates of the small owner: {against_exact_scan(memory, small_owner())}", flush=True)
        print(f"Vector candidates at {facts:,}: {against_exact_scan(memory, towns)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--facts", type=int, default=200_000)
    parser.add_argument("--owners", type=int, default=1_000)
    parser.add_argument("--work", type=Path, default=Path("build/benchmarks"), help="keeps the loaded stores")
    parser.add_argument("--load-only", action="store_true")
    parser.add_argument(
        "--cheap-embedder", action="store_true", help="hash the vectors, which loads four times as fast"
    )
    given = parser.parse_args()
    embedder, suffix = (HashedWords(), "-hashed") if given.cheap_embedder else (None, "")
    names = ("small", f"search-{BASE_FACTS}", f"scale-{given.facts}-{given.owners}")
    alone, base, large = (WorkFolder(given.work).store(OURS, name + suffix) for name in names)
    load(alone, embedder, lambda: [*calls_of(small_owner())])
    load(base, embedder, lambda: town_and_hub(BASE_FACTS, USER))
    load(large, embedder, lambda: [*calls_of(small_owner() | crowd(given.owners)), *town_and_hub(given.facts, USER)])
    if not given.load_only:
        measure(alone, base, large, given.facts, given.owners, embedder)


if __name__ == "__main__":
    main()
