"""What both of mem0's protocols do, in terms of the engine's calls."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from memgraph_engine.adapters.http.callers import Caller
from memgraph_engine.adapters.http.limits import MAX_PAGE
from memgraph_engine.adapters.http.mem0_routes import selecting
from memgraph_engine.adapters.http.mem0_routes.bodies import Mem0Add, Mem0List, Mem0Search, Mem0Update
from memgraph_engine.errors import InvalidInputError, NotFoundError
from memgraph_engine.results import Done, Row, Rows, WriteResult
from memgraph_engine.toolkit import SCOPE_KEYS

_NOT_HONOURED = (
    *("prompt", "custom_instructions", "agent_custom_instructions", "includes", "excludes"),
    *("custom_categories", "structured_data_schema", "immutable"),
)
_BESIDE_A_DELETE = {"org_id", "project_id", "org_name", "project_name", "source", "output_format", "version"}
_SELECTS_FOR_A_DELETE = {*selecting.IDS, "filters", "metadata", "categories", "start_date", "end_date"}


def add(caller: Caller, body: Mem0Add) -> tuple[WriteResult, dict[str, Any]]:
    """The result, and the arguments that it was added with. As in an import, an app goes into the metadata."""
    ids, in_filters = body.given(*selecting.IDS), selecting.respelled(body.filters)
    for name in selecting.IDS:
        if in_filters.get(name) is not None and ids.setdefault(name, in_filters[name]) != in_filters[name]:
            raise InvalidInputError(f"{name} and filters name different ids.")
    arguments = body.given("messages", "metadata", "infer", "timestamp", "expiration_date", "memory_type")
    if (app := ids.pop("app_id", None)) is not None:
        arguments["metadata"] = {**(body.metadata or {}), "app_id": app}
        ids = ids or ({"agent_id": app} if caller.user_id is None else {})
    arguments = caller.writing(arguments | ids)
    result = caller.memory.add(**arguments)
    if ignored := [name for name in _NOT_HONOURED if (body.model_extra or {}).get(name)]:
        result["warnings"] = [*result.get("warnings", ()), f"Not honoured: {', '.join(ignored)}."]
    return result, arguments


def search(caller: Caller, body: Mem0Search, by_default: int) -> list[Row]:
    if (arguments := selecting.read_arguments(caller, body)) is None:
        return []
    top_k = next(size for size in (body.top_k, body.limit, by_default) if size is not None)
    options = body.given("threshold", "rerank", "explain")
    return caller.memory.search(body.query, top_k=top_k, **options, **arguments)["results"]


def listed(caller: Caller, body: Mem0List, offset: int, size: int) -> Rows:
    if (arguments := selecting.read_arguments(caller, body)) is None:
        return Rows(results=[])
    return caller.memory.get_all(top_k=size, offset=offset, include_history=body.latest_only is False, **arguments)


def count(caller: Caller, body: Mem0List) -> int:
    """For plain ids the store counts. Only filters need each row to be read."""
    ids = selecting.plain_ids(body)
    only_current = not (body.given("reference_date", "known_at") or body.show_expired or body.latest_only is False)
    if ids is not None and only_current:
        return caller.memory.stats(**caller.scoped(ids))["current"]
    total = 0
    while "next_offset" in (page := listed(caller, body, total, MAX_PAGE)):
        total = page["next_offset"]
    return total + len(page["results"])


def update(caller: Caller, memory_id: str, body: Mem0Update) -> Done:
    expiry = body.expiration_date if "expiration_date" in body.model_fields_set else ...
    if body.timestamp is not None and (body.text, body.metadata, expiry) == (None, None, ...):
        raise InvalidInputError("The time at which a memory was told cannot be changed. Delete it, and add it again.")
    return caller.memory.update(caller.own(memory_id), body.text, body.metadata, expiry)


def existing(caller: Caller, memory_id: str) -> Row:
    if (row := caller.get(memory_id)) is None:
        raise NotFoundError(f"Memory with id {memory_id} not found.")
    return row


def delete_selected(caller: Caller, body: Mem0List) -> Done:
    """A condition that is not understood is refused: leaving it out would erase more than was meant."""
    named = body.model_fields_set | (body.model_extra or {}).keys()
    if unknown := sorted(named - _SELECTS_FOR_A_DELETE - _BESIDE_A_DELETE):
        raise InvalidInputError(f"A delete cannot select by {unknown[0]!r:.40}. Nothing was erased.")
    conditions = [body.given(*SCOPE_KEYS), *selecting.conditions_of(body)]
    if selecting.has_wildcard(conditions):
        raise InvalidInputError('"*" erases nothing here. Name each id, or run `mge reset` to erase everything.')
    if (ids := selecting.plain_ids(body)) is not None:
        return caller.delete_all(ids)
    if not _mentions_an_id(conditions):
        raise InvalidInputError("Name at least one of user_id, agent_id, run_id and app_id.")
    everything = body.model_copy(update={"show_expired": True, "latest_only": False})
    while rows := listed(caller, everything, 0, MAX_PAGE)["results"]:
        delete_each(caller, [row["id"] for row in rows])
    return Done(message="Memories deleted successfully!")


def delete_each(caller: Caller, memory_ids: list[str]) -> None:
    """The ids must have been checked against the key."""
    for memory_id in memory_ids:
        with suppress(NotFoundError):  # It went with an earlier one, as its duplicate.
            caller.memory.delete(memory_id)


def _mentions_an_id(node: Any) -> bool:
    if isinstance(node, Mapping):
        named = any(node.get(name) is not None for name in selecting.IDS)
        return named or _mentions_an_id(node.get("AND")) or _mentions_an_id(node.get("OR"))
    return isinstance(node, list) and any(map(_mentions_an_id, node))
