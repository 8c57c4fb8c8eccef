"""From what a mem0 request names to the arguments of a read."""

import ast
import json
import re
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError
from starlette.datastructures import QueryParams

from memgraph_engine.adapters.http.callers import Caller
from memgraph_engine.adapters.http.mem0_routes.bodies import Mem0List
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.toolkit import SCOPE_KEYS, check_nesting

IDS = (*SCOPE_KEYS, "app_id")

# The npm client sends filters as they were written.
_SPELLINGS = {"userId": "user_id", "agentId": "agent_id", "runId": "run_id", "appId": "app_id"}
_LONGEST_LITERAL = 20_000


def from_query(query: QueryParams) -> Mem0List:
    """Older clients, and every `delete_all`, put in the query string what others put in the body."""
    values: dict[str, Any] = {_SPELLINGS.get(name, name): value for name, value in query.items()}
    for name in (*IDS, "filters", "metadata"):
        if len(query.getlist(name)) > 1:
            raise InvalidInputError(f"{name} is given twice.")
    values |= {name: query.getlist(name) for name in ("categories", "fields") if name in query}
    values |= {name: _dictionary(name, query[name]) for name in ("filters", "metadata") if name in query}
    try:
        return Mem0List.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InvalidInputError(f"{problem['loc'][0]}: {problem['msg']}.") from None


def respelled(filters: Mapping[str, Any] | None) -> dict[str, Any]:
    check_nesting(filters or {}, "filters")
    return dict(_respelled(filters or {}))


def conditions_of(body: Mem0List) -> list[dict[str, Any]]:
    """All but the ids at the top level. Each narrows the selection."""
    conditions = [respelled(body.filters), body.given("app_id", "keywords")]
    conditions += [{"metadata": body.metadata}] if body.metadata else []
    conditions += [body.given("categories")] if body.categories else []
    conditions += [{"created_at": {"gte": body.start_date}}] if body.start_date is not None else []
    conditions += [{"created_at": {"lte": _end_of(body.end_date)}}] if body.end_date is not None else []
    return [condition for condition in conditions if condition]


def read_arguments(caller: Caller, body: Mem0List) -> dict[str, Any] | None:
    """None if there is nobody whose memory could match."""
    conditions = conditions_of(body)
    ids = body.given(*SCOPE_KEYS)
    conditions += [{name: ids.pop(name)} for name in list(ids) if ids[name] == "*"]
    caller.scoped({"filters": respelled(body.filters)})
    arguments = caller.scoped(ids | body.given("show_expired", "reference_date", "known_at"))
    if not arguments.keys() & set(SCOPE_KEYS) and not _names_someone(conditions) and _is_wide(conditions):
        if (anyone := everyone(caller)) is None:
            return None
        conditions.append(anyone)
    return arguments | {"filters": conditions[0] if len(conditions) == 1 else {"AND": conditions or [{}]}}


def everyone(caller: Caller) -> dict[str, Any] | None:
    """A filter that names each user, agent and run that the key reaches."""
    ids: dict[str, list[str]] = {}
    for row in caller.memory.scopes(user_id=caller.user_id)["results"]:
        ids.setdefault(f"{row['type']}_id", []).append(row["id"])
    return {"OR": [{name: {"in": named}} for name, named in ids.items()]} if ids else None


def plain_ids(body: Mem0List) -> dict[str, Any] | None:
    """The ids, if the request selects by nothing else."""
    ids, waiting = body.given(*SCOPE_KEYS), conditions_of(body)
    while waiting:
        for name, value in waiting.pop().items():
            if name == "AND" and isinstance(value, list) and all(isinstance(part, dict) for part in value):
                waiting += value
            elif name not in SCOPE_KEYS or not isinstance(value, str | int) or ids.setdefault(name, value) != value:
                return None
    return None if "*" in ids.values() else ids


def has_wildcard(node: Any) -> bool:
    if isinstance(node, Mapping):
        return any((name in IDS and value == "*") or has_wildcard(value) for name, value in node.items())
    return isinstance(node, list) and any(map(has_wildcard, node))


def _names_someone(node: Any) -> bool:
    """Whether all that matches belongs to users, agents or runs that it names."""
    if isinstance(node, list):
        return any(map(_names_someone, node))
    if not isinstance(node, Mapping):
        return False
    branches = node.get("OR")
    in_each_branch = isinstance(branches, list) and all(map(_names_someone, branches))
    named = any(node.get(name) not in (None, "*") for name in SCOPE_KEYS)
    return named or in_each_branch or _names_someone(node.get("AND"))


def _is_wide(node: Any) -> bool:
    """Whether it selects by `"*"` or by an app, which the hosted service counts as naming an id."""
    if isinstance(node, Mapping):
        return "app_id" in node or has_wildcard(node) or _is_wide(node.get("AND")) or _is_wide(node.get("OR"))
    return isinstance(node, list) and any(map(_is_wide, node))


def _respelled(node: Any) -> Any:
    if isinstance(node, list):
        return [_respelled(part) for part in node]
    if not isinstance(node, Mapping):
        return node
    found = {_SPELLINGS[name] if name in _SPELLINGS and _SPELLINGS[name] not in node else name: name for name in node}
    return {new: _respelled(node[old]) if old in ("AND", "OR", "NOT") else node[old] for new, old in found.items()}


def _end_of(date: str | float) -> str | float:
    """A last day counts in full."""
    return f"{date}T23:59:59.999999" if re.fullmatch(r"\d{4}-\d\d-\d\d", str(date)) else date


def _dictionary(name: str, text: str) -> dict[str, Any]:
    """JSON, or the Python literal that mem0 2.x sends. What cannot be read must never count as no filter."""
    for read in (json.loads, ast.literal_eval) if len(text) <= _LONGEST_LITERAL else ():
        try:
            value = json.loads(json.dumps(read(text)))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(value, dict):
            return value
    raise InvalidInputError(f"{name} in the query string cannot be read as a dictionary: {text!r:.60}.")
