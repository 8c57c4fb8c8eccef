"""TimeQA: facts with intervals, and questions whose text says when."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.sets.rows import found_ids, read_lines
from memgraph_engine import Memory

USER = "timeqa"


def load(memory: Memory, data: Path) -> None:
    memory.add_facts(
        {
            "subject": fact["subject"],
            "predicate": fact["relation"],
            "object": fact["object"],
            "valid_from": fact["valid_from"],
            "valid_to": _just_after(fact["valid_to"]),
            "metadata": {"row": fact["id"]},
            "user_id": USER,
        }
        for fact in read_lines(data / "timeqa/facts.jsonl")
    )


def score(memory: Memory, data: Path, every: int = 1) -> dict[str, float]:
    facts = read_lines(data / "timeqa/facts.jsonl")
    right = defaultdict(list)
    for question in read_lines(data / "timeqa/questions.jsonl")[::every]:
        abstained = memory.chat(question["question"], user_id=USER)["abstained"]
        right["abstains when nothing held" if question["abstain"] else "abstains on the rest"].append(abstained)
        if not question["abstain"]:
            found = set(found_ids(memory, question["question"], 5, user_id=USER))
            passed = found >= set(question["evidence"]) and not found & _outside(facts, question)
            right["span questions" if question["kind"] == "span" else "dated questions"].append(passed)
    return {name: fmean(values) for name, values in right.items()}


def _just_after(period: str) -> str:
    """The set's ends are inclusive, and ours are not."""
    year, _, month = period.partition("-")
    return f"{int(year) + 1:04}" if month in ("", "12") else f"{year}-{int(month) + 1:02}"


def _outside(facts: list[dict[str, Any]], question: dict[str, Any]) -> set[str]:
    def month(period: str) -> str:
        return f"{period}-01"[:7]

    first, last = question["window"]
    return {
        fact["id"]
        for fact in facts
        if (fact["subject"], fact["relation"]) == (question["subject"], question["relation"])
        and (
            (first and month(_just_after(fact["valid_to"])) <= month(first))
            or (last and month(fact["valid_from"]) >= month(_just_after(last)))
        )
    }
