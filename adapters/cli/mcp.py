"""`mge mcp`."""

from typing import Annotated

import typer

from memgraph_engine.adapters.cli.options import InLane, RunId, UserId
from memgraph_engine.adapters.cli.output import exit_at_once, note
from memgraph_engine.errors import InvalidInputError

app = typer.Typer()

_DEFAULT_PORT = 8765
_OLDEST_SDK = (1, 26)


@app.command()
def mcp(
    http: Annotated[bool, typer.Option("--http", help="Serve streamable HTTP on 127.0.0.1, and not stdio.")] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help=f"Implies --http. Default: {_DEFAULT_PORT}.")
    ] = None,
    user_id: UserId = None,
    agent_id: Annotated[str, typer.Option(metavar="ID", help="The agent that new memories are tagged with.")] = "mcp",
    run_id: RunId = None,
    lane: InLane = None,
) -> None:
    """Serve the memory tools to an MCP client."""
    _check_sdk()
    from memgraph_engine import Settings
    from memgraph_engine.adapters.mcp.backend import Backend

    settings = Settings()
    user = settings.user_id if user_id is None else user_id
    if not user.strip():
        raise InvalidInputError("--user-id is empty.")
    if http or port is not None:
        from memgraph_engine.adapters.mcp import streamable_http

        listener, url = streamable_http.listen(_DEFAULT_PORT if port is None else port)
        note(f"Serving MCP at {url}")
        api_key = settings.api_key.get_secret_value() if settings.api_key else None
        streamable_http.serve(Backend(settings, user, agent_id, run_id, lane), listener, api_key)
    else:
        from memgraph_engine.adapters.mcp import stdio

        stdio.serve(lambda: Backend(settings, user, agent_id, run_id, lane))
        exit_at_once()


@app.command("claude-code-tools", hidden=True)
def claude_code_tools(home: Annotated[str | None, typer.Argument(help="Default: MGE_HOME.")] = None) -> None:
    """The MCP server of the Claude Code plugin."""
    _check_sdk()
    from memgraph_engine.adapters.claude_code.tools import Relay
    from memgraph_engine.adapters.hooks.client import default_home
    from memgraph_engine.adapters.mcp import stdio

    stdio.serve(lambda: Relay(home or default_home()))


def _check_sdk() -> None:
    from importlib import metadata

    remedy = "Install memgraph-engine with its `mcp` extra: in a clone, `pip install '.[mcp]'`."
    try:
        version = metadata.version("mcp")
    except metadata.PackageNotFoundError:
        raise InvalidInputError(f"The MCP SDK is not installed. {remedy}") from None
    if tuple(int(part) for part in version.split(".")[:2] if part.isdigit()) < _OLDEST_SDK:
        raise InvalidInputError(f"The MCP SDK {version} is too old. {remedy}")
