"""The keyword arguments that several calls share."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, TypeVar

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.recall.view import ReadOptions
from memgraph_engine.rules.collections import KNOWLEDGE, checked_collections
from memgraph_engine.rules.filters import select
from memgraph_engine.rules.instants import TimeLike, parse_optional
from memgraph_engine.rules.limits import checked_count
from memgraph_engine.rules.scope import Scope
from memgraph_engine.writing.submissions import Submission

T = TypeVar("T")
Messages: TypeAlias = object
"""A text, a dictionary or a framework's message, or a list of those."""
Progress: TypeAlias = Callable[[int], None]
"""Called with the number of memories, or of messages, so far."""


class ScopeArguments(TypedDict, total=False):
    user_id: str | None
    agent_id: str | None
    run_id: str | None


class WriteArguments(ScopeArguments, total=False):
    metadata: Mapping[str, Any] | None
    timestamp: TimeLike | None
    valid_from: TimeLike | None
    valid_to: TimeLike | None
    expiration_date: TimeLike | None
    supersedes: str | Sequence[str] | None
    standing: bool | None


class ReadArguments(ScopeArguments, total=False):
    filters: Mapping[str, Any] | None
    reference_date: TimeLike | None
    known_at: TimeLike | None
    show_expired: bool
    collections: Sequence[str | Mapping[str, Any]] | None


class SearchArguments(ReadArguments, total=False):
    top_k: int | None
    limit: int | None
    threshold: float | None
    rerank: bool
    explain: bool
    lane: str | None
    task_tags: Sequence[str] | None


def check_names(arguments: Mapping[str, Any], allowed: Any) -> None:
    if unknown := sorted(arguments.keys() - allowed.__annotations__.keys()):
        raise InvalidInputError(f"Unknown argument {unknown[0]!r:.40}.")


def read_options(arguments: Mapping[str, Any], allowed: Any = ReadArguments) -> ReadOptions:
    check_names(arguments, allowed)
    get = arguments.get
    return ReadOptions(
        select(get("user_id"), get("agent_id"), get("run_id"), get("filters")),
        parse_optional(get("reference_date"), "reference_date"),
        parse_optional(get("known_at"), "known_at"),
        bool(get("show_expired")),
        checked_collections(get("collections")),
    )


def knowledge_scope(scope: ScopeArguments) -> Scope:
    check_names(scope, ScopeArguments)
    return replace(Scope.of(**scope), collection=KNOWLEDGE)


def checked_path(path: object, name: str = "path") -> Path:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    with suppress(UnicodeEncodeError):
        if isinstance(text, str) and text and b"\0" not in os.fsencode(text):
            return Path(os.path.expanduser(text))
    raise InvalidInputError(f"{name} must name a file, not {path!r:.60}.")


def checked_items(values: Iterable[T], name: str, kind: type, wording: str) -> list[T]:
    """A lone text is refused, which would otherwise be taken letter by letter."""
    if not isinstance(values, str | bytes | Mapping) and isinstance(values, Iterable):
        items = list(values)
        if all(isinstance(item, kind) for item in items):
            return items
    raise InvalidInputError(f"{name} must be a list of {wording}.")


def checked_progress(progress: Progress | None) -> Progress:
    if progress is not None and not callable(progress):
        raise InvalidInputError(f"progress must be a function, not {type(progress).__name__}.")
    return progress or (lambda _: None)


def size_of(top_k: int | None, limit: int | None, most: int | None = None) -> int | None:
    """mem0 2.x says `top_k`, and 1.x `limit`."""
    if top_k is not None:
        return checked_count(top_k, "top_k", most)
    return None if limit is None else checked_count(limit, "limit", most)


def read_calls(calls: Iterable[Mapping[str, Any]], read: Any, required: Sequence[str]) -> list[list[Submission]]:
    """Check a whole batch before any of it is written."""
    if isinstance(calls, str | Mapping) or not isinstance(calls, Iterable):
        raise InvalidInputError("calls must be a list of dictionaries, one for each call.")
    submissions = []
    for index, call in enumerate(calls):
        try:
            if not isinstance(call, Mapping):
                raise InvalidInputError(f"It must be a dictionary, not {type(call).__name__}.")
            if missing := [name for name in required if name not in call]:
                raise InvalidInputError(f"It has no {missing[0]}.")
            found = read(**{str(name): value for name, value in call.items()})
        except InvalidInputError as error:
            numbered = InvalidInputError(f"Call {index}: {error}")
            numbered.cause_in_call = str(error)
            raise numbered from None
        submissions.append(found if isinstance(found, list) else [found])
    return submissions
