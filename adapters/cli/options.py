"""The options that several commands share, and the engine that they open."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memgraph_engine.errors import InvalidInputError

if TYPE_CHECKING:
    from memgraph_engine import Memory
    from memgraph_engine.toolkit import ReadArguments, ScopeArguments

UserId = Annotated[str | None, typer.Option(metavar="ID", help="Whose memory. Default: MGE_USER_ID, else 'me'.")]
AgentId = Annotated[str | None, typer.Option(metavar="ID", help="The agent that was told.")]
RunId = Annotated[str | None, typer.Option(metavar="ID", help="The conversation or run.")]
InLane = Annotated[str | None, typer.Option(metavar="NAME", help="Serve only what lies in this lane of the user.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for confirmation.")]
MemoryId = Annotated[str, typer.Argument(metavar="ID", help="A memory's id, as `mge list` shows it.")]
AsOf = Annotated[
    str | None,
    typer.Option("--as-of", "--reference-date", metavar="TIME", help="What held at that time. Default: now."),
]
KnownAt = Annotated[str | None, typer.Option(metavar="TIME", help="Use only what had been recorded by that time.")]
TopK = Annotated[int | None, typer.Option("--top-k", "--limit", metavar="N", help="At most this many results.")]
Filters = Annotated[str | None, typer.Option(metavar="JSON", help='Conditions on metadata: \'{"topic": "food"}\'.')]
ShowExpired = Annotated[bool, typer.Option("--show-expired", help="Include memories past their expiration date.")]
Collections = Annotated[
    list[str] | None,
    typer.Option("--collection", metavar="NAME[=WEIGHT]", help="memory (the default) or knowledge. Repeatable."),
]

_MOST_INPUT_BYTES = 4_000_000


def open_memory() -> "Memory":
    """The engine, as the MGE_* settings describe it. Use it in a `with`."""
    from memgraph_engine import Memory

    return Memory()


def write_scope(user_id: str | None, agent_id: str | None = None, run_id: str | None = None) -> "ScopeArguments":
    """A write always has a user."""
    from memgraph_engine import Settings

    return {"user_id": Settings().user_id if user_id is None else user_id, "agent_id": agent_id, "run_id": run_id}


def read_scope(user_id: str | None, agent_id: str | None = None, run_id: str | None = None) -> "ScopeArguments":
    """A read that names only an agent or a run is not narrowed to the default user."""
    if agent_id is None and run_id is None:
        return write_scope(user_id)
    return {"user_id": user_id, "agent_id": agent_id, "run_id": run_id}


def read_arguments(
    ids: tuple[str | None, str | None, str | None],
    as_of: str | None,
    known_at: str | None,
    filters: str | None,
    show_expired: bool = False,
    collections: list[str] | None = None,
) -> "ReadArguments":
    """`ids` are the user, the agent and the run. Filters that name one of them need no default user."""
    conditions = json_object(filters, "--filters")
    scoped_by_filters = not any(ids) and _names_a_scope(conditions)
    scope: ScopeArguments = {} if scoped_by_filters else read_scope(*ids)
    return {
        **scope,
        "reference_date": as_of,
        "known_at": known_at,
        "filters": conditions,
        "show_expired": show_expired,
        "collections": [_collection(given) for given in collections] if collections else None,
    }


def has_subcommand(context: typer.Context) -> bool:
    """Options before a subcommand are refused, since they would not reach it."""
    if context.invoked_subcommand and any(value not in (None, False) for value in context.params.values()):
        raise typer.BadParameter(f"Put options after `{context.invoked_subcommand}`")
    return context.invoked_subcommand is not None


def text_or_stdin(text: str) -> str:
    """`-` stands for standard input."""
    if text != "-":
        return text
    from memgraph_engine.toolkit import decoded

    given = sys.stdin.buffer.read(_MOST_INPUT_BYTES + 1) if sys.stdin else b""
    if len(given) > _MOST_INPUT_BYTES:
        raise InvalidInputError(f"Standard input is longer than {_MOST_INPUT_BYTES:,} bytes.")
    return decoded(given, "Standard input").replace("\r\n", "\n").strip()


def json_object(text: str | None, option: str) -> dict[str, Any] | None:
    if text is None:
        return None
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f'{option} is not JSON ({error!s:.80}). Write it as \'{{"key": "value"}}\'.') from None
    if not isinstance(value, dict):
        raise InvalidInputError(f'{option} must be a JSON object, such as \'{{"key": "value"}}\'.')
    return value


def _collection(given: str) -> dict[str, Any]:
    name, has_weight, weight = given.partition("=")
    try:
        return {"name": name, "weight": float(weight) if has_weight else 1.0}
    except ValueError:
        raise InvalidInputError(
            f"--collection takes NAME or NAME=WEIGHT, such as knowledge=0.5, not {given!r:.40}."
        ) from None


def _names_a_scope(conditions: object) -> bool:
    level = [conditions]
    while groups := [group for group in level if isinstance(group, dict)]:
        if any(name in group for group in groups for name in ("user_id", "agent_id", "run_id")):
            return True
        lists = [group.get(word) for group in groups for word in ("AND", "OR")]
        level = [part for parts in lists if isinstance(parts, list) for part in parts]
    return False
