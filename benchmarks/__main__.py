"""Compares the engine with its peers, with no LLM, and writes a table and a plot: python -m benchmarks DATA"""

import argparse
from pathlib import Path

from benchmarks.comparison import SETS, Comparison
from benchmarks.plot import plot
from benchmarks.systems import SYSTEMS
from benchmarks.table import table
from benchmarks.work_folder import WorkFolder
from memgraph_engine import MemoryEngineError


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, metavar="DATA", help="the folder that holds the sets")
    add("--sets", nargs="+", choices=SETS, default=SETS, metavar="SET", help=f"some of {', '.join(SETS)}")
    add("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS, metavar="NAME", help=f"some of {', '.join(SYSTEMS)}")
    add("--every", type=positive, default=1, metavar="N", help="ask every Nth question of the public sets")
    add("--facts", type=positive, default=20_000, metavar="N", help="the size of the store in which search is timed")
    add("--work", type=Path, default=Path("build/benchmarks"), help="keeps stores and results (default: %(default)s)")
    add("--out", type=Path, help="gets comparison.md and comparison.svg (default: the work folder)")
    add("--redo", choices=("scores", "stores"), help="ask again, or load and ask again, what the work folder holds")
    add("--home", type=Path, help="ask the engine in a store that benchmarks.quality or benchmarks.speed has loaded")
    step = parser.add_mutually_exclusive_group()
    step.add_argument("--load-only", action="store_true", help="load the stores, and measure nothing")
    step.add_argument("--draw-only", action="store_true", help="only write the table and the plot")
    return parser


def main() -> None:
    parser = build_parser()
    given = parser.parse_args()
    for folder in filter(None, (given.data, given.home)):
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    if given.facts < 100:
        parser.error("--facts must be 100 or more")
    work = WorkFolder(given.work)
    options = (given.systems, given.every, given.facts, given.load_only, given.redo, given.home)
    try:
        Comparison(given.data, work, *options).run([] if given.draw_only else given.sets)
    except (MemoryEngineError, OSError) as error:
        parser.exit(1, f"error: {error}\n")
    if given.load_only:
        return
    if not (results := work.results()):
        parser.exit(1, f"error: {work.path} holds no results.\n")
    out = given.out or work.path
    out.mkdir(parents=True, exist_ok=True)
    (out / "comparison.md").write_text(table(results), encoding="utf-8")
    (out / "comparison.svg").write_text(plot(results), encoding="utf-8")
    print(table(results), end="")


if __name__ == "__main__":
    main()
