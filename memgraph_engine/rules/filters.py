"""mem0's filters, in both its dialects, compiled to a test on one source of a memory."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.rules.instants import Instant, parse_instant
from memgraph_engine.rules.limits import MAX_FILTER_CONDITIONS, MAX_FILTER_VALUES, check_nesting
from memgraph_engine.rules.scope import MISSING_SCOPE, SCOPE_KEYS, Scope, checked_id

_TIME_FIELDS = ("created_at", "updated_at")
_ID_SPELLINGS = {"userId": "user_id", "agentId": "agent_id", "runId": "run_id"}
_ORDERINGS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
_OPERATORS = ("eq", "ne", *_ORDERINGS, "in", "nin", "contains", "icontains")


@dataclass(frozen=True, slots=True)
class Filtered:
    """What a filter can see of one source of a memory."""

    scope: Scope
    metadata: Mapping[str, Any]
    created_at: Instant
    updated_at: Instant
    extras: Mapping[str, Any]
    """Fields of the row, such as `kind`; metadata of the same name wins."""


Test: TypeAlias = Callable[[Filtered], bool]


@dataclass(frozen=True, slots=True)
class Selection:
    """A read's scope and filters."""

    anchors: tuple[Scope, ...]
    """Every matching source lies in one of these, so they say which owners to read."""
    test: Test
    whole_owner: bool
    """Only a user is named: all of that owner's memories match, and the test need not run."""


def select(
    user_id: object = None, agent_id: object = None, run_id: object = None, filters: Mapping[str, Any] | None = None
) -> Selection:
    """Ids given twice narrow each other; one never replaces the other."""
    if filters is not None and not isinstance(filters, Mapping):
        raise InvalidInputError(f"filters must be a dictionary, not {type(filters).__name__}.")
    given = zip(SCOPE_KEYS, (user_id, agent_id, run_id), strict=True)
    keywords = {name: checked_id(value, name) for name, value in given if value is not None}
    check_nesting(filters or {}, "filters")
    rest = {key: value for key, value in (filters or {}).items() if not (key in SCOPE_KEYS and value is None)}
    whole = {"AND": [keywords, rest]}
    test = _Compiler(beside=len(keywords)).all_of(whole)
    anchors = _anchors(whole)
    if anchors is None:
        raise InvalidInputError(MISSING_SCOPE)
    parts = [part for part in (keywords, rest) if part]
    only_user = len(anchors) == 1 and all(part == {"user_id": anchors[0].user_id} for part in parts)
    return Selection(tuple(anchors), test, only_user)


def _anchors(node: Mapping[str, Any]) -> list[Scope] | None:
    options: list[list[Scope]] = []
    for key, value in node.items():
        name = _ID_SPELLINGS.get(key, key)
        if name in SCOPE_KEYS and (ids := _named_ids(value)) is not None:
            options.append([Scope.of(**{name: one}) for one in ids])
        elif key == "AND":
            options += [found for child in _children(key, value) if (found := _anchors(child)) is not None]
        elif key == "OR":
            branches = [_anchors(child) for child in _children(key, value)]
            if None not in branches:
                options.append([scope for branch in branches for scope in branch or ()])
    # A user names its owner outright, where an agent or a run has to be looked up.
    return min(options, key=lambda scopes: any(scope.user_id is None for scope in scopes), default=None)


def _named_ids(value: Any) -> list[Any] | None:
    if isinstance(value, Mapping):
        value = value.get("eq", value.get("in"))
    if value is None or value == "*":
        return None
    return list(value) if isinstance(value, list | tuple) else [value]


def _children(key: str, value: Any) -> list[Mapping[str, Any]]:
    children = [value] if isinstance(value, Mapping) else value
    if not isinstance(children, list | tuple) or not children or not all(isinstance(c, Mapping) for c in children):
        raise InvalidInputError(f"{key} in filters takes a list of one or more dictionaries.")
    return list(children)


class _Compiler:
    def __init__(self, beside: int) -> None:
        """The ids that are named `beside` the filters do not count towards the limit."""
        self._conditions, self._values = -beside, -2  # The two parts of `whole`.

    def _count(self, values: int) -> None:
        self._values += values
        if self._values > MAX_FILTER_VALUES:
            raise InvalidInputError(f"filters has more than {MAX_FILTER_VALUES:,} items in its lists.")

    def all_of(self, node: Mapping[str, Any]) -> Test:
        tests = [self._entry(key, value) for key, value in node.items()]
        return lambda item: all(test(item) for test in tests)

    def _entry(self, key: object, value: Any) -> Test:
        if not isinstance(key, str):
            raise InvalidInputError(f"Keys in filters must be text, not {key!r:.40}.")
        if key in ("AND", "OR", "NOT"):
            self._count(len(value) if isinstance(value, list | tuple) else 1)
            tests = [self.all_of(child) for child in _children(key, value)]
            combine, wanted = (all if key == "AND" else any), key != "NOT"
            return lambda item: combine(test(item) for test in tests) == wanted
        if key == "metadata" and isinstance(value, Mapping):
            nested = [self._condition(name, _in_metadata(str(name)), inner) for name, inner in value.items()]
            return lambda item: all(test(item) for test in nested)
        name = _ID_SPELLINGS.get(key, key)
        if name in SCOPE_KEYS:
            return self._condition(name, lambda item: getattr(item.scope, name), value, _id_text)
        if name in _TIME_FIELDS:
            return self._condition(name, operator.attrgetter(name), value, lambda given: parse_instant(given, name))
        if name == "keywords" and isinstance(value, str) and value != "*":
            value = {"icontains": value}
        return self._condition(name, _in_metadata(name), value)

    def _condition(
        self, name: str, read: Callable[[Filtered], Any], value: Any, convert: Callable[[Any], Any] = lambda v: v
    ) -> Test:
        self._conditions += 1
        if self._conditions > MAX_FILTER_CONDITIONS:
            raise InvalidInputError(f"filters has more than {MAX_FILTER_CONDITIONS:,} conditions.")
        if value == "*":
            return lambda item: read(item) is not None
        if not isinstance(value, Mapping):
            value = {"in" if isinstance(value, list | tuple) else "eq": value}
        self._count(sum(len(operand) for operand in value.values() if isinstance(operand, list | tuple)))
        checks = [_comparison(name, op, operand, convert) for op, operand in value.items()]
        return lambda item: all(check(read(item)) for check in checks)


def _id_text(value: Any) -> Any:
    return str(value) if isinstance(value, int) else value


def _in_metadata(name: str) -> Callable[[Filtered], Any]:
    def read(item: Filtered) -> Any:
        if name in item.metadata:
            return item.metadata[name]
        value: Any = item.metadata
        for step in name.split("."):
            value = value.get(step) if isinstance(value, Mapping) else None
        return item.extras.get(name) if value is None else value

    return read


def _comparison(name: str, op: object, operand: Any, convert: Callable[[Any], Any]) -> Callable[[Any], bool]:
    if op in ("in", "nin"):
        if not isinstance(operand, list | tuple):
            raise InvalidInputError(f"{op} on {name!r:.60} in filters takes a list.")
        options = [convert(option) for option in operand]
        texts = {option for option in options if isinstance(option, str)}
        others = [option for option in options if not isinstance(option, str)]
        return lambda value: (_is_among(value, texts) or any(_matches(value, one) for one in others)) == (op == "in")
    if op not in _OPERATORS:
        raise InvalidInputError(f"Unknown operator {op!r:.40} on {name!r:.60}; use one of {', '.join(_OPERATORS)}.")
    wanted = convert(operand)
    if op in ("eq", "ne"):
        return lambda value: _matches(value, wanted) == (op == "eq")
    if op in ("contains", "icontains"):
        return lambda value: _contains(value, wanted, op == "icontains")
    return lambda value: _ordered(value, wanted, _ORDERINGS[str(op)])


def _matches(value: Any, wanted: Any) -> bool:
    """As in mem0's default store, a list matches when one of its items does."""
    if isinstance(value, list) and not isinstance(wanted, list):
        return any(_matches(item, wanted) for item in value)
    return bool(value == wanted) and isinstance(value, bool) == isinstance(wanted, bool)


def _is_among(value: Any, texts: set[str]) -> bool:
    """As `_matches` with each of them. A list of ids can be long, and is asked about for every source."""
    if isinstance(value, list):
        return any(_is_among(item, texts) for item in value)
    return isinstance(value, str) and value in texts


def _contains(value: Any, wanted: Any, any_case: bool) -> bool:
    if isinstance(value, list):
        return any(_contains(item, wanted, any_case) for item in value)
    if isinstance(value, str) and isinstance(wanted, str):
        return wanted.casefold() in value.casefold() if any_case else wanted in value
    return _matches(value, wanted)


def _ordered(value: Any, bound: Any, compare: Callable[[Any, Any], Any]) -> bool:
    if isinstance(value, str) and isinstance(bound, str):
        try:  # Times with different offsets do not sort as text.
            return bool(compare(parse_instant(value, "value"), parse_instant(bound, "bound")))
        except InvalidInputError:
            return bool(compare(value, bound))
    numbers = all(isinstance(side, int | float) and not isinstance(side, bool) for side in (value, bound))
    return numbers and bool(compare(value, bound))
