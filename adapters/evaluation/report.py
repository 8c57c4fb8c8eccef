"""What `mge eval --json` prints."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import TypedDict

from memgraph_engine.adapters.evaluation.histories import UNANSWERABLE


class Outcome(TypedDict):
    id: str
    category: str
    question: str
    expected: str | None
    answer: str
    abstained: bool
    recall_at_10: float | None
    recall_at_30: float | None
    """None for a question with no evidence."""
    correct: bool | None
    """None if it was not judged."""


class Summary(TypedDict):
    questions: int
    with_evidence: int
    judged: int
    recall_at_10: float | None
    recall_at_30: float | None
    abstained: float | None
    accuracy: float | None


class Report(TypedDict):
    benchmark: str
    categories: dict[str, Summary]
    answerable: Summary
    results: list[Outcome]
    warnings: list[str]


def report_of(benchmark: str, outcomes: list[Outcome], warnings: list[str]) -> Report:
    names = sorted({one["category"] for one in outcomes}, key=lambda name: (name == UNANSWERABLE, name))
    return Report(
        benchmark=benchmark,
        categories={name: _summary([one for one in outcomes if one["category"] == name]) for name in names},
        answerable=_summary([one for one in outcomes if one["category"] != UNANSWERABLE]),
        results=outcomes,
        warnings=warnings,
    )


def _summary(outcomes: Sequence[Outcome]) -> Summary:
    return Summary(
        questions=len(outcomes),
        with_evidence=sum(one["recall_at_10"] is not None for one in outcomes),
        judged=sum(one["correct"] is not None for one in outcomes),
        recall_at_10=_mean(one["recall_at_10"] for one in outcomes),
        recall_at_30=_mean(one["recall_at_30"] for one in outcomes),
        abstained=_mean(one["abstained"] for one in outcomes),
        accuracy=_mean(one["correct"] for one in outcomes),
    )


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
