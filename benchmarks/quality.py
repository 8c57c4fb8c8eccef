"""Scores the evaluation sets with default settings and no LLM: python -m benchmarks.quality DATA [SET ...]"""

import argparse
import sys
import time
from collections import Counter
from importlib import import_module
from pathlib import Path

from benchmarks.scratch import scratch_memory
from memgraph_engine import Memory

SETS = (
    "mquake",
    "loose_hops",
    "chains",
    "timeqa",
    "near_misses",
    "stories",
    "locomo",
    "locomo_verbatim",
    "locomo_refusals",
    "longmemeval",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the sets")
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"some of {', '.join(SETS)}; all by default")
    parser.add_argument("--home", type=Path, help="keep the store in this folder, in place of a temporary one")
    parser.add_argument("--no-load", action="store_true", help="ask a store that --home already holds")
    parser.add_argument("--consolidate", action="store_true", help="then consolidate every owner, and score again")
    arguments = parser.parse_args()
    if unknown := set(arguments.sets).difference(SETS):
        parser.error(f"unknown set: {', '.join(unknown)}")
    columns = ["Set", "Measure", "Score", *["Consolidated"] * arguments.consolidate]
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    with scratch_memory(arguments.home) as memory:
        for name in arguments.sets or SETS:
            module, started = import_module(f"benchmarks.sets.{name}"), time.perf_counter()
            if not arguments.no_load:
                module.load(memory, arguments.data)
                print(f"Loaded {name} in {time.perf_counter() - started:.0f} s.", file=sys.stderr)
            scores = [module.score(memory, arguments.data)]
            if arguments.consolidate:
                consolidate_every_owner(memory)
                scores.append(module.score(memory, arguments.data))
            for measure in scores[0]:
                print(f"| {name} | {measure} | {' | '.join(f'{one[measure]:.3f}' for one in scores)} |", flush=True)


def consolidate_every_owner(memory: Memory) -> None:
    changes: Counter[str] = Counter()
    for state in memory.upkeep.status()["results"]:
        if state["pending"]:
            kind, _, name = state["owner"].partition(":")
            changes.update(one["action"] for one in memory.consolidate(**{f"{kind}_id": name})["results"])
    print(f"Consolidated: {dict(changes)}.", file=sys.stderr)


if __name__ == "__main__":
    main()
