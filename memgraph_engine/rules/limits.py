"""Stated limits on input, and the checks that name what is past them."""

import json
from collections.abc import Mapping
from typing import Any

from memgraph_engine.errors import InvalidInputError

MAX_TEXT_CHARS = 200_000
MAX_QUERY_CHARS = 100_000
MAX_NAME_CHARS = 2_000
MAX_ID_CHARS = 512
MAX_METADATA_CHARS = 256_000
MAX_NESTING = 32
MAX_FILTER_CONDITIONS = 1_000
MAX_FILTER_VALUES = 100_000
MAX_SEARCH_TOP_K = 10_000

_PLAIN = frozenset((str, int, float, bool, type(None)))
_MAPPINGS = (dict, Mapping)
_NESTING = (list, tuple, *_MAPPINGS)


def checked_text(value: object, name: str, limit: int = MAX_TEXT_CHARS) -> str:
    if not isinstance(value, str):
        raise InvalidInputError(f"{name} must be text, not {type(value).__name__}.")
    if len(value) > limit:
        raise InvalidInputError(f"{name} has {len(value):,} characters; the limit is {limit:,}.")
    if not value.strip():
        raise InvalidInputError(f"{name} is empty.")
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise InvalidInputError(f"{name} is not valid Unicode: a lone surrogate at character {error.start}.") from None
    return value


def checked_count(value: object, name: str, limit: int | None = None) -> int:
    if not isinstance(value, int) or isinstance(value, bool) or value < 0:
        raise InvalidInputError(f"{name} must be a whole number, 0 or more, not {value!r:.40}.")
    if limit is not None and value > limit:
        shown = f"{value:,}" if value.bit_length() < 128 else "too large"
        raise InvalidInputError(f"{name} is {shown}; the limit is {limit:,}.")
    return value


def checked_flag(value: object, name: str) -> bool:
    """Text such as "false" would otherwise count as true."""
    if not isinstance(value, bool):
        raise InvalidInputError(f"{name} must be True or False, not {value!r:.40}.")
    return value


def checked_share(value: object, name: str) -> float:
    if not isinstance(value, int | float) or isinstance(value, bool) or not 0 <= value <= 1:
        raise InvalidInputError(f"{name} must be a number from 0 to 1, not {value!r:.40}.")
    return float(value)


def checked_metadata(value: object) -> dict[str, Any] | None:
    """A copy that holds only what JSON can."""
    if value is None:
        return None
    if not isinstance(value, Mapping):
        raise InvalidInputError(f"metadata must be a dictionary, not {type(value).__name__}.")
    check_nesting(value, "metadata")
    try:
        encoded = json.dumps(dict(value), ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise InvalidInputError(f"metadata must be JSON: {error}.") from None
    copy: dict[str, Any] = json.loads(checked_text(encoded, "metadata", MAX_METADATA_CHARS))
    return copy


def check_nesting(value: object, name: str) -> None:
    level = [value]
    for _ in range(MAX_NESTING):
        children = (c for parent in level for c in (parent.values() if isinstance(parent, _MAPPINGS) else parent))  # type: ignore[attr-defined]
        children = (child for child in children if type(child) not in _PLAIN)  # Far quicker than isinstance.
        # By identity, so that a structure that holds itself cannot grow each level.
        level = list({id(child): child for child in children if isinstance(child, _NESTING)}.values())
        if not level:
            return
    raise InvalidInputError(f"{name} is nested more than {MAX_NESTING} levels deep.")
