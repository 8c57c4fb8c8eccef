"""A conversation of Claude's export: `chat_messages`, which in newer exports name their parents and so may branch."""

from typing import Any

from memgraph_engine.adapters.chats.conversation import (
    Conversation,
    Message,
    branch,
    newest_leaf,
    optional,
    required,
    seconds,
)
from memgraph_engine.errors import InvalidInputError

_ROLES = {"human": "user", "user": "user", "assistant": "assistant", "system": None}


def read(fields: dict[str, Any]) -> Conversation:
    found = {required(message, "uuid", str): message for message in optional(fields, "chat_messages", list)}
    parents = {name: optional(message, "parent_message_uuid", str) for name, message in found.items()}
    times = {name: seconds(message, "created_at") for name, message in found.items()}
    roles = {name: _role(message) for name, message in found.items()}
    kept = list(found)
    if any(parent in found for parent in parents.values()):
        kept = branch(parents, optional(fields, "current_leaf_message_uuid", str) or newest_leaf(parents, times))
    texts = {name: text for name, message in found.items() if roles[name] and (text := _text(message))}
    messages = [Message(name, str(roles[name]), texts[name], times[name]) for name in kept if name in texts]
    began_at = seconds(fields, "created_at")
    return Conversation("claude", required(fields, "uuid", str), began_at, messages, len(texts) - len(messages))


def _role(message: dict[str, Any]) -> str | None:
    if (sender := required(message, "sender", str)) not in _ROLES:
        raise InvalidInputError(f"a sender is {sender!r:.40}, and not human or assistant")
    return _ROLES[sender]


def _text(message: dict[str, Any]) -> str:
    """`text` has the model's thinking and stand-ins for tools in it, so it serves only where there are no blocks."""
    blocks = optional(message, "content", list)
    said = [block for block in blocks if optional(block, "type", str) in ("text", "voice_note")]
    return "\n".join(optional(one, "text", str) for one in (said if blocks else [message])).strip()
