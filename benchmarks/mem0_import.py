"""How fast `mge import-mem0` is, and how much memory it takes.

python -m benchmarks.mem0_import --rows 100000
"""

import argparse
import json
import random
import sys
import tempfile
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from benchmarks.commands import timed_command
from benchmarks.scratch import scratch_memory

LEAST_ROWS_A_SECOND = 100
MOST_MEGABYTES = 700

_SYLLABLES = ("ba", "den", "ko", "lin", "ma", "nor", "pe", "ri", "sal", "to", "va", "zu")
_THINGS = ("chess", "lentil stew", "sailing", "jazz", "pottery", "trail running", "green tea", "old maps", "sourdough")
# Most memories accumulate, and some end an earlier one.
_SENTENCES = {
    "Lives in {place}": 1,
    "Works at {place} Labs": 1,
    "Likes {thing} from {place}": 8,
    "User's friend {name} lives in {place}": 8,
    "{name} is a colleague who enjoys {thing}": 8,
    "Visited {place} with {name} and tried {thing} there": 10,
    "User is planning to give {name} a book about {thing} before the trip to {place}": 7,
    "Prefers to discuss {thing} with {name} in the morning": 7,
}


def made_up_rows(count: int, users: int) -> Iterator[dict[str, Any]]:
    """In no order of time, as mem0 lists them."""
    chance, run = random.Random(0), uuid.uuid4().hex[:8]

    def name() -> str:
        return "".join(chance.choices(_SYLLABLES, k=3)).title()

    for _ in range(count):
        (sentence,) = chance.choices(list(_SENTENCES), list(_SENTENCES.values()))
        created = (datetime(2023, 1, 1, tzinfo=UTC) + timedelta(days=700 * chance.random())).isoformat()
        yield {
            "id": str(uuid.uuid4()),
            "memory": sentence.format(place=name(), name=name(), thing=chance.choice(_THINGS)),
            "user_id": f"{run}-{chance.randrange(users)}",
            "metadata": {"priority": chance.randrange(5)},
            "created_at": created,
            "updated_at": created,
        }


def measure(rows: int, users: int, home: Path, export: Path) -> bool:
    with export.open("w", encoding="utf-8") as file:
        json.dump({"results": list(made_up_rows(rows, users))}, file)
    report, seconds, peak = timed_command(home, "import-mem0", export)
    again, seconds_again, _ = timed_command(home, "import-mem0", export)
    if (report["imported"], again["unchanged"]) != (rows, rows):
        sys.exit(f"Of {rows:,} rows, {report['imported']:,} were imported and {again['unchanged']:,} found again.")
    print(f"{rows:,} rows of {users:,} users in {seconds:.1f} s, {report['superseded']:,} superseded")
    print(f"rows a second  {rows / seconds:7.0f}  (target: {LEAST_ROWS_A_SECOND} or more)")
    print(f"peak MB        {peak:7.0f}  (target: under {MOST_MEGABYTES})")
    print(f"second run, s  {seconds_again:7.1f}")
    return rows / seconds >= LEAST_ROWS_A_SECOND and peak < MOST_MEGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure `mge import-mem0` on made-up rows.")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--users", type=int, default=50)
    parser.add_argument("--home", type=Path, help="an MGE_HOME to leave the rows in; default: a temporary one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, scratch_memory(options.home) as memory:
        memory.server.install()
        home = Path(memory.server.start()["home"])
        met = measure(options.rows, options.users, home, Path(scratch, "export.json"))
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
