"""Tells each history to a throw-away user, asks its questions, and erases the user."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from memgraph_engine.adapters.evaluation.benchmark_file import BenchmarkFile
from memgraph_engine.adapters.evaluation.histories import Question, Turn
from memgraph_engine.adapters.evaluation.judging import is_correct
from memgraph_engine.adapters.evaluation.report import Outcome, Report, report_of
from memgraph_engine.errors import MemoryEngineError, ModelError

if TYPE_CHECKING:
    from memgraph_engine import Memory
    from memgraph_engine.results import Answer

_MOST_FAILURES_IN_A_ROW = 3


class Evaluation:
    def __init__(self, memory: "Memory", warn: Callable[[str], None]) -> None:
        """`warn` is for what must be said even though the run fails."""
        self._memory, self._warn = memory, warn
        self._warnings: Counter[str] = Counter()
        self._failures_in_a_row = 0

    def run(self, file: BenchmarkFile, advance: Callable[[int], None]) -> Report:
        outcomes = []
        for history in file:
            with self._throw_away_user() as user_id:
                for written in self._memory.add_many(_call(turn, user_id) for turn in history.turns):
                    self._warnings.update(written.get("warnings", ()))
                for question in history.questions:
                    outcomes.append(self._ask(question, user_id))
                    advance(len(outcomes))
        warnings = [text if count == 1 else f"{text} ({count:,} times)" for text, count in self._warnings.items()]
        return report_of(file.benchmark, outcomes, warnings)

    @contextmanager
    def _throw_away_user(self) -> Iterator[str]:
        user_id = f"eval-{os.urandom(8).hex()}"
        self._memory.stats(user_id=user_id)  # If Neo4j cannot be reached, there is nothing to erase either.
        try:
            yield user_id
        finally:
            try:
                self._memory.delete_all(user_id=user_id)
            except (MemoryEngineError, KeyboardInterrupt):
                self._warn(f"Some of the run's memories are left. Run `mge delete-all --user-id {user_id}`.")
                raise

    def _ask(self, question: Question, user_id: str) -> Outcome:
        asked: dict[str, Any] = {"user_id": user_id, "reference_date": question.asked_at}
        answer = self._memory.chat(question.text, **asked)
        if question.lost_evidence:
            self._warnings["An evidence label names no turn, and is left out."] += question.lost_evidence
        return Outcome(
            id=question.id,
            category=question.category,
            question=question.text,
            expected=question.answer,
            answer=answer["answer"],
            abstained=answer["abstained"],
            recall_at_10=self._recall(question, 10, asked),
            recall_at_30=self._recall(question, 30, asked),
            correct=self._verdict(question, answer),
        )

    def _recall(self, question: Question, top_k: int, asked: dict[str, Any]) -> float | None:
        """A result counts as the one turn that its metadata names, however many said the same."""
        if not question.evidence:
            return None
        rows = self._memory.search(question.text, top_k=top_k, **asked)["results"]
        found = {(row["metadata"] or {}).get("turn") for row in rows}
        return len(question.evidence & found) / len(question.evidence)

    def _verdict(self, question: Question, answer: "Answer") -> bool | None:
        """One failure of the model costs one verdict, and not the run."""
        if self._memory.llm is None:
            return None
        if answer["abstained"]:
            return question.answer is None
        try:
            if failures := answer.get("warnings"):
                raise ModelError(failures[0])
            correct = is_correct(self._memory.llm, question, answer["answer"])
        except ModelError as error:
            self._failures_in_a_row += 1
            if self._failures_in_a_row == _MOST_FAILURES_IN_A_ROW:
                raise ModelError(f"{_MOST_FAILURES_IN_A_ROW} answers in a row could not be judged. {error}") from None
            self._warnings[f"An answer is not judged. {error}"] += 1
            return None
        self._failures_in_a_row = 0
        return correct


def _call(turn: Turn, user_id: str) -> dict[str, Any]:
    return {
        "messages": {"role": turn.role, "name": turn.speaker, "content": turn.text},
        "timestamp": turn.at,
        "metadata": {"turn": turn.id},
        "user_id": user_id,
        "run_id": f"{user_id}-{turn.session}",
    }
