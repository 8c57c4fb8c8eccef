"""Who said what, from a text, a dictionary, or a message object of an agent framework.

Objects are known by their fields, so no framework is imported, and their dumps as dictionaries read the same.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.rules.limits import MAX_ID_CHARS, checked_text

_ROLES = {"human": "user", "ai": "assistant", "model": "assistant"}
_ROLES_OF_A_PAIR = ("user", "assistant", "system", "developer", *_ROLES)
_LANGCHAIN_TYPES = ("human", "ai", "system", "tool", "function")
_PYDANTIC_AI_PARTS = {"user-prompt": "user", "text": "assistant", "system-prompt": "system"}
_TEXT_PARTS = (None, "text", "input_text", "output_text")


class Said(NamedTuple):
    role: str
    speaker: str | None
    text: str


def read_messages(messages: object) -> list[Said]:
    """Messages with no text, such as tool calls, are passed over, unless that leaves nothing."""
    found = [
        Said(
            checked_text(role, "role", MAX_ID_CHARS),
            checked_text(speaker, "name", MAX_ID_CHARS) if speaker else None,
            checked_text(text, "The text"),
        )
        for role, speaker, text in spoken(messages)
    ]
    if not found:
        raise InvalidInputError("The text is empty: there is nothing to remember.")
    return found


def spoken(messages: object) -> Iterator[Said]:
    """The same with no check of the limits, and perhaps nothing."""
    for index, message in enumerate(messages if isinstance(messages, list | tuple) else [messages]):
        for role, speaker, content in _read(message, index):
            if not isinstance(role, str):
                raise InvalidInputError(f"role must be text, not {type(role).__name__}.")
            if (text := _text(content)).strip():
                yield Said(_ROLES.get(role.lower(), role.lower()), speaker, text)


def _read(message: Any, index: int) -> list[tuple[Any, Any, Any]]:
    """The role, the speaker and the content of each message in it."""
    if isinstance(message, str):
        return [("user", None, message)]
    if isinstance(message, tuple) and len(message) == 2 and message[0] in _ROLES_OF_A_PAIR:
        return [(message[0], None, message[1])]
    message = _unwrapped(message)
    kind, parts = _field(message, "type"), _field(message, "parts")
    if isinstance(parts, list | tuple) and _field(message, "kind") in ("request", "response"):
        roles = (_PYDANTIC_AI_PARTS.get(str(_field(part, "part_kind"))) for part in parts)
        return [(role, None, _field(part, "content")) for role, part in zip(roles, parts, strict=True) if role]
    if _has(message, "parts") and not _has(message, "content"):  # Gemini's, and so ADK's.
        return [(_field(message, "role") or "user", None, parts)]
    role = _field(message, "role")
    if role is None and isinstance(kind, str):
        if (named := kind.removesuffix("MessageChunk").lower()) in _LANGCHAIN_TYPES:
            role = named
        elif kind not in ("message", "text") and not isinstance(_field(message, "content"), str):
            return []  # An item of the Responses API: a call, its output, or reasoning.
    if not _has(message, "content") and not _has(message, "tool_calls"):
        if isinstance(message, Mapping):
            raise InvalidInputError(f"Message {index} has no content.")
        raise InvalidInputError(
            "messages must be text, a {role, content} dictionary, a framework's message or a list, "
            f"not {type(message).__name__}."
        )
    # LangChain puts the agent's name on its replies, and a name would have them read as a person's claims.
    return [(role or "user", None if role == "ai" else _field(message, "name"), _field(message, "content"))]


def _unwrapped(message: Any) -> Any:
    if _has(message, "raw_item"):  # Of a run of the OpenAI Agents SDK.
        return _field(message, "raw_item")
    if _has(message, "author") and _has(message, "invocation_id"):  # An ADK event. A partial one comes again, whole.
        content = None if _field(message, "partial") else _field(message, "content")
        return {"role": _field(content, "role"), "parts": _field(content, "parts")}
    if _field(message, "type") in _LANGCHAIN_TYPES and isinstance(_field(message, "data"), Mapping):
        return {**_field(message, "data"), "type": _field(message, "type")}
    return message


def _text(content: Any) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list | tuple | Mapping):
        raise InvalidInputError(f"The text must be text, not {type(content).__name__}.")
    texts = map(_text_of_part, [content] if isinstance(content, Mapping) else content)
    return "\n".join(text for text in texts if isinstance(text, str))


def _text_of_part(part: Any) -> object:
    """Nothing for an image, a file, a call or a thought."""
    if isinstance(part, str):
        return part
    if _field(part, "kind") == "text-content":
        return _field(part, "content")
    return _field(part, "text") if _field(part, "type") in _TEXT_PARTS and not _field(part, "thought") else None


def _field(thing: Any, name: str) -> Any:
    return thing.get(name) if isinstance(thing, Mapping) else getattr(thing, name, None)


def _has(thing: Any, name: str) -> bool:
    return name in thing if isinstance(thing, Mapping) else hasattr(thing, name)
