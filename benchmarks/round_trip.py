"""Exports a store, imports it into an empty one and exports that: python -m benchmarks.round_trip HOME [HOME ...]

`benchmarks.scale` leaves stores to try it on. Each home's server is stopped afterwards.
"""

import argparse
import filecmp
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import timed_command
from benchmarks.systems import OURS, open_system


def round_trip(home: Path, scratch: Path) -> bool:
    first, second, empty = scratch / "first.jsonl", scratch / "second.jsonl", scratch / "home"
    with open_system(OURS, home) as memory:
        memory.server.start()
        exported = timed_command(home, "export", first)
    with open_system(OURS, empty) as memory:
        memory.server.start()
        imported = timed_command(empty, "import", first)
        timed_command(empty, "export", second)
    is_same = filecmp.cmp(first, second, shallow=False)
    runs = " | ".join(f"{run.seconds:.0f} s, {run.peak_megabytes:.0f} MB" for run in (exported, imported))
    size = f"{exported.report['memories']:,} | {first.stat().st_size / 1e6:.0f} MB"
    print(f"| {size} | {runs} | {'yes' if is_same else 'no'} |", flush=True)
    return is_same


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("homes", nargs="+", type=Path, metavar="HOME")
    homes = parser.parse_args().homes
    print("| Memories | File | Export | Import | The same bytes again |\n|---|---|---|---|---|")
    for home in homes:
        with tempfile.TemporaryDirectory(prefix="mge-benchmark-") as scratch:
            if not round_trip(home, Path(scratch)):
                sys.exit(1)


if __name__ == "__main__":
    main()
