"""Near misses: questions from another LoCoMo conversation, with this one's names put in. It needs `locomo` loaded."""

import re
from pathlib import Path
from statistics import fmean

from benchmarks.sets import locomo
from benchmarks.sets.rows import read_lines
from memgraph_engine import Memory


def load(memory: Memory, data: Path) -> None:
    if not memory.stats(user_id=locomo.scored_questions(data)[0]["conversation"])["memories"]:
        locomo.load(memory, data)


def questions(data: Path, every: int = 1) -> list[tuple[str, str, bool]]:
    """(conversation, question, whether it belongs there)."""
    speakers: dict[str, dict[str, None]] = {}
    for turn in read_lines(data / "locomo/turns.jsonl"):
        speakers.setdefault(turn["conversation"], {})[turn["speaker"]] = None
    order = list(speakers)
    asked = []
    for question in locomo.scored_questions(data)[::every]:
        home = question["conversation"]
        away = order[(order.index(home) + 1) % len(order)]
        names = dict(zip(speakers[home], speakers[away], strict=True))
        moved = re.sub(rf"\b({'|'.join(names)})\b", lambda name, names=names: names[name[1]], question["question"])
        asked += [(home, question["question"], True), (away, moved, False)]
    return asked


def score(memory: Memory, data: Path, every: int = 1) -> dict[str, float]:
    refused = [(real, memory.chat(text, user_id=user)["abstained"]) for user, text, real in questions(data, every)]
    return {
        "moved questions refused": fmean(abstained for real, abstained in refused if not real),
        "real questions answered": fmean(not abstained for real, abstained in refused if real),
    }
