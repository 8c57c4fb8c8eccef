"""A message as a question to the memory, and a failure as a line for the user."""

from memgraph_engine.errors import MemoryEngineError

_QUERY_CHARS = 2_000


def as_query(said: str) -> str:
    """Of a long message, the start and the end: what is asked seldom lies in the middle of a paste."""
    return said if len(said) <= _QUERY_CHARS else f"{said[: _QUERY_CHARS // 2]}\n{said[-_QUERY_CHARS // 2 :]}"


def describe(error: BaseException) -> str:
    """Only our own messages and the system's are known to hold no secret."""
    if isinstance(error, MemoryEngineError | OSError | ImportError):
        return str(error).rstrip(".") + "."
    return f"Unexpected {type(error).__name__}."
