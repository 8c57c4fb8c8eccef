"""What both exports come down to, and the checks on their fields."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.toolkit import SECOND, parse_instant

T = TypeVar("T")

_KINDS: dict[type, str] = {str: "text", list: "a list", dict: "an object", bool: "true or false"}
# Neither service is older, so an earlier time is in some other unit.
_YEAR_2020 = 1_577_836_800


class Message(NamedTuple):
    id: str
    role: str
    text: str
    at: float | None


class Conversation(NamedTuple):
    source: str
    id: str
    began_at: float | None
    messages: list[Message]
    """What the user and the assistant wrote to each other, on the branch that was kept."""
    abandoned: int
    """Messages on other branches."""
    is_private: bool = False


def optional(fields: object, name: str, kind: type[T]) -> T:
    """Empty if it is missing or null."""
    if not isinstance(fields, dict):
        raise InvalidInputError(f"what should have a {name} is not an object")
    value = fields.get(name)
    if value is not None and not isinstance(value, kind):
        raise InvalidInputError(f"its {name} is not {_KINDS[kind]}")
    return kind() if value is None else value


def required(fields: object, name: str, kind: type[T]) -> T:
    if not (value := optional(fields, name, kind)):
        raise InvalidInputError(f"a {name} is missing")
    return value


def seconds(fields: Mapping[str, Any], name: str) -> float | None:
    if not (value := fields.get(name)):
        return None
    try:
        at = parse_instant(str(value), name) / SECOND
    except InvalidInputError:
        at = 0
    if at < _YEAR_2020:
        raise InvalidInputError(f"its {name} is no ISO time or epoch seconds since 2020: {value!s:.40}")
    return at


def branch(parents: Mapping[str, str], leaf: str) -> list[str]:
    """From the first message to `leaf`."""
    if leaf not in parents:
        raise InvalidInputError(f"its last message, {leaf:.40}, is missing")
    path: list[str] = []
    while leaf in parents:
        if len(path) == len(parents):
            raise InvalidInputError("its messages follow each other in a circle")
        path.append(leaf)
        leaf = parents[leaf]
    return path[::-1]


def newest_leaf(parents: Mapping[str, str], times: Mapping[str, float | None]) -> str:
    """Where the export does not say which branch was kept. Of equals, the one that is listed last."""
    inner = set(parents.values())
    leaves = [name for name in parents if name not in inner] or list(parents)
    return max(reversed(leaves), key=lambda name: times[name] or 0)
