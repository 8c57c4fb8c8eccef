"""Times and memory with default settings and no LLM: python -m benchmarks.speed DATA [--facts 20000]"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import psutil

from benchmarks.floors import embedder_and_store_rates
from benchmarks.scratch import scratch_memory
from benchmarks.sets.rows import read_lines
from benchmarks.town import Town, town_and_hub
from memgraph_engine import Memory
from memgraph_engine.adapters.hosting import address

USER = "speed"
WARM_UP = 150
TIMED = 300
TURNS = 700
FLOOR_TEXTS = 5_000


def report(measure: str, value: str) -> None:
    print(f"| {measure} | {value} |", flush=True)


def seconds(work: Callable[[], Any]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def report_times(measure: str, call: Callable[[Any], Any], inputs: Iterable[Any], warm_up: int) -> None:
    times = [1000 * seconds(lambda given=given: call(given)) for given in inputs][warm_up:]
    p95 = statistics.quantiles(times, n=20)[-1]
    report(f"{measure}, median / p95", f"{statistics.median(times):.0f} / {p95:.0f} ms")


def measure_reads(memory: Memory, facts: int) -> None:
    town, calls = Town(facts // 2), town_and_hub(facts, USER)
    report("add_facts", f"{len(calls) / seconds(lambda: memory.add_facts(calls)):.0f} a second")
    memory.add_fact("me", "sister", town.ask(1).path[0][0], user_id=USER)

    def questions(hops: int) -> list[str]:
        return [town.ask(hops).question for _ in range(WARM_UP + TIMED)]

    for hops in (1, 3):
        report_times(f"search, {hops} hop(s)", lambda q: memory.search(q, user_id=USER), questions(hops), WARM_UP)
    through_hub = ["Where does my sister live?", "Which tea do I like?", "Who is my sister's boss?"] * 40
    report_times(
        f"search from a hub of {facts // 2:,} edges", lambda q: memory.search(q, user_id=USER), through_hub, 30
    )
    report_times("recall", lambda q: memory.recall(q, user_id=USER), questions(2), WARM_UP)
    report(f"Neo4j resident, {len(calls):,} facts", f"{(memory.server.status()['rss_bytes'] or 0) / 1e6:.0f} MB")


def measure_floors(memory: Memory) -> None:
    # With a full stop, they are texts that the embedder does not remember.
    texts = [f"{call['subject']} {call['predicate']} {call['object']}." for call in town_and_hub(FLOOR_TEXTS, USER)]
    embedding, writing = embedder_and_store_rates(memory, texts)
    report("The embedder alone; bare vectors into Neo4j", f"{embedding:.0f}; {writing:.0f} a second")


def measure_commands(memory: Memory) -> None:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MGE_NEO4J")}
    environment["MGE_HOME"] = memory.server.status()["home"]
    command = str(Path(sys.executable).with_name("mge"))

    def run(arguments: list[str]) -> None:
        subprocess.run([command, *arguments], env=environment, check=True, stdout=subprocess.DEVNULL)

    asking = [["recall", "Where does my sister live?", "--user-id", USER]] * 11
    report_times("mge --help", run, [["--help"]] * 11, 1)
    report_times("mge recall", run, asking, 1)
    serving = [command, "serve", "--port", "0"]
    with subprocess.Popen(serving, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and address.find(memory.settings.home) is None:
                time.sleep(0.1)
            report_times("mge recall, with mge serve running", run, asking, 1)
        finally:
            server.terminate()


def measure_writes(memory: Memory, data: Path) -> None:
    turns = read_lines(data / "locomo/turns.jsonl")
    calls = [{"messages": {"role": "user", "name": turn["speaker"], "content": turn["text"]}} for turn in turns]
    report_times(
        "add of a LoCoMo turn", lambda call: memory.add(**call, user_id=USER), calls[-WARM_UP - TIMED :], WARM_UP
    )
    batch = [{**call, "user_id": "speed-batch"} for call in calls[:TURNS]]
    report("add_many of LoCoMo turns", f"{TURNS / seconds(lambda: memory.add_many(batch)):.0f} a second")
    report("Python resident, after all of these", f"{psutil.Process().memory_info().rss / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the sets")
    parser.add_argument("--facts", type=int, default=20_000)
    parser.add_argument("--home", type=Path, help="keep the store in this folder, in place of a temporary one")
    arguments = parser.parse_args()
    print("| Measure | Result |\n|---|---|")
    with scratch_memory(arguments.home) as memory:
        memory.server.install()
        memory.stats()
        measure_reads(memory, arguments.facts)
        measure_commands(memory)
        measure_writes(memory, arguments.data)
        measure_floors(memory)


if __name__ == "__main__":
    main()
