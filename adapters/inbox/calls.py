"""The arguments of one `Memory.add`, in the form that may be kept on disk."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from memgraph_engine.toolkit import redact, redact_dialogue, redact_json, split_recalled

Call: TypeAlias = dict[str, Any]
Message: TypeAlias = Mapping[str, str]

# Well under the engine's limit for one message, so that a long paste is stored and not refused.
_PIECE_CHARS = 100_000


def without_secrets(text: str) -> str:
    """Valid Unicode, with no secret and none of our own recalled text."""
    return redact(_own_text(text)).text.strip()


def _own_text(text: str) -> str:
    return split_recalled(text.encode(errors="replace").decode())[0]


def make_call(messages: Sequence[Message], *, key: str, timestamp: float, **arguments: Any) -> Call | None:
    """None if no text is left. Equal input gives equal messages, which a replay under `key` relies on."""
    redactions = redact_dialogue([(message.get("role", "user"), _own_text(message["content"])) for message in messages])
    pieces = [
        {**message, "content": piece}
        for message, redaction in zip(messages, redactions, strict=True)
        for piece in _pieces(redaction.text.strip())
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
