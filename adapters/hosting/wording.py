"""A message as a question to the memory, a row's label, and a failure as a line for the user."""

from typing import TYPE_CHECKING

from memgraph_engine.errors import MemoryEngineError

if TYPE_CHECKING:
    from memgraph_engine.results import LogRead, Row

_QUERY_CHARS = 2_000


def as_query(said: str) -> str:
    """Of a long message, the start and the end: what is asked seldom lies in the middle of a paste."""
    return said if len(said) <= _QUERY_CHARS else f"{said[: _QUERY_CHARS // 2]}\n{said[-_QUERY_CHARS // 2 :]}"


def added_label(row: "Row") -> str | None:
    """None if the text begins with it, as one does that says too little alone."""
    return None if row["memory"].startswith(f"{row['label']}:") else row["label"]


def poor_reply(report: "LogRead") -> str | None:
    warned = dict(zip(report.get("warning_codes", ()), report.get("warnings", ()), strict=True))
    return warned.get("llm_failed")


def describe(error: BaseException) -> str:
    """Only our own messages and the system's are known to hold no secret."""
    if isinstance(error, MemoryEngineError | OSError | ImportError):
        return str(error).rstrip(".") + "."
    return f"Unexpected {type(error).__name__}."
