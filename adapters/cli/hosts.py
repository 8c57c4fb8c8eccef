"""`mge install`, `mge uninstall` and `mge backfill`, with one command for each host."""

import os
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memgraph_engine.adapters.cli.models import (
    COST,
    HostModel,
    ModelName,
    ask_for_host_model,
    checked_for_model,
    settings_with,
)
from memgraph_engine.adapters.cli.options import AsJson, Yes
from memgraph_engine.adapters.cli.output import bold, confirm, dim, note, progress, say, show, warn
from memgraph_engine.adapters.cli.rows import counted
from memgraph_engine.adapters.cli.seeding import Seeding, offer_seeds

if TYPE_CHECKING:
    from memgraph_engine import Settings
    from memgraph_engine.adapters.hermes.config import Home
    from memgraph_engine.adapters.hooks.installing.plugin import Plugin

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
ClaudeFolder = Annotated[
    Path | None, typer.Option("--config-dir", metavar="DIR", help="Default: CLAUDE_CONFIG_DIR, else ~/.claude.")
]
OpenClawFile = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="Default: the openclaw.json that OpenClaw would read.")
]
ShowOnly = Annotated[bool, typer.Option("--dry-run", help="Only show what would change.")]
CountOnly = Annotated[bool, typer.Option("--dry-run", help="Only count what would be read.")]
Unasked = Annotated[bool, typer.Option("--yes", "-y", help="Accepted as for install; nothing is asked.")]

_SKIPPED = {
    "automatic": "of cron jobs and subagents",
    "shared_thread": "of threads where the speaker is not recorded",
    "copy": "copied by a compaction, a branch or a retry",
    "undone": "undone",
    "erasure": "that asked to forget something",
    "no_prompt": "that a command or Claude Code itself began",
    "forked": "copied by a fork",
}


@install.command("hermes")
def install_hermes(
    hermes_home: HermesHome = None,
    profile: Profile = None,
    program: Program = None,
    yes: Yes = False,
    seed: Seeding = None,
    as_json: AsJson = False,
) -> None:
    """Install the memory provider in Hermes, do the downloads, switch it on and check it."""
    from memgraph_engine.adapters.hermes.installing import steps
    from memgraph_engine.adapters.hermes.installing.program import find_hermes, find_home

    hermes = find_hermes(find_home(hermes_home, profile), program)
    earlier = steps.active_provider(hermes.home)
    replacing = f" in place of {earlier}" if earlier not in ("", "memgraph") else ""
    confirm(f"Add packages to {hermes.python}, and make this the memory of {hermes.home.root}{replacing}?", yes)
    report = steps.install(hermes, note)
    offer_seeds(_hermes_settings(hermes.home), [], seed, yes=yes)  # The provider mirrors Hermes's own MEMORY.md.
    show(report, as_json, _describe_installed)


@uninstall.command("hermes")
def uninstall_hermes(
    hermes_home: HermesHome = None,
    profile: Profile = None,
    program: Program = None,
    yes: Unasked = False,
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
    model: ModelName = None,
    user_id: Annotated[
        str | None, typer.Option(metavar="ID", help="Who used Hermes on this machine. Default: MGE_USER_ID.")
    ] = None,
    dry_run: CountOnly = False,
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
    if model:
        checked_for_model(settings)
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
            result["added"] = store_history(memory, history.turns, progress=report)
    show(result, as_json, _describe_backfill)


@install.command("claude-code")
def install_claude_code(
    folder: ClaudeFolder = None,
    yes: Yes = False,
    seed: Seeding = None,
    host_model: HostModel = None,
    dry_run: ShowOnly = False,
    as_json: AsJson = False,
) -> None:
    """Add the plugin to Claude Code's user settings, and do the downloads."""
    from memgraph_engine.adapters.claude_code.installing import ClaudeCodePlugin

    _install_plugin(ClaudeCodePlugin(folder), "Claude Code", yes, seed, host_model, dry_run, as_json)


@uninstall.command("claude-code")
def uninstall_claude_code(folder: ClaudeFolder = None, yes: Unasked = False, as_json: AsJson = False) -> None:
    """Remove the plugin and its lines in the settings. The memories stay."""
    from memgraph_engine.adapters.claude_code.installing import ClaudeCodePlugin

    _uninstall_plugin(ClaudeCodePlugin(folder), as_json)


@backfill.command("claude-code")
def backfill_claude_code(
    folder: ClaudeFolder = None,
    user_id: Annotated[str | None, typer.Option(metavar="ID", help="Default: MGE_USER_ID.")] = None,
    model: ModelName = None,
    dry_run: CountOnly = False,
    as_json: AsJson = False,
) -> None:
    """Learn from Claude Code's transcripts, each turn under its own date and project.

    The files are only read, and no model is called without --model. It is safe to stop this and run it again.
    """
    from memgraph_engine.adapters.claude_code.installing import config_folder
    from memgraph_engine.adapters.claude_code.transcripts import read_history
    from memgraph_engine.adapters.hosting.backfill import store_calls

    settings = settings_with(model)
    user_id = settings.user_id if user_id is None else user_id
    history = read_history(config_folder(folder), settings.home, user_id, claim=not dry_run)
    result: dict[str, Any] = {
        "conversations": len({prompt.session_id for prompt, *_ in history.turns}),
        "turns": len(history.turns),
        "projects": Counter(prompt.project for prompt, *_ in history.turns if prompt.project),
        "skipped": history.skipped,
        "warnings": history.warnings,
        "added": None,
    }
    if not dry_run:
        from memgraph_engine import Memory

        events = [event for turn in history.turns for event in turn]
        with Memory(settings) as memory, progress("Messages", len(events)) as report:
            result["added"] = store_calls(memory, (event.as_call() for event in events), report)
    show(result, as_json, _describe_backfill)


@install.command("openclaw")
def install_openclaw(
    file: OpenClawFile = None,
    yes: Yes = False,
    seed: Seeding = None,
    host_model: HostModel = None,
    dry_run: ShowOnly = False,
    as_json: AsJson = False,
) -> None:
    """Put the plugin in OpenClaw's memory slot, let it read conversations, and do the downloads."""
    from memgraph_engine.adapters.openclaw.installing import OpenClawPlugin

    _install_plugin(OpenClawPlugin(file), "OpenClaw", yes, seed, host_model, dry_run, as_json)


@uninstall.command("openclaw")
def uninstall_openclaw(file: OpenClawFile = None, yes: Unasked = False, as_json: AsJson = False) -> None:
    """Remove the plugin, and give the memory slot back. The memories stay."""
    from memgraph_engine.adapters.openclaw.installing import OpenClawPlugin

    _uninstall_plugin(OpenClawPlugin(file), as_json)


def _install_plugin(
    plugin: "Plugin", host: str, yes: bool, seed: bool | None, host_model: bool | None, dry_run: bool, as_json: bool
) -> None:
    from memgraph_engine import Settings
    from memgraph_engine.adapters.hooks import own_model
    from memgraph_engine.adapters.hooks.folder import Folder

    settings, steps = Settings(), plugin.plan()
    consent = Folder(settings.home).consent(plugin.agent_id)
    if host_model is None:
        host_model = consent.is_file() or (not dry_run and ask_for_host_model(host, yes=yes))
    program = own_model.find_program(plugin.program) if host_model else None
    if program:
        steps.append(f"let {host}'s model read conversations in the background: {COST}")
    elif consent.is_file():
        steps.append(f"stop {host}'s model from reading conversations")
    tell = say if dry_run and not as_json else note
    tell("This would:" if dry_run else "This will:")
    for step in steps:
        tell(f"  {step}")
    for warning in plugin.warnings:
        warn(warning)
    # The plugin is told MGE_HOME. The others may be secrets, and are not written anywhere.
    if names := [f"MGE_{name.upper()}" for name in sorted(settings.model_fields_set - {"home"})]:
        warn(f"{host} must be started with these variables too: {', '.join(names)}.")
    if not dry_run:
        from memgraph_engine import Memory

        confirm("Go on?", yes)
        with Memory(settings) as memory:
            memory.server.install()
        plugin.install(settings.home)
        if program:
            own_model.turn_on(consent, program, plugin.variables())
        else:
            consent.unlink(missing_ok=True)
        offer_seeds(settings, [plugin.notes_folder()], seed, yes=yes)
    done = "Nothing was changed." if dry_run else f"{host} now remembers. Restart it if it is running."
    show({"changes": steps, "dry_run": dry_run}, as_json, lambda _: say(done))


def _uninstall_plugin(plugin: "Plugin", as_json: bool) -> None:
    from memgraph_engine import Settings
    from memgraph_engine.adapters.hooks.folder import Folder

    changes = plugin.uninstall()
    if (consent := Folder(Settings().home).consent(plugin.agent_id)).is_file():
        consent.unlink()
        changes.append(f"remove {consent}")
    show({"changes": changes}, as_json, _describe_undone)


def _hermes_settings(home: "Home") -> "Settings":
    from memgraph_engine.adapters.hermes.backfill import profile_variables
    from memgraph_engine.adapters.hermes.config import engine_settings, load_config

    return engine_settings(load_config(home), {**os.environ, **profile_variables(home)}.get)


def _describe_undone(result: dict[str, Any]) -> None:
    say("Done, and your memories are kept:" if result["changes"] else "It was not installed.")
    for change in result["changes"]:
        say(f"  {change}")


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
    for name, turns in (result.get("users") or result.get("projects", {})).items():
        say(f"  {name}: {counted(turns, 'turn')}")
    for reason, turns in result["skipped"].items():
        say(dim(f"  Left out {counted(turns, 'turn')} {_SKIPPED[reason]}."))
