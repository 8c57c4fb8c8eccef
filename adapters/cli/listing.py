"""The commands that read without ranking."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli.options import (
    AgentId,
    AsJson,
    AsOf,
    Collections,
    Filters,
    KnownAt,
    MemoryId,
    RunId,
    ShowExpired,
    TopK,
    UserId,
    open_memory,
    read_arguments,
    read_scope,
)
from memgraph_engine.adapters.cli.output import Styled, bold, dim, note, say, show
from memgraph_engine.adapters.cli.rows import (
    describe_row,
    describe_rows,
    minute,
    path_in_words,
    period,
    scope_in_words,
)
from memgraph_engine.errors import InvalidInputError, NotFoundError

if TYPE_CHECKING:
    from memgraph_engine.results import HistoryEntry, Row, Rows, Stats

app = typer.Typer()


@app.command("list")
def list_memories(
    history: Annotated[bool, typer.Option("--history", help="Include what is no longer true.")] = False,
    show_expired: ShowExpired = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    top_k: TopK = None,
    offset: Annotated[int, typer.Option(metavar="N", help="Skip this many.")] = 0,
    filters: Filters = None,
    collections: Collections = None,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """List every memory that holds, in the order of arrival."""
    arguments = read_arguments(
        (user_id, agent_id, run_id), as_of, known_at, filters, show_expired, collections=collections
    )
    with open_memory() as memory:
        show(memory.get_all(top_k=top_k, offset=offset, include_history=history, **arguments), as_json, describe_rows)


@app.command()
def get(memory_id: MemoryId, as_json: AsJson = False) -> None:
    """Show one memory, with its claims and its sources."""
    with open_memory() as memory:
        row = memory.get(memory_id)
    if row is None:
        raise NotFoundError(f"Memory with id {memory_id} not found.")
    show(row, as_json, _describe_in_full)


@app.command()
def history(memory_id: MemoryId, as_json: AsJson = False) -> None:
    """Show how a memory was added, edited and superseded."""
    with open_memory() as memory:
        entries = memory.history(memory_id)
    if not entries:
        raise NotFoundError(f"Memory with id {memory_id} not found.")
    show(entries, as_json, _describe_history)


@app.command()
def timeline(
    entity: Annotated[str, typer.Argument(metavar="ENTITY", help="A name; 'user' is yourself.")],
    as_of: AsOf = None,
    known_at: KnownAt = None,
    filters: Filters = None,
    collections: Collections = None,
    show_expired: ShowExpired = False,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Show what was true of someone or something, and when."""
    arguments = read_arguments(
        (user_id, agent_id, run_id), as_of, known_at, filters, show_expired, collections=collections
    )
    with open_memory() as memory:
        show(memory.timeline(entity, **arguments), as_json, _describe_timeline)


@app.command()
def paths(
    start: Annotated[str, typer.Argument(metavar="START", help="A name; 'user' is yourself.")],
    end: Annotated[str, typer.Argument(metavar="END", help="Another name.")],
    max_hops: Annotated[int, typer.Option(metavar="N", help="The longest path to look for.")] = 4,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    filters: Filters = None,
    collections: Collections = None,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Show how two people or things connect."""
    arguments = read_arguments((user_id, agent_id, run_id), as_of, known_at, filters, collections=collections)
    with open_memory() as memory:
        show(memory.paths(start, end, max_hops=max_hops, **arguments), as_json, _describe_paths)


@app.command()
def stats(
    whole_store: Annotated[bool, typer.Option("--all", help="Count the whole store.")] = False,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Count memories, entities, edges and conflicts."""
    if whole_store and (user_id or agent_id or run_id):
        raise InvalidInputError("--all counts the whole store, so it takes no --user-id, --agent-id or --run-id.")
    scope = None if whole_store else read_scope(user_id, agent_id, run_id)
    with open_memory() as memory:
        counts = memory.stats() if scope is None else memory.stats(**scope)
    show(counts, as_json, lambda _: _describe_stats(counts, scope_in_words(scope) if scope else "the whole store"))


def _describe_in_full(row: "Row") -> None:
    describe_row(row)
    lines = [
        ("scope", scope_in_words({"user": row["user_id"], "agent": row["agent_id"], "run": row["run_id"]})),
        ("kind", f"{row['kind']}, confidence {row['confidence']:.2f}"),
        ("recorded", f"{minute(row['recorded_at'])} UTC"),
    ]
    if row["metadata"]:
        lines.append(("metadata", json.dumps(row["metadata"], ensure_ascii=False)))
    lines += [("ended by", successor) for successor in row["superseded_by"]]
    for claim in row["claims"]:
        stance = "" if claim["stance"] == "holds" else f" ({claim['stance']})"
        lines.append(("claim", f"{claim['subject']} -[{claim['predicate']}]-> {claim['object'] or 'anything'}{stance}"))
    lines += [("source", f"{minute(source['created_at'])}  {_one_line(source['text'])}") for source in row["sources"]]
    for name, value in lines:
        say(dim(f"  {name:<10}"), value)


def _describe_history(entries: "list[HistoryEntry]") -> None:
    previous = None
    for entry in entries:
        event = "added" if previous is None else "edited" if entry["memory_id"] == previous else "replaced"
        said = bold(_one_line(entry["new_memory"]))
        say(Styled(minute(entry["updated_at"]), "cyan"), f"  {event:<10}", said, "  ", dim(entry["memory_id"]))
        previous = entry["memory_id"]


def _describe_timeline(rows: "Rows") -> None:
    width = max((len(period(row)) for row in rows["results"]), default=0) + 2
    for row in rows["results"]:
        said = Styled(_one_line(row["memory"]), bold=row["valid_to"] is None)
        conflict = Styled("  in conflict" if row["conflicts"] else "", "yellow")
        say(Styled(period(row).ljust(width), "cyan"), said, conflict, "  ", dim(row["id"]))
    if not rows["results"]:
        note("Nothing is remembered of that name.")


def _describe_paths(rows: "Rows") -> None:
    for path in dict.fromkeys(path_in_words(row["path"]) for row in rows["results"] if row["path"]):
        say(bold(path, "green"))
    for row in rows["results"]:
        describe_row({**row, "score": None}, with_path=False)
    if not rows["results"]:
        note("No path connects them.")


def _describe_stats(counts: "Stats", title: str) -> None:
    say(bold(title[0].upper() + title[1:]))
    for name, value in counts.items():
        say(dim(f"  {name.replace('_', ' '):<16}"), f"{value:,}" if isinstance(value, int) else str(value or "none"))


def _one_line(text: str) -> str:
    return " ".join(text.split())
