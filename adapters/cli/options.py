"""The options that several commands share, and the engine that they open."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memgraph_engine.errors import InvalidInputError

if TYPE_CHECKING:
    from memgraph_engine import Memory
    from memgraph_engine.api.arguments import ScopeArguments

UserId = Annotated[str | None, typer.Option(metavar="ID", help="Whose memory. Default: MGE_USER_ID, else 'me'.")]
AgentId = Annotated[str | None, typer.Option(metavar="ID", help="The agent that was told.")]
RunId = Annotated[str | None, typer.Option(metavar="ID", help="The conversation or run.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for confirmation.")]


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
