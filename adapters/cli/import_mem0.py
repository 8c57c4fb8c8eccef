"""`mge import-mem0`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from memgraph_engine.adapters.cli.options import AsJson, RestoreDeleted, open_memory
from memgraph_engine.adapters.cli.output import bold, dim, note, progress, say, show
from memgraph_engine.adapters.cli.rows import counted
from memgraph_engine.errors import InvalidInputError

app = typer.Typer()

_LISTED = 10
_COUNTS = {
    "imported": "imported",
    "updated": "edited in mem0 since the last import",
    "unchanged": "here already",
    "earlier_versions": "earlier wordings, kept as history",
    "superseded": "superseded: see `mge list --history`",
    "expired": "expired, paused or archived: see `mge list --show-expired`",
    "in_conflict": "in conflict: see `mge conflicts`",
    "relations": "relations, kept as edges",
    "deleted": "deleted in mem0, and left out",
    "erased": "of those erased here too",
    "skipped": "skipped",
}


@app.command()
def import_mem0(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="JSON, JSON Lines, CSV, Markdown, a zip or history.db; - is stdin."),
    ] = None,
    history: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="mem0's history, for edits and deletions. Repeatable.")
    ] = None,
    user_id: Annotated[str | None, typer.Option(metavar="ID", help="Put every row under this user.")] = None,
    default_user_id: Annotated[str | None, typer.Option(metavar="ID", help="The user of rows that name none.")] = None,
    infer: Annotated[bool, typer.Option("--infer", help="Let the LLM find entities and edges.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only read the export, and say what it holds.")] = False,
    restore_deleted: RestoreDeleted = False,
    from_neo4j: Annotated[str | None, typer.Option(metavar="URI", help="Read a mem0 1.x graph there.")] = None,
    neo4j_user: Annotated[str, typer.Option(metavar="NAME", help="The user for --from-neo4j.")] = "neo4j",
    neo4j_password: Annotated[
        str | None, typer.Option(metavar="TEXT", envvar="MEM0_NEO4J_PASSWORD", help="Its password.")
    ] = None,
    neo4j_database: Annotated[str | None, typer.Option(metavar="NAME", help="Its database.")] = None,
    as_json: AsJson = False,
) -> None:
    """Import what mem0 has exported, with its ids and times.

    It can be stopped, and run again: nothing is imported twice.
    """
    from memgraph_engine.adapters.mem0.database_records import GraphLogin
    from memgraph_engine.adapters.mem0.entries import Owners
    from memgraph_engine.adapters.mem0.importer import Export, import_mem0

    if not files and history:
        files, history = history, None
    if not files and not from_neo4j:
        raise InvalidInputError("Name a file to import, or a graph with --from-neo4j. See `mge import-mem0 --help`.")
    graph = GraphLogin(from_neo4j, neo4j_user, neo4j_password, neo4j_database) if from_neo4j else None
    export, owners = Export(files or (), history or (), graph), Owners(user_id, default_user_id)
    with open_memory() as memory:
        try:
            report = import_mem0(
                memory, export, owners, infer=infer, dry_run=dry_run, restore_deleted=restore_deleted, progress=progress
            )
        except KeyboardInterrupt:
            note("What was imported stays. Run the same command again to go on.")
            raise
    show(report, as_json, _describe)


def _describe(report: dict[str, Any]) -> None:
    owners = sorted(report["owners"].items(), key=lambda pair: (-pair[1], pair[0]))
    named = [f"{owner} ({count:,})" for owner, count in owners[:_LISTED]]
    named += [f"{len(owners) - _LISTED:,} more"] if len(owners) > _LISTED else []
    of_whom = f", of {', '.join(named)}" if named else ""
    say("The export holds ", bold(counted(report["memories"], "memory", "memories")), f"{of_whom}.")
    for name, meaning in _COUNTS.items():
        if report[name] or (name == "imported" and not report["dry_run"]):
            say(bold(f"{report[name]:>9,}  "), meaning)
    for row in report["skipped_rows"][:_LISTED]:
        say(" " * 11, dim(f"{row['file']}, {row['row']}: "), row["reason"])
    if report["skipped"] > _LISTED:
        say(" " * 11, dim("--json lists more."))
    if report["dry_run"]:
        say("Nothing was written.")
    elif users := [owner.removeprefix("user ") for owner, _ in owners if owner.startswith("user ")]:
        note(dim(f'See them with: mge list --user-id "{users[0]}"'))
