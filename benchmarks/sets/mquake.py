"""MQuAKE: chains of facts, asked before and after counterfactual edits."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.sets.rows import found_ids, read_lines
from memgraph_engine import Memory

USER = "mquake"
STEP_TIMES = ("2020-01-01", "2022-01-01")
ASKED_AT = {"before": "2021-01-01", "after": "2023-01-01"}


def load(memory: Memory, data: Path) -> None:
    memory.add_facts(
        {
            "subject": fact["subject"],
            "predicate": fact["relation"],
            "object": fact["object"],
            "text": fact["text"],
            "exclusive": True,
            "valid_from": STEP_TIMES[fact["step"]],
            "metadata": {"row": fact["id"]},
            "user_id": USER,
        }
        for fact in sorted(read_lines(data / "mquake/facts.jsonl"), key=lambda fact: fact["step"])
    )


def score(memory: Memory, data: Path, every: int = 1) -> dict[str, float]:
    right = defaultdict(list)
    for question in read_lines(data / "mquake/questions.jsonl")[::every]:
        for when, other in (("before", "after"), ("after", "before")):
            path = set(question[f"path_{when}"])
            stale = set(question[f"path_{other}"]) - path
            for wording in question["questions"]:
                found = set(found_ids(memory, wording, 10, user_id=USER, reference_date=ASKED_AT[when]))
                right[f"{question['hops']} hops, {when} the edits"].append(path <= found and not stale & found)
    return {name: fmean(values) for name, values in right.items()}
