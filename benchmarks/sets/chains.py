"""Loosely worded two- and three-hop questions over families and a company, where relations repeat. Model-written."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.sets.rows import found_ids
from memgraph_engine import Memory

FOLDER = Path(__file__).parents[1] / "chains"


def graphs() -> Iterator[tuple[str, dict[str, Any]]]:
    return ((path.stem, json.loads(path.read_text(encoding="utf-8"))) for path in sorted(FOLDER.glob("*.json")))


def load(memory: Memory, data: Path) -> None:
    memory.add_facts(
        {"subject": s, "predicate": p, "object": o, "exclusive": False, "metadata": {"row": row}, "user_id": name}
        for name, graph in graphs()
        for row, (s, p, o) in enumerate(graph["facts"])
    )


def score(memory: Memory, data: Path) -> dict[str, float]:
    """Right when the whole path is in the top 5."""
    right = defaultdict(list)
    for name, graph in graphs():
        for question in graph["questions"]:
            found = found_ids(memory, question["ask"], 5, user_id=name)
            right[f"{name}, {len(question['path'])} hops"].append(set(question["path"]) <= set(found))
    return {name: fmean(values) for name, values in sorted(right.items())}
