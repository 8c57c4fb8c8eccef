"""What both benchmarks come down to: a history to tell, and questions about it."""

from datetime import UTC, datetime
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

UNANSWERABLE = "unanswerable"


class Turn(NamedTuple):
    id: str
    session: int
    at: datetime
    role: str
    speaker: str | None
    text: str


class Question(NamedTuple):
    id: str
    category: str
    text: str
    answer: str | None
    """None if the history does not hold one."""
    evidence: frozenset[str]
    asked_at: datetime | None = None
    lost_evidence: int = 0
    """How many of the file's evidence labels name no turn."""


class History(NamedTuple):
    turns: list[Turn]
    questions: list[Question]


class Fields(BaseModel):
    """An object of a benchmark's file. Answers such as a year come as numbers."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)


def read_time(value: object, pattern: str) -> datetime:
    """In the benchmark's own form, or in ISO's. Neither has time zones, so a time is UTC."""
    text = " ".join(str(value).split())
    try:
        return datetime.strptime(text, pattern).replace(tzinfo=UTC)
    except ValueError:
        pass
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        example = datetime(2023, 5, 18, 13, 56).strftime(pattern)
        raise ValueError(f"{value!r:.60} is not a time such as {example!r}") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
