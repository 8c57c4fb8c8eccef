"""What every text passes before it is stored or shown to a model. It loads no library until a text needs one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from memgraph_engine.reading.safety.instructions import instruction_rule
from memgraph_engine.reading.safety.secrets import PLACEHOLDER, Secret, dialogue, find_secrets, is_secret_setting

__all__ = ["PLACEHOLDER", "Redaction", "instruction_rule", "redact", "redact_dialogue", "redact_json"]

_MAX_PASSES = 4
_SHORTEST_REPEATED = 4
_MOST_REPEATED = 50


@dataclass(frozen=True, slots=True)
class Redaction:
    text: str
    rules: tuple[str, ...] = ()
    """The rules that fired, each once. Empty when the text is unchanged."""
    taken: tuple[str, ...] = field(default=(), repr=False, compare=False)


def redact(text: str) -> Redaction:
    """The text with PLACEHOLDER for each secret. Redacting the result again changes nothing."""
    return _redacted(text, ())


def redact_dialogue(messages: Sequence[tuple[str, str]]) -> list[Redaction]:
    """For each role and text. A secret also goes where it answers a question for one, and where it is repeated."""
    done: list[Redaction] = []
    taken: set[str] = set()
    question = said = ""
    for role, text in messages:
        found = [*dialogue.answers(text, question)] if role == "user" else [*dialogue.echoes(text, said)]
        for value in taken if role != "user" else ():
            places = re.finditer(rf"(?<!\w){re.escape(value)}(?!\w)", text) if value in text else ()
            found += (Secret(*place.span(), "repeated_secret") for place in places)
        done.append(redaction := _redacted(text, found))
        if role == "user":
            question, said = "", redaction.text
            taken = {value for value in redaction.taken[:_MOST_REPEATED] if len(value) >= _SHORTEST_REPEATED}
        elif role == "assistant":
            question = text
    return done


def _redacted(text: str, known: Iterable[Secret]) -> Redaction:
    rules: list[str] = []
    taken: list[str] = []
    for _ in range(_MAX_PASSES):  # Taking one secret out can lay bare another that was joined to it.
        found, known = [*find_secrets(text), *known], ()
        if not found:
            break
        kept, reached = [], 0
        for start, end, rule in sorted(found, key=lambda secret: (secret.start, -secret.end)):
            if start >= reached:
                kept += [text[reached:start], PLACEHOLDER]
                rules.append(rule)
            reached = max(reached, end)
            taken.append(text[start:end])
        text = "".join(kept) + text[reached:]
    return Redaction(text, tuple(dict.fromkeys(rules)), tuple(taken))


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
