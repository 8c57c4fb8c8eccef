"""`mge import-chats`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from memgraph_engine.adapters.cli.models import ModelName, settings_with
from memgraph_engine.adapters.cli.options import AsJson, UserId
from memgraph_engine.adapters.cli.output import dim, note, progress, say, show
from memgraph_engine.adapters.cli.rows import counted

app = typer.Typer()

_LEFT_OUT = {
    "private": ("conversation", "that ChatGPT was told not to remember"),
    "empty": ("conversation", "with no text"),
    "unreadable": ("conversation", "that cannot be read"),
    "abandoned": ("message", "on branches that were not kept"),
}


@app.command()
def import_chats(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The zip, its folder, or its conversations.json.")],
    user_id: UserId = None,
    model: ModelName = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only read the export, and say what it holds.")] = False,
    as_json: AsJson = False,
) -> None:
    """Learn from ChatGPT's or Claude's data export, each turn under its own date.

    No language model is called without --model. It can be stopped, and run again: nothing is imported twice.
    """
    from memgraph_engine import Memory
    from memgraph_engine.adapters.chats import importer
    from memgraph_engine.toolkit import checked_id

    settings = settings_with(model)
    user = str(checked_id(settings.user_id if user_id is None else user_id, "user_id"))
    with Memory(settings) as memory:
        try:
            report = importer.import_chats(memory, path, user, dry_run=dry_run, progress=progress)
        except KeyboardInterrupt:
            note("What was imported stays. Run the same command again to go on.")
            raise
    show(report, as_json, _describe)


def _describe(report: dict[str, Any]) -> None:
    days = f", from {report['first']} to {report['last']}" if report["turns"] else ""
    say(f"Read {counted(report['turns'], 'turn')} of {counted(report['conversations'], 'conversation')}{days}.")
    for name, (what, why) in _LEFT_OUT.items():
        if report[name]:
            say(dim(f"  Left out {counted(report[name], what)} {why}."))
    if report["already_here"]:
        say(f"Imported before: {counted(report['already_here'], 'turn')}.")
    added = f"Added {counted(report['added'], 'memory', 'memories')}."
    say("Nothing was written." if report["dry_run"] else added)
