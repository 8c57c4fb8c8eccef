"""Times consolidation for one large owner: python -m benchmarks.consolidation [--edges N]

The facts go in through add_facts with an embedder that hashes words, so that loading is quick.
"""

import argparse
import multiprocessing
import random
import sys
import tempfile
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.hashed_words import HashedWords
from benchmarks.town import Town, made_up_name
from memgraph_engine import Memory, Settings
from memgraph_engine.local_server import LocalServer

_DUPLICATE_SHARE = 0.01
_NEW_MEMORIES = 50
_QUIET_SEARCHES = 30
_PAUSE_SECONDS = 0.25


def calls(town: Town, user: str) -> Iterator[dict[str, Any]]:
    """One fact in a hundred is told again in other words, so that there is something to merge."""
    chance = random.Random(0)
    for call in town.calls(user):
        yield call
        if chance.random() < _DUPLICATE_SHARE:
            yield call | {"text": f"{call['subject']} actually {call['predicate']} {call['object']}"}


def timed_run(settings: Settings, user: str) -> tuple[float, int, Counter[str]]:
    """Seconds, peak resident bytes, and the changes. It has a process of its own, as a host would."""
    process, peak, done = psutil.Process(), [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.02):
            peak[0] = max(peak[0], process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    with Memory(settings, embedder=HashedWords()) as memory:
        memory.upkeep.status(user_id=user)
        started = time.perf_counter()
        report = memory.consolidate(user_id=user)
        seconds = time.perf_counter() - started
    done.set()
    return seconds, peak[0], Counter(change["action"] for change in report["results"])


def search_seconds(memory: Memory, town: Town, user: str) -> float:
    question, started = town.ask(2).question, time.perf_counter()
    if not memory.search(question, user_id=user)["results"]:
        raise SystemExit(f"No answer to {question!r}.")
    return time.perf_counter() - started


def measure(settings: Settings, edges: int) -> Iterator[tuple[str, str]]:
    town, user = Town(edges), f"benchmark-{uuid.uuid4().hex[:8]}"
    spawn = multiprocessing.get_context("spawn")
    with Memory(settings, embedder=HashedWords()) as memory, ProcessPoolExecutor(1, spawn) as other:
        started = time.perf_counter()
        memory.add_facts(calls(town, user))
        print(f"Loaded in {time.perf_counter() - started:.0f} s.", file=sys.stderr)
        yield "Edges", f"{memory.stats(user_id=user)['edges']:,}"
        quiet = [search_seconds(memory, town, user) for _ in range(2 * _QUIET_SEARCHES)][_QUIET_SEARCHES:]
        running, busy = other.submit(timed_run, settings, user), []
        while not running.done():
            busy.append(search_seconds(memory, town, user))
            time.sleep(_PAUSE_SECONDS)
        seconds, peak, changes = running.result()
        yield "Full run (target: 60 s)", f"{seconds:.1f} s"
        yield "Its peak memory, without Neo4j (target: 1 GB)", f"{peak / 2**20:.0f} MB"
        yield "Its changes", ", ".join(f"{action} {count:,}" for action, count in changes.items())
        for name, times in (("before", quiet), ("meanwhile", busy)):
            median, p95, worst = np.percentile(times, [50, 95, 100]) * 1000
            yield f"Search {name}: median, p95, worst of {len(times)}", f"{median:.0f}, {p95:.0f}, {worst:.0f} ms"
        seconds, _, changes = other.submit(timed_run, settings, user).result()
        yield "Second run", f"{seconds:.1f} s, {changes.total()} changes"
        for batch in ("first", "second"):  # The first pays for planning the queries that only later runs need.
            friends = (made_up_name(number + 1) for number in range(_NEW_MEMORIES))
            memory.add_facts(
                {"subject": "user", "predicate": f"met {batch}", "object": name, "user_id": user} for name in friends
            )
            seconds = other.submit(timed_run, settings, user).result()[0]
            yield f"Run after {_NEW_MEMORIES} new memories, {batch} time (target: 3 s)", f"{seconds:.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=100_000)
    edges = parser.parse_args().edges
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mge-benchmark-")))
        settings = Settings(home=home, neo4j_uri=None, llm_base_url=None)
        stack.callback(LocalServer(settings).stop)
        print("Vectors are hashed words, not the default model's.\n\n| Measure | Result |\n|---|---|")
        for name, value in measure(settings, edges):
            print(f"| {name} | {value} |", flush=True)


if __name__ == "__main__":
    main()
