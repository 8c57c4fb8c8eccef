"""A conversation of ChatGPT's export: a tree of messages in `mapping`, whose `current_node` ends the kept branch."""

import re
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

# Citations and widgets, between private-use characters or in the older brackets.
_MARKUP = re.compile("\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|【[^【】†]{0,20}†[^【】]*】")


def read(fields: dict[str, Any]) -> Conversation:
    nodes = optional(fields, "mapping", dict)
    parents = {name: optional(node, "parent", str) for name, node in nodes.items()}
    found = {name: optional(node, "message", dict) for name, node in nodes.items()}
    times = {name: seconds(message, "create_time") for name, message in found.items()}
    kept = branch(parents, optional(fields, "current_node", str) or newest_leaf(parents, times)) if nodes else []
    texts = {name: text for name, message in found.items() if message and (text := _text(message))}
    messages = [
        Message(name, found[name]["author"]["role"], texts[name], times[name]) for name in kept if name in texts
    ]
    return Conversation(
        "chatgpt",
        optional(fields, "conversation_id", str) or required(fields, "id", str),
        seconds(fields, "create_time"),
        messages,
        abandoned=len(texts) - len(messages),
        is_private=optional(fields, "is_do_not_remember", bool),
    )


def _text(message: dict[str, Any]) -> str:
    """Nothing for what the chat does not show as a message: tools, calls to them, reasoning and hidden context."""
    role, content = required(required(message, "author", dict), "role", str), optional(message, "content", dict)
    is_hidden = optional(optional(message, "metadata", dict), "is_visually_hidden_from_conversation", bool)
    if is_hidden or role not in ("user", "assistant") or optional(message, "recipient", str) not in ("", "all"):
        return ""
    if optional(content, "content_type", str) not in ("", "text", "multimodal_text"):
        return ""
    # Of the parts that are objects, only the transcript of a voice message has text.
    parts = [part.get("text") if isinstance(part, dict) else part for part in optional(content, "parts", list)]
    text = "\n".join(part for part in parts if isinstance(part, str))
    return (_MARKUP.sub("", text) if role == "assistant" else text).strip()
