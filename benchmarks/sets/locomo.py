"""LoCoMo: long conversations between two people. The score is the share of evidence turns found."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.sets.rows import found_ids, read_lines, share_found
from memgraph_engine import Memory

CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}


def user_of(conversation: str, infer: bool = True) -> str:
    return conversation if infer else f"{conversation}-verbatim"


def calls(data: Path, infer: bool = True) -> list[dict[str, Any]]:
    return [
        {
            "messages": {"role": "user", "name": turn["speaker"], "content": turn["text"]},
            "infer": infer,
            "timestamp": turn["date"],
            "metadata": {"row": turn["id"]},
            "user_id": user_of(turn["conversation"], infer),
            "run_id": str(turn["session"]),
        }
        for turn in read_lines(data / "locomo/turns.jsonl")
    ]


def load(memory: Memory, data: Path, infer: bool = True) -> None:
    memory.add_many(calls(data, infer))


def scored_questions(data: Path) -> list[dict[str, Any]]:
    return [q for q in read_lines(data / "locomo/questions.jsonl") if q["category"] in CATEGORIES and q["evidence"]]


def score(memory: Memory, data: Path, infer: bool = True, every: int = 1) -> dict[str, float]:
    shares = defaultdict(list)
    for question in scored_questions(data)[::every]:
        for top_k in (10, 30):
            found = found_ids(memory, question["question"], top_k, user_id=user_of(question["conversation"], infer))
            shares[f"recall@{top_k}"].append(share_found(question["evidence"], found))
        shares[f"recall@10, {CATEGORIES[question['category']]}"].append(shares["recall@10"][-1])
    return {name: fmean(values) for name, values in sorted(shares.items())}
