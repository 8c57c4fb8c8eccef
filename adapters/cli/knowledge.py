"""`mge add-knowledge` and `mge import-catalog`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli.adding import Metadata
from memgraph_engine.adapters.cli.options import (
    AgentId,
    AsJson,
    RunId,
    UserId,
    json_object,
    open_memory,
    text_or_stdin,
    write_scope,
)
from memgraph_engine.adapters.cli.output import say, show
from memgraph_engine.adapters.cli.rows import counted

if TYPE_CHECKING:
    from memgraph_engine.results import CatalogResult, KnowledgeResult

app = typer.Typer()

_SourceName = Annotated[
    str | None, typer.Option(metavar="NAME", help="What later calls replace it by. Default: its path or address.")
]


@app.command()
def add_knowledge(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A file or a folder; - reads standard input.")],
    source: _SourceName = None,
    metadata: Metadata = None,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Keep text or Markdown beside memory, split by heading.

    Adding it again replaces the parts that changed. Read it with --collection knowledge.
    """
    document = text_or_stdin(path) if path in ("-", "") else Path(path)
    extra, scope = json_object(metadata, "--metadata"), write_scope(user_id, agent_id, run_id)
    with open_memory() as memory:
        result = memory.add_knowledge(document, source=source, metadata=extra, **scope)
    show(result, as_json, lambda _: say(f"Parts: {_changes(result, 'removed')}."))


@app.command()
def import_catalog(
    url: Annotated[str, typer.Argument(metavar="URL", help="A SQLAlchemy URL; - reads it from standard input.")],
    terms: Annotated[Path | None, typer.Option(metavar="FILE", help="Business terms in YAML.")] = None,
    schema: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A schema to read. Repeatable.")] = None,
    source: _SourceName = None,
    valid_from: Annotated[str | None, typer.Option(metavar="TIME", help="Since when it is so. Default: now.")] = None,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Keep a database's tables, columns and foreign keys as knowledge.

    It reads no rows. A later import ends what was dropped. Read it with --collection knowledge.
    """
    scope = write_scope(user_id, agent_id, run_id)
    with open_memory() as memory:
        result = memory.transfer.import_catalog(
            text_or_stdin(url), terms=terms, schemas=schema, source=source, valid_from=valid_from, **scope
        )
    show(result, as_json, _describe_catalog)


def _describe_catalog(result: "CatalogResult") -> None:
    found = [
        counted(result["tables"], "table or view", "tables and views"),
        counted(result["columns"], "column"),
        counted(result["foreign_keys"], "foreign key"),
        counted(result["terms"], "term"),
    ]
    say(f"{result['source']}: {', '.join(found)}.")
    say(f"Entries: {_changes(result, 'ended')}.")


def _changes(result: "KnowledgeResult", word_for_gone: str) -> str:
    events = Counter(row["event"] == "NOOP" for row in result["results"])
    held = f", {result['held']:,} quarantined" if result["held"] else ""
    return f"{events[False]:,} added, {events[True]:,} unchanged, {result['removed']:,} {word_for_gone}{held}"
