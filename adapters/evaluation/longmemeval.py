"""LongMemEval: each object is one question, with a user's chats with an assistant."""

from typing import Any, Literal

from pydantic import Field

from memgraph_engine.adapters.evaluation.histories import UNANSWERABLE, Fields, History, Question, Turn, read_time

NAME = "LongMemEval"
KEYS = frozenset({"haystack_sessions", "question"})

_TIME = "%Y/%m/%d (%a) %H:%M"


class _Turn(Fields):
    role: Literal["user", "assistant", "system"]
    content: str
    has_answer: bool = False


class _Instance(Fields):
    question_id: str
    question_type: str
    question: str = Field(min_length=1)
    answer: str
    question_date: str
    haystack_dates: list[str]
    haystack_sessions: list[list[_Turn]]


def read(fields: Any, number: int) -> History:
    """Sessions are numbered, since the file's ids give away which hold the answer."""
    given = _Instance.model_validate(fields)
    if len(given.haystack_dates) != len(given.haystack_sessions):
        raise ValueError("haystack_dates and haystack_sessions differ in length")
    times = [read_time(date, _TIME) for date in given.haystack_dates]
    turns, evidence = [], []
    for session in sorted(range(len(times)), key=times.__getitem__):
        for index, said in enumerate(given.haystack_sessions[session]):
            if said.content:
                turns.append(Turn(f"{session}:{index}", session, times[session], said.role, None, said.content))
                evidence += [turns[-1].id] if said.has_answer else []
    # Some sessions are dated after their question.
    asked_at = max([read_time(given.question_date, _TIME), *times])
    if given.question_id.endswith("_abs"):
        return History(turns, [Question(given.question_id, UNANSWERABLE, given.question, None, frozenset(), asked_at)])
    # The older value is rightly hidden.
    wanted = frozenset(evidence[-1:] if given.question_type == "knowledge-update" else evidence)
    question = Question(given.question_id, given.question_type, given.question, given.answer, wanted, asked_at)
    return History(turns, [question])
