"""Loosely worded two- and three-hop questions over 3,000 generated facts. It needs no data files."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.town import Asked, Town
from memgraph_engine import Memory

USER = "loose-hops"
FACTS = 3_000
QUESTIONS = 150


def load(memory: Memory, data: Path) -> None:
    memory.add_facts(Town(FACTS).calls(USER))


def holds_path(rows: Sequence[Any], asked: Asked) -> bool:
    return {(c["subject"], c["predicate"], c["object"]) for row in rows for c in row["claims"]} >= set(asked.path)


def is_found(memory: Memory, asked: Asked) -> bool:
    return holds_path(memory.search(asked.question, user_id=USER, top_k=5)["results"], asked)


def score(memory: Memory, data: Path) -> dict[str, float]:
    town = Town(FACTS)
    return {f"{hops} hops": fmean(is_found(memory, town.ask(hops)) for _ in range(QUESTIONS)) for hops in (2, 3)}
