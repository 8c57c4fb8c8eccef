"""Stories: one person's messages over three years, with facts that change. All are fiction, and model-labelled."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.sets.rows import found_ids
from memgraph_engine import Memory

ASKED_ON = "2026-12-01"
OWN_STORIES = Path(__file__).parents[1] / "stories"


def stories(data: Path, only: str | None = None) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each with the name of its group, or those of `only` one group."""
    for folder in (data / "stories", *sorted(OWN_STORIES.iterdir())):
        for path in sorted(folder.glob("*.json")) if only in (None, folder.name) else ():
            yield folder.name, json.loads(path.read_text(encoding="utf-8"))


def load(memory: Memory, data: Path, only: str | None = None) -> None:
    for _, story in stories(data, only):
        for message in story["messages"]:
            memory.add(message["text"], user_id=story["story"], timestamp=message["at"], metadata={"row": message["n"]})


def passes(memory: Memory, story: dict[str, Any], check: dict[str, Any]) -> bool:
    """All that is wanted is in the top 5, and some of it above every outdated message."""
    found = found_ids(memory, check["ask"], 5, user_id=story["story"], reference_date=check.get("as_of") or ASKED_ON)
    first = next((row for row in found if row in (*check["want"], *check["not"])), None)
    return set(found) >= set(check["want"]) and first in check["want"]


def score(memory: Memory, data: Path, only: str | None = None) -> dict[str, float]:
    values = defaultdict(list)
    for group, story in stories(data, only):
        rows = memory.get_all(user_id=story["story"], include_history=True)["results"]
        kept = {(source["metadata"] or {})["row"] for row in rows for source in row["sources"]}
        values[f"{group}: junk dropped"] += [
            message["n"] not in kept for message in story["messages"] if message["junk"]
        ]
        for check in story["checks"]:
            answer = memory.chat(check["ask"], user_id=story["story"], reference_date=check.get("as_of") or ASKED_ON)
            if check["kind"] == "unknown":
                values[f"{group}: abstains on unknown"].append(answer["abstained"])
            else:
                values[f"{group}: abstains on the rest"].append(answer["abstained"])
                values[f"{group}: answerable checks"].append(passes(memory, story, check))
    return {name: fmean(found) for name, found in sorted(values.items())}
