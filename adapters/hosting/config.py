"""Reading a host's settings into a dataclass. A field's default says which kind of value it takes."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from memgraph_engine.errors import InvalidInputError

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

C = TypeVar("C", bound="DataclassInstance")

_WORDS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_RANGES = {"budget": (200, 9_000), "floor": (0, 1), "startup_wait": (0, 600)}


def read_values(path: Path) -> dict[str, Any]:
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return {}
    try:
        values = json.loads(content) if content.strip() else {}
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"{path} is not JSON: {error!s:.120}.") from None
    if not isinstance(values, dict):
        raise InvalidInputError(f'{path} must hold a JSON object, such as {{"budget": 3000}}.')
    return values


def checked(config: type[C], values: Mapping[str, Any], source: object) -> C:
    """`source` is named in an error."""
    names, defaults = [field.name for field in fields(config)], config()
    given = {}
    for name, value in values.items():
        if name not in names:
            raise InvalidInputError(f"{source}: there is no setting {name!r:.40}. Use {', '.join(names)}.")
        if value not in (None, ""):
            try:
                given[name] = _converted(name, value, getattr(defaults, name))
            except ValueError as wanted:
                raise InvalidInputError(f"{source}: {name} must be {wanted}, not {value!r:.40}.") from None
    return config(**given)


def _converted(name: str, value: object, default: object) -> Any:
    """Hermes's wizard and panel give every value as text."""
    if name in _RANGES:
        least, most = _RANGES[name]
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not least <= number <= most:
            raise ValueError(f"a number from {least} to {most}")
        return int(number) if name == "budget" else number
    if isinstance(default, bool):
        if (word := str(value).strip().lower()) not in _WORDS:
            raise ValueError("true or false")
        return _WORDS[word]
    if isinstance(default, tuple):
        items = value.split(",") if isinstance(value, str) else value
        if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
            raise ValueError(
                'a list such as "telegram:123, api_server"' if name == "my_accounts" else "a list of texts"
            )
        return tuple(item.strip() for item in items if item.strip())
    if isinstance(default, dict):
        if not isinstance(value, dict) or not all(isinstance(item, str) for item in value.values()):
            raise ValueError("an object whose values are texts")
        return value
    if not isinstance(value, str):
        raise ValueError("text")
    return value.strip() or None
