"""Data to a language model and back."""

import json
from typing import Any

from memgraph_engine.errors import ModelError

TEXT, TEXT_OR_NULL = {"type": "string"}, {"type": ["string", "null"]}
_BYTES_PER_TOKEN = 3


class UnusableReplyError(ModelError):
    """The model answered, so it is up, and may do better on other text."""


def prompt_of(instructions: str, given: object) -> list[dict[str, str]]:
    """What people said goes only into the second turn, as JSON strings."""
    return [{"role": "system", "content": instructions}, {"role": "user", "content": as_data(given)}]


def as_data(value: object) -> str:
    """JSON in which no chat template's control token, such as <|im_end|>, survives."""
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c").encode(errors="replace").decode()


def tokens_in(value: object) -> int:
    """A generous guess, as the model's tokenizer is unknown."""
    return len((value if isinstance(value, str) else as_data(value)).encode(errors="replace")) // _BYTES_PER_TOKEN + 1


def read_object(reply: str, field: str) -> dict[str, Any]:
    """The JSON object in a reply. Models with no structured output put fences or chatter around it."""
    try:
        document: dict[str, Any] = json.JSONDecoder().raw_decode(reply, reply.index("{"))[0]
        document[field]
    except (ValueError, KeyError, RecursionError):
        raise UnusableReplyError(f'The language model did not answer with a JSON object that has "{field}".') from None
    return document


def record(**properties: object) -> dict[str, Any]:
    """A schema. Strict mode wants every property required and no others; pydantic's own are neither."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def list_of(items: object) -> dict[str, Any]:
    return {"type": "array", "items": items}
