"""What every text passes before it is stored or shown to a model. It imports only the standard library."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from memgraph_engine.reading.safety.instructions import instruction_rule
from memgraph_engine.reading.safety.secrets import PLACEHOLDER, find_secrets, is_secret_setting

__all__ = ["PLACEHOLDER", "Redaction", "instruction_rule", "redact", "redact_json"]

_MAX_PASSES = 4


@dataclass(frozen=True, slots=True)
class Redaction:
    text: str
    rules: tuple[str, ...] = ()
    """The rules that fired, each once. Empty when the text is unchanged."""


def redact(text: str) -> Redaction:
    """The text with PLACEHOLDER for each secret. Redacting the result again changes nothing."""
    rules: list[str] = []
    for _ in range(_MAX_PASSES):  # Taking one secret out can lay bare another that was joined to it.
        found = find_secrets(text)
        if not found:
            break
        kept, reached = [], 0
        for start, end, rule in sorted(found, key=lambda secret: (secret.start, -secret.end)):
            if start >= reached:
                kept += [text[reached:start], PLACEHOLDER]
                rules.append(rule)
            reached = max(reached, end)
        text = "".join(kept) + text[reached:]
    return Redaction(text, tuple(dict.fromkeys(rules)))


def redact_json(value: Any) -> Any:
    """A copy with every string redacted, and also whatever a key such as "password" or "api_key" holds."""
    return _redact_under("", value)


def _redact_under(key: str, value: Any) -> Any:
    match value:
        case Mapping():
            return {_redact_under("", name): _redact_under(str(name), item) for name, item in value.items()}
        case list():
            return [_redact_under(key, item) for item in value]
        case tuple():
            return tuple(_redact_under(key, item) for item in value)
        case str() | int() if key and not isinstance(value, bool) and is_secret_setting(key, str(value)):
            return PLACEHOLDER
        case str():
            return redact(value).text
    return value
