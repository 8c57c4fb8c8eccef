"""Memories of a few sentences, and questions that they do and do not answer. It needs no data files."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from memgraph_engine import Memory

MEMORIES = tomllib.loads((Path(__file__).parents[1] / "near_misses.toml").read_text(encoding="utf-8"))["memory"]


def load(memory: Memory, data: Path) -> None:
    memory.add_many(
        {"messages": text, "user_id": f"near-{n}"} for n, one in enumerate(MEMORIES) for text in one["told"]
    )


def questions() -> Iterator[tuple[str, str, bool]]:
    """(user, question, whether the memory answers it)."""
    for number, one in enumerate(MEMORIES):
        for kind in ("known", "unknown"):
            yield from ((f"near-{number}", question, kind == "known") for question in one[kind])


def score(memory: Memory, data: Path) -> dict[str, float]:
    refused = [(known, memory.chat(question, user_id=user)["abstained"]) for user, question, known in questions()]
    return {
        "abstains on unknown": fmean(abstained for known, abstained in refused if not known),
        "abstains on the rest": fmean(abstained for known, abstained in refused if known),
    }
