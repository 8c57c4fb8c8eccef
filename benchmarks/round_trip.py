"""Exports a store, imports it into an empty one and exports that: python -m benchmarks.round_trip [FACTS ...]

Each store has one owner, with half of the facts on one hub. Its vectors are hashed words, so that filling it is quick.
"""

import argparse
import filecmp
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import timed_command
from benchmarks.hashed_words import HashedWords
from benchmarks.systems import OURS, open_system
from benchmarks.town import town_and_hub
from memgraph_engine import Memory
from memgraph_engine.models.model_files import ENGLISH_MODEL

MOST_MEGABYTES = 700


def round_trip(facts: int, scratch: Path) -> bool:
    first, second = scratch / "first.jsonl", scratch / "second.jsonl"
    full, empty = scratch / "full", scratch / "empty"
    with open_system(OURS, full) as memory:
        # Under another name, the import would make every vector anew.
        with Memory({"home": full, "neo4j_uri": None}, embedder=HashedWords(ENGLISH_MODEL)) as filling:
            filling.add_facts(town_and_hub(facts, "owner"))
        exported = timed_command(full, "export", first)
    with open_system(OURS, empty) as memory:
        memory.server.start()
        imported = timed_command(empty, "import", first)
        timed_command(empty, "export", second)
    is_same = filecmp.cmp(first, second, shallow=False)
    runs = " | ".join(f"{run.seconds:.0f} s, {run.peak_megabytes:.0f} MB" for run in (exported, imported))
    size = f"{exported.report['memories']:,} | {first.stat().st_size / 1e6:.0f} MB"
    print(f"| {size} | {runs} | {'yes' if is_same else 'no'} |", flush=True)
    return is_same and max(exported.peak_megabytes, imported.peak_megabytes) < MOST_MEGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[20_000, 200_000], metavar="FACTS")
    sizes = parser.parse_args().sizes
    print("| Memories | File | Export | Import | The same bytes again |\n|---|---|---|---|---|")
    for facts in sizes:
        with tempfile.TemporaryDirectory(prefix="mge-benchmark-") as scratch:
            if not round_trip(facts, Path(scratch)):
                sys.exit(1)


if __name__ == "__main__":
    main()
