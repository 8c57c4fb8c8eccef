"""Fits the weights in memgraph_engine/recall/support.py: python -m benchmarks.fitting.abstention DATA --home HOME

HOME must hold the training stories, as `benchmarks.fitting.overtaking` leaves them, and near_misses, locomo and timeqa,
as `benchmarks.quality` does. It takes only a third of LoCoMo's questions, and no story that is scored.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.fitting.training_stories import training_stories
from benchmarks.scratch import scratch_memory
from benchmarks.sets import locomo_refusals, near_misses, stories, timeqa
from benchmarks.sets.rows import read_lines
from memgraph_engine.recall.signs import Signs, signs_of
from memgraph_engine.recall.support import JUDGED

GROUP_WEIGHTS = {"stories": 4.0, "crossed stories": 0.5, "near misses": 1.5, "locomo": 2.0, "timeqa": 1.0}
# Refusing what is known annoys more than answering with a memory that lies near.
ANSWERABLE_WEIGHT = 2.2
AGAINST = {"never_said", "subject_missing", "no_subject_found", "role_missing", "someone_else", "wrong_time"}
AGAINST |= {"contrast", "skipped_steps", "wrong_kind", "other_predicate"}
EITHER_WAY = {"names_a_subject", "memory_size", "named_cosine", "sized_cosine", "sized_meant", "word_count"}


class Example(NamedTuple):
    group: str
    question: str
    answerable: bool
    arguments: dict[str, Any]


def examples(data: Path) -> Iterator[Example]:
    told = training_stories()
    for story, stranger in zip(told, told[1:] + told[:1], strict=True):
        for check in (check for n, check in enumerate(story["checks"]) if check["kind"] == "unknown" or n % 3 == 0):
            asked = {"user_id": story["story"], "reference_date": check.get("as_of") or stories.ASKED_ON}
            yield Example("stories", check["ask"], check["kind"] != "unknown", asked)
            if check["kind"] == "plain":
                yield Example("crossed stories", check["ask"], False, asked | {"user_id": stranger["story"]})
    yield from (Example("near misses", text, known, {"user_id": user}) for user, text, known in near_misses.questions())
    for index, (user, question, real) in enumerate(locomo_refusals.questions(data)):
        if index // 2 % 3 == 0:
            yield Example("locomo", question, real, {"user_id": user})
    for index, row in enumerate(read_lines(data / "timeqa/questions.jsonl")):
        if row["abstain"] or index % 6 == 0:
            yield Example("timeqa", row["question"], not row["abstain"], {"user_id": timeqa.USER})


def fit(signs: np.ndarray, absent: np.ndarray, labels: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Logistic regression on each question's best memory. A sign may not count the opposite way to its meaning."""
    direction = np.array([0 if name in EITHER_WAY else -1 if name in AGAINST else 1 for name in Signs._fields] + [0])
    weights, momentum, scale = np.zeros((3, len(direction)))
    for _ in range(2500):
        odds = signs @ weights + absent
        attention = np.exp(3 * (odds - odds.max(axis=1, keepdims=True)))
        best = (attention[:, :, None] * signs).sum(axis=1) / attention.sum(axis=1, keepdims=True)
        gradient = (shares * (1 / (1 + np.exp(-odds.max(axis=1))) - labels)) @ best + 1.5e-4 * np.append(
            weights[:-1], 0
        )
        momentum, scale = 0.9 * momentum + 0.1 * gradient, 0.99 * scale + 0.01 * gradient**2
        weights = weights - 0.04 * momentum / (np.sqrt(scale) + 1e-6)
        weights[weights * direction < 0] = 0
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--home", type=Path, required=True)
    arguments = parser.parse_args()
    asked = list(examples(arguments.data))
    signs, absent = np.ones((len(asked), JUDGED, len(Signs._fields) + 1)), np.full((len(asked), JUDGED), -50.0)
    with scratch_memory(arguments.home) as memory:
        for index, example in enumerate(asked):
            if findings := memory._find(example.question, example.arguments)[:JUDGED]:
                signs[index, : len(findings), :-1], absent[index, : len(findings)] = signs_of(findings), 0
    labels, groups = np.array([e.answerable for e in asked]), np.array([e.group for e in asked])
    alike = np.array([((groups == e.group) & (labels == e.answerable)).sum() for e in asked])
    shares = np.array([GROUP_WEIGHTS[e.group] * (ANSWERABLE_WEIGHT if e.answerable else 1) for e in asked]) / alike
    weights = fit(signs, absent, labels, shares / shares.sum())
    print(f"WEIGHTS = {Signs(*weights[:-1].round(2).tolist())}\nBIAS = {weights[-1]:.2f}")
    refused = (signs @ weights + absent).max(axis=1) < 0
    for group, answerable in sorted({(e.group, e.answerable) for e in asked}):
        share = refused[(groups == group) & (labels == answerable)].mean()
        print(f"# {group}, {'answerable' if answerable else 'unanswerable'}: {share:.2f} refused")


if __name__ == "__main__":
    main()
