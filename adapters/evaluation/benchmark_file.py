"""A benchmark's file, whose kind is told by its content."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from memgraph_engine.adapters.evaluation import locomo, longmemeval
from memgraph_engine.adapters.evaluation.histories import History
from memgraph_engine.adapters.json_objects import objects_in
from memgraph_engine.errors import InvalidInputError


class BenchmarkFile:
    """Making one reads all that will be asked, so that a fault shows at once and not hours into a run."""

    def __init__(self, path: Path, limit: int | None = None) -> None:
        self.path, self._limit = path, limit
        self.benchmark = ""
        self.questions = sum(len(history.questions) for history in self)
        if not self.questions:
            raise InvalidInputError(f"{path} holds no questions.")

    def __iter__(self) -> Iterator[History]:
        """The histories of the first `limit` questions."""
        left = self._limit
        for number, fields in enumerate(objects_in(self.path), 1):
            turns, questions = self._read(fields, number)
            if questions:
                yield History(turns, questions[:left])
            if left is not None and (left := left - len(questions)) <= 0:
                return

    def _read(self, fields: Any, number: int) -> History:
        keys = fields.keys() if isinstance(fields, dict) else set()
        reader = next((one for one in (locomo, longmemeval) if keys >= one.KEYS), None)
        if reader is None:
            raise InvalidInputError(
                f"{self.path}, item {number}, is neither LoCoMo (with `conversation` and `qa`) "
                "nor LongMemEval (with `haystack_sessions` and `question`)."
            )
        if self.benchmark not in ("", reader.NAME):
            raise InvalidInputError(f"{self.path} mixes {self.benchmark} and {reader.NAME}. Run each by itself.")
        self.benchmark = reader.NAME
        try:
            history: History = reader.read(fields, number)
        except ValueError as error:
            raise InvalidInputError(f"{self.path}, item {number}: {_cause(error)}.") from None
        return history


def _cause(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    problem = error.errors()[0]
    return f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
