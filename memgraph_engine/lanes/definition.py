"""What a user says of a lane, checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.reading.safety.guard import redact
from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.limits import checked_text

EVERY_LANE = "*"

_MAX_NAME_CHARS = 100
_MAX_PERSONA_CHARS = 2_000
_MAX_TAG_CHARS = 200
_MAX_TAGS = 50


@dataclass(frozen=True, slots=True)
class Definition:
    name: str
    persona: str | None = None
    domain: str | None = None
    scope_tags: tuple[str, ...] = ()
    created_at: Instant | None = None

    @classmethod
    def of(cls, name: object, persona: object, domain: object, scope_tags: object) -> "Definition":
        """Validate a lane as a caller gave it."""
        lane = cls(
            checked_name(name),
            None if persona is None else _cleaned(persona, "persona", _MAX_PERSONA_CHARS),
            None if domain is None else _cleaned(domain, "domain", _MAX_TAG_CHARS),
            checked_tags(scope_tags, "scope_tags"),
        )
        if not (lane.persona or lane.domain or lane.scope_tags):
            raise InvalidInputError('A lane needs a persona, such as "on-call engineer for payments".')
        return lane

    @classmethod
    def stored(cls, values: Mapping[str, Any]) -> "Definition":
        return cls(**{**values, "scope_tags": tuple(values["scope_tags"] or ())})


def checked_name(value: object) -> str:
    name = checked_text(value, "The lane's name", _MAX_NAME_CHARS).strip()
    if name == EVERY_LANE:
        raise InvalidInputError(f'A lane cannot be named "{EVERY_LANE}", which stands for every lane.')
    return name


def checked_tags(value: object, name: str) -> tuple[str, ...]:
    if value is None:
        return ()
    if not isinstance(value, list | tuple | set | frozenset):
        raise InvalidInputError(f"{name} must be a list of texts, not {type(value).__name__}.")
    if len(value) > _MAX_TAGS:
        raise InvalidInputError(f"{name} has {len(value):,} tags; the limit is {_MAX_TAGS}.")
    tags = [_cleaned(tag, f"A tag in {name}", _MAX_TAG_CHARS) for tag in value]
    return tuple(dict.fromkeys(tags if isinstance(value, list | tuple) else sorted(tags)))


def _cleaned(value: object, name: str, limit: int) -> str:
    """A persona is often pasted from a system prompt, which may hold a key."""
    return redact(checked_text(value, name, limit)).text.strip()
