"""mem0's ways of calling add, search and get_all, and what its callers expect back beside our results."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

from memgraph_engine.api.mem0_config import warn_of_arguments
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.results import Row
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.scope import SCOPE_KEYS

Method = TypeVar("Method", bound=Callable[..., Any])

# Before 1.0 these were not keyword-only.
_POSITIONS = {
    "add": ("messages", *SCOPE_KEYS, "metadata"),
    "search": ("query", *SCOPE_KEYS, "limit", "filters"),
    "get_all": (*SCOPE_KEYS, "limit"),
}
# mem0 2.x swallows any name. We take only those of its own clients, so that a misspelt `known_at` is still an error.
_OF_CLIENTS = ("version", "api_version", "output_format")
_NOT_HONOURED = {
    "add": ("prompt", "llm", "async_mode", "custom_instructions", "includes", "excludes", *_OF_CLIENTS),
    "search": ("keyword_search", "filter_memories", "fields", *_OF_CLIENTS),
    "get_all": ("fields", *_OF_CLIENTS),
}


class _Facade(Protocol):
    _has_graph_store: bool

    def get(self, memory_id: str) -> Row | None: ...


def also_as_in_mem0(method: Method) -> Method:
    name = method.__name__

    @wraps(method)
    def call(memory: _Facade, /, *positional: Any, **named: Any) -> Any:
        arguments = _by_name(name, positional, named)
        if ignored := [key for key in _NOT_HONOURED[name] if arguments.pop(key, None) is not None]:
            warn_of_arguments(name, ignored)
        if name == "add":
            _scope_from_filters(arguments)
        result = method(memory, **arguments)
        if name == "add" and not arguments.get("infer", True):
            _name_the_speakers(result["results"], arguments["messages"])
        if memory._has_graph_store:
            result["relations"] = _relations(memory, name, result["results"])
        return result

    return cast(Method, call)


def _by_name(call: str, positional: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
    names = _POSITIONS[call]
    if len(positional) > len(names):
        raise InvalidInputError(f"{call} takes only {', '.join(names)} by position. Name the other arguments.")
    if twice := [name for name in names[: len(positional)] if name in named]:
        raise InvalidInputError(f"{call} was given {twice[0]} twice.")
    return dict(zip(names, positional, strict=False)) | named


def _scope_from_filters(arguments: dict[str, Any]) -> None:
    filters = arguments.pop("filters", None) or {}
    if not isinstance(filters, Mapping):
        raise InvalidInputError(f"filters must be a dictionary, not {type(filters).__name__}.")
    for key in SCOPE_KEYS:
        if filters.get(key) is not None:
            if arguments.get(key) not in (None, filters[key]):
                raise InvalidInputError(f"{key} and filters name different ids.")
            arguments[key] = filters[key]
    if others := [f"filters[{key!r}]" for key in filters if key not in SCOPE_KEYS]:
        warn_of_arguments("add", others)


def _name_the_speakers(results: list[dict[str, Any]], messages: Any) -> None:
    """With `infer=False`, mem0 says whose message each result was. A plain text has no speaker to name."""
    turns = [
        one for one in (messages if isinstance(messages, list | tuple) else [messages]) if isinstance(one, Mapping)
    ]
    turns = [turn for turn in turns if turn.get("role") not in ("system", "developer") and turn.get("content")]
    for index, written in enumerate(results):
        same_text = (turn for turn in turns if turn["content"] == written["memory"])
        if turn := turns[index] if len(turns) == len(results) else next(same_text, None):
            written |= {"actor_id": turn.get("name"), "role": turn.get("role") or "user"}


def _relations(memory: _Facade, call: str, results: list[Any]) -> Any:
    if call != "add":
        return _edges(results, "destination" if call == "search" else "target")
    rows = [row for written in results if written["event"] != "NOOP" and (row := memory.get(written["id"]))]
    return {"deleted_entities": [], "added_entities": [[edge] for edge in _edges(rows, "target")]}


def _edges(rows: Iterable[Row], end: str) -> list[dict[str, str]]:
    """As mem0 writes them: in lower case, with the user's id for the user."""
    found = {
        tuple(
            (row["user_id"] or SELF if name == SELF else name).lower().replace(" ", "_")
            for name in (claim["subject"], claim["predicate"], claim["object"])
        ): None
        for row in rows
        for claim in row["claims"]
        if claim["object"] is not None and claim["stance"] in ("holds", "changed")
    }
    return [dict(zip(("source", "relationship", end), edge, strict=True)) for edge in found]
