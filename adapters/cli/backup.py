"""`mge export`, `mge import` and `mge reembed`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli.options import AsJson, RestoreDeleted, open_memory
from memgraph_engine.adapters.cli.output import progress, say, show

if TYPE_CHECKING:
    from memgraph_engine.results import Exported, Imported, Reembedded

app = typer.Typer()

_File = Annotated[Path, typer.Argument(metavar="FILE", show_default=False)]


@app.command()
def export(
    file: _File,
    user_id: Annotated[str | None, typer.Option(metavar="ID", help="Only this user.")] = None,
    agent_id: Annotated[str | None, typer.Option(metavar="ID", help="Only what this agent has with no user.")] = None,
    run_id: Annotated[str | None, typer.Option(metavar="ID", help="Only what this run has with neither.")] = None,
    as_json: AsJson = False,
) -> None:
    """Copy everything, or one owner, to a file.

    Others may go on writing meanwhile. A file of that name is replaced once the new one is complete.
    """
    with open_memory() as memory, progress("Exporting memories") as report:
        result = memory.transfer.export_file(file, user_id=user_id, agent_id=agent_id, run_id=run_id, progress=report)
    show(result, as_json, _describe_export)


@app.command("import")
def import_file(file: _File, restore_deleted: RestoreDeleted = False, as_json: AsJson = False) -> None:
    """Restore a file from `mge export`, or merge it with the memories here.

    Memories that were deleted here stay deleted, unless you ask for them. If it is interrupted, run it again.
    """
    with open_memory() as memory, progress("Importing memories") as report:
        result = memory.transfer.import_file(file, restore_deleted=restore_deleted, progress=report)
    show(result, as_json, _describe_import)


@app.command()
def reembed(as_json: AsJson = False) -> None:
    """Change the store to the embedder that MGE_EMBEDDER_MODEL names.

    Searches and writes are refused until it is done. If it is interrupted, run it again and it goes on.
    """
    with open_memory() as memory, progress("Embedding memories") as report:
        result = memory.transfer.reembed(progress=report)
    show(result, as_json, _describe_reembedding)


def _describe_export(result: "Exported") -> None:
    say(f"Exported {_amount(result['memories'], result['owners'])} to {result['path']}.")


def _describe_import(result: "Imported") -> None:
    say(f"Imported {_amount(result['memories'], result['owners'])}." if result["owners"] else "Nothing new to import.")
    if result["already_here"]:
        say(f"Already here: {result['already_here']:,}.")
    if result["deleted_here"]:
        say(f"Deleted here earlier, and left out: {result['deleted_here']:,}. --restore-deleted brings them back.")
    if result["reembedded"]:
        say("The file's vectors were not from this store's embedder, so new ones were made.")


def _describe_reembedding(result: "Reembedded") -> None:
    say(f"The store uses {result['embedder']} ({result['dimension']} dimensions). New vectors: {result['embedded']:,}.")


def _amount(memories: int, owners: int) -> str:
    return f"{memories:,} {'memory' if memories == 1 else 'memories'} of {owners:,} owner{'' if owners == 1 else 's'}"
