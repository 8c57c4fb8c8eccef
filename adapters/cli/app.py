"""Puts the commands together, and turns every failure into an exit code and one line."""

import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from memgraph_engine.adapters.cli import output
from memgraph_engine.errors import MemoryEngineError

# Each module has an `app = typer.Typer()`. All are imported for `--help`, so they import the engine inside commands.
COMMAND_MODULES = [
    "demo",
    "adding",
    "asking",
    "listing",
    "standing",
    "log",
    "themes",
    "lanes",
    "reviewing",
    "upkeep",
    "erasing",
    "knowledge",
    "import_chats",
    "import_mem0",
    "query",
    "backup",
    "evaluate",
    "mcp",
    "serve",
    "browse",
    "hosts",
    "db",
]

_INTERRUPTED = 130


def build() -> typer.Typer:
    # Help drawn with rich takes three times as long to appear.
    app = typer.Typer(
        add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback(invoke_without_command=True)(_root)
    for name in COMMAND_MODULES:
        app.add_typer(import_module(f"{__package__}.{name}").app)
    return app


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit code."""
    output.prepare_streams()
    # With no handler, Python would print the driver's retries and the hub client's advice.
    for library in ("neo4j", "huggingface_hub"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    try:
        code = typer.main.get_command(build()).main(arguments, prog_name="mge", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has what it wanted, as `head` does. Python flushes once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (KeyboardInterrupt, typer.Abort):
        code = _INTERRUPTED
    except Exception as error:
        if os.environ.get("MGE_TRACEBACK"):
            raise
        output.error(_cause(error))
        return int(getattr(error, "exit_code", 1))
    if code == _INTERRUPTED:
        output.error("Interrupted.")
    return code if isinstance(code, int) else 0


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryEngineError):
        return str(error)
    # A usage error. Its class is click's or typer's own copy of it, depending on typer's version.
    if format_message := getattr(error, "format_message", None):
        context = getattr(error, "ctx", None)
        return f"{format_message().rstrip('.')}. See `{context.command_path if context else 'mge'} --help`."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"Unexpected {type(error).__name__}: {error!s:.300}. Set MGE_TRACEBACK=1 to see where."


def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Graph memory for AI agents: what is true now, what was true then, and how things connect.

    Start with `mge demo`.
    """
    if version:
        from importlib import metadata

        output.say(f"memgraph-engine {metadata.version('memgraph-engine')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())
