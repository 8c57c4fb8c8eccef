"""`mge install`, `mge uninstall` and `mge backfill`, with one command for each host."""

import os
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from memgraph_engine.adapters.cli.options import AsJson, Yes
from memgraph_engine.adapters.cli.output import bold, confirm, dim, note, progress, say, show
from memgraph_engine.adapters.cli.rows import counted
from memgraph_engine.errors import InvalidInputError

app = typer.Typer()
install = typer.Typer(help="Give an agent this memory.")
uninstall = typer.Typer(help="Take this memory out of an agent. The memories stay.")
backfill = typer.Typer(help="Learn from an agent's past conversations.")
app.add_typer(install, name="install")
app.add_typer(uninstall, name="uninstall")
app.add_typer(backfill, name="backfill")

HermesHome = Annotated[Path | None, typer.Option(metavar="DIR", help="Default: HERMES_HOME, else Hermes's own.")]
Profile = Annotated[str | None, typer.Option(metavar="NAME", help="A Hermes profile. Default: the active one.")]
Program = Annotated[Path | None, typer.Option("--hermes", metavar="PATH", help="The hermes command, or its Python.")]

_SKIPPED = {
    "automatic": "of cron jobs and subagents",
    "shared_thread": "of threads where the speaker is not recorded",
    "copy": "copied by a compaction, a branch or a retry",
    "undone": "undone",
    "erasure": "that asked to forget something",
}


@install.command("hermes")
def install_hermes(
    hermes_home: HermesHome = None,
    profile: Profile = None,
    program: Program = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Install the memory provider in Hermes, do the downloads, switch it on and check it."""
    from memgraph_engine.adapters.hermes.installing import steps
    from memgraph_engine.adapters.hermes.installing.program import find_hermes, find_home

    hermes = find_hermes(find_home(hermes_home, profile), program)
    earlier = steps.active_provider(hermes.home)
    replacing = f" in place of {earlier}" if earlier not in ("", "memgraph") else ""
    confirm(f"Add packages to {hermes.python}, and make this the memory of {hermes.home.root}{replacing}?", yes)
    show(steps.install(hermes, note), as_json, _describe_installed)


@uninstall.command("hermes")
def uninstall_hermes(
    hermes_home: HermesHome = None,
    profile: Profile = None,
    program: Program = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Accepted as for install; nothing is asked.")] = False,
    as_json: AsJson = False,
) -> None:
    """Switch the provider off, and remove what the install added. The memories and the settings stay."""
    from memgraph_engine.adapters.hermes.installing import steps
    from memgraph_engine.adapters.hermes.installing.program import find_hermes, find_home

    show(steps.uninstall(find_hermes(find_home(hermes_home, profile), program)), as_json, _describe_removed)


@backfill.command("hermes")
def backfill_hermes(
    hermes_home: HermesHome = None,
    profile: Profile = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Also extract with this model, at MGE_LLM_BASE_URL.")
    ] = None,
    user_id: Annotated[
        str | None, typer.Option(metavar="ID", help="Who used Hermes on this machine. Default: MGE_USER_ID.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count what would be read.")] = False,
    as_json: AsJson = False,
) -> None:
    """Learn from the conversations in Hermes's state.db, each under its own date.

    The file is only read. It is safe to stop this and run it again.
    """
    from memgraph_engine import Memory
    from memgraph_engine.adapters.hermes.backfill import profile_variables, read_history, store_history
    from memgraph_engine.adapters.hermes.config import engine_settings, load_config
    from memgraph_engine.adapters.hermes.installing.program import find_home

    home = find_home(hermes_home, profile)
    config = load_config(home)
    variables = {**os.environ, **profile_variables(home), "MGE_LLM_MODEL": model or ""}
    settings = engine_settings(config, variables.get, with_llm=bool(model))
    if model and not settings.llm_base_url:
        raise InvalidInputError("--model needs MGE_LLM_BASE_URL, the address of an OpenAI-compatible server.")
    history = read_history(home, config, settings.user_id if user_id is None else user_id)
    result: dict[str, Any] = {
        "conversations": len({turn.exchange.session_id for turn in history.turns}),
        "turns": len(history.turns),
        "users": Counter(turn.user_id for turn in history.turns),
        "skipped": history.skipped,
        "added": None,
    }
    if not dry_run:
        with Memory(settings) as memory, progress("Turns", len(history.turns)) as report:
            result["added"] = store_history(memory, history.turns, refine=bool(model), progress=report)
    show(result, as_json, _describe_backfill)


def _describe_installed(report: dict[str, Any]) -> None:
    say(bold("Hermes now remembers.", "green"), " Restart it if it is running.")
    for name, value in report.items():
        say(dim(f"  {name:<12}"), str(value))
    say("To learn from its past conversations, run ", bold("mge backfill hermes"), ".")


def _describe_removed(result: dict[str, Any]) -> None:
    say(f"Hermes now uses {result['provider'] or 'only its built-in memory'}. Your memories are kept.")
    if result["removed"]:
        say(f"Removed {counted(len(result['removed']), 'package')} from its Python.")


def _describe_backfill(result: dict[str, Any]) -> None:
    read = f"{counted(result['turns'], 'turn')} of {counted(result['conversations'], 'conversation')}"
    if result["added"] is None:
        say(f"Would read {read}. Nothing was written.")
    else:
        say(f"Read {read}: {counted(result['added'], 'new memory', 'new memories')}.")
    for user_id, turns in result["users"].items():
        say(f"  {user_id}: {counted(turns, 'turn')}")
    for reason, turns in result["skipped"].items():
        say(dim(f"  Left out {counted(turns, 'turn')} {_SKIPPED[reason]}."))
