"""The arguments of one `Memory.add`, in the form that may be kept on disk."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from memgraph_engine.toolkit import redact, redact_json, split_recalled

Call: TypeAlias = dict[str, Any]
Message: TypeAlias = Mapping[str, str]

# Well under the engine's limit for one message, so that a long paste is stored and not refused.
_PIECE_CHARS = 100_000


def without_secrets(text: str) -> str:
    """Valid Unicode, with no secret and none of our own recalled text."""
    text, _ = split_recalled(text.encode(errors="replace").decode())
    return redact(text).text.strip()


def make_call(messages: Sequence[Message], *, key: str, timestamp: float, **arguments: Any) -> Call | None:
    """None if no text is left. Equal input gives equal messages, which a replay under `key` relies on."""
    pieces = [
        {**message, "content": piece} for message in messages for piece in _pieces(without_secrets(message["content"]))
    ]
    if not pieces:
        return None
    if "metadata" in arguments:
        arguments["metadata"] = redact_json(arguments["metadata"])
    return {"messages": pieces, "idempotency_key": key, "timestamp": timestamp, **arguments}


def _pieces(text: str) -> list[str]:
    pieces = []
    while len(text) > _PIECE_CHARS:
        end = text.rfind("\n", _PIECE_CHARS // 2, _PIECE_CHARS) + 1 or _PIECE_CHARS
        pieces.append(text[:end])
        text = text[end:]
    return [piece for piece in (*pieces, text) if piece.strip()]
