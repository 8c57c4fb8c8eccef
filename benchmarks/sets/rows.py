"""Reading a set's files, and naming the rows that a search found."""

import json
from pathlib import Path
from typing import Any

from memgraph_engine import Memory


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def found_ids(memory: Memory, question: str, top_k: int, **arguments: Any) -> list[Any]:
    """A result counts as the one row that its metadata names."""
    return [(row["metadata"] or {})["row"] for row in memory.search(question, top_k=top_k, **arguments)["results"]]


def share_found(evidence: list[Any], found: list[Any]) -> float:
    return sum(row in found for row in evidence) / len(evidence)
