"""LoCoMo: each object is a long conversation between two people, with many questions."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import Field, TypeAdapter

from memgraph_engine.adapters.evaluation.histories import UNANSWERABLE, Fields, History, Question, Turn, read_time

NAME = "LoCoMo"
KEYS = frozenset({"conversation", "qa"})

# The file has only the numbers. The fifth kind asks of one speaker what was said of the other, or of nobody.
_CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop", 5: UNANSWERABLE}
_TIME = "%I:%M %p on %d %B, %Y"
_SESSION = re.compile(r"session_(\d{1,9})")
# Some labels hold several ids, a stray colon or a leading zero.
_TURN_ID = re.compile(r"D:?(\d{1,9}):(\d{1,9})")


class _Turn(Fields):
    speaker: str
    dia_id: str
    text: str
    blip_caption: str | None = None


class _Question(Fields):
    question: str = Field(min_length=1)
    category: int = Field(ge=1, le=5)
    answer: str | None = None
    evidence: list[str] | None = None


class _Sample(Fields):
    sample_id: str | None = None
    conversation: dict[str, Any]
    qa: list[_Question]


_SESSIONS = TypeAdapter(dict[str, list[_Turn]])


def read(fields: Any, number: int) -> History:
    sample = _Sample.model_validate(fields)
    turns = sorted(_turns(sample.conversation), key=lambda turn: turn.session)
    if not turns:
        raise ValueError("its conversation has no session_1, session_2... with turns")
    known, name = {turn.id for turn in turns}, sample.sample_id or number
    return History(turns, [_question(f"{name}-q{index}", asked, known) for index, asked in enumerate(sample.qa)])


def _turns(conversation: dict[str, Any]) -> Iterator[Turn]:
    sessions = _SESSIONS.validate_python({key: value for key, value in conversation.items() if _SESSION.fullmatch(key)})
    for key, turns in sessions.items():
        if turns and f"{key}_date_time" not in conversation:
            raise ValueError(f"{key}_date_time is missing")
        for turn in turns:
            at = read_time(conversation[f"{key}_date_time"], _TIME)
            text = f"{turn.text} [shares a photo: {turn.blip_caption}]".strip() if turn.blip_caption else turn.text
            if text:
                yield Turn(_ids(turn.dia_id)[0], int(key.removeprefix("session_")), at, "user", turn.speaker, text)


def _question(name: str, asked: _Question, known: set[str]) -> Question:
    category = _CATEGORIES[asked.category]
    if category == UNANSWERABLE:
        return Question(name, category, asked.question, None, frozenset())
    if asked.answer is None:
        raise ValueError(f"the question {asked.question!r:.60} has no answer")
    named = frozenset(one for label in asked.evidence or () for one in _ids(label))
    return Question(name, category, asked.question, asked.answer, named & known, lost_evidence=len(named - known))


def _ids(label: str) -> list[str]:
    return [f"D{int(session)}:{int(turn)}" for session, turn in _TURN_ID.findall(label)] or [label]
