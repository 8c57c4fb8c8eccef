"""Scores the evaluation sets with default settings and no LLM: python -m benchmarks.quality DATA [SET ...]"""

import argparse
import sys
import time
from importlib import import_module
from pathlib import Path

from benchmarks.scratch import scratch_memory

SETS = ("mquake", "loose_hops", "timeqa", "stories", "locomo", "locomo_verbatim", "locomo_refusals", "longmemeval")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the sets")
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"some of {', '.join(SETS)}; all by default")
    parser.add_argument("--home", type=Path, help="keep the store in this folder, in place of a temporary one")
    parser.add_argument("--no-load", action="store_true", help="ask a store that --home already holds")
    arguments = parser.parse_args()
    if unknown := set(arguments.sets).difference(SETS):
        parser.error(f"unknown set: {', '.join(unknown)}")
    print("| Set | Measure | Score |\n|---|---|---|")
    with scratch_memory(arguments.home) as memory:
        for name in arguments.sets or SETS:
            module, started = import_module(f"benchmarks.sets.{name}"), time.perf_counter()
            if not arguments.no_load:
                module.load(memory, arguments.data)
                print(f"Loaded {name} in {time.perf_counter() - started:.0f} s.", file=sys.stderr)
            for measure, value in module.score(memory, arguments.data).items():
                print(f"| {name} | {measure} | {value:.3f} |", flush=True)


if __name__ == "__main__":
    main()
