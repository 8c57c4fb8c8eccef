"""The commands that add and change memories."""

from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli.options import (
    AgentId,
    AsJson,
    MemoryId,
    RunId,
    UserId,
    json_object,
    open_memory,
    text_or_stdin,
    write_scope,
)
from memgraph_engine.adapters.cli.output import Styled, bold, dim, note, say, show
from memgraph_engine.adapters.cli.rows import describe_done

if TYPE_CHECKING:
    from memgraph_engine.results import WriteResult

app = typer.Typer()

Timestamp = Annotated[str | None, typer.Option(metavar="TIME", help="When it was said. Default: now.")]
ValidFrom = Annotated[str | None, typer.Option(metavar="TIME", help="When it began to be true.")]
ValidTo = Annotated[str | None, typer.Option(metavar="TIME", help="When it ceased to be true.")]
Supersedes = Annotated[list[str] | None, typer.Option(metavar="ID", help="A memory that this one ends. Repeatable.")]
Metadata = Annotated[str | None, typer.Option(metavar="JSON", help="A JSON object to keep with it.")]
Expires = Annotated[
    str | None, typer.Option("--expires", "--expiration-date", metavar="DATE", help="The last day to recall it.")
]

_EVENTS = {
    "ADD": Styled("added    ", "green"),
    "UPDATE": Styled("changed  ", "cyan"),
    "NOOP": Styled("known    ", dim=True),
}


@app.command()
def add(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="What was said; - reads standard input.")],
    raw: Annotated[bool, typer.Option("--raw", help="Store it word for word, as one memory.")] = False,
    standing: Annotated[
        bool | None, typer.Option(help="Put it in every block. Default: if it reads like a rule.")
    ] = None,
    timestamp: Timestamp = None,
    valid_from: ValidFrom = None,
    valid_to: ValidTo = None,
    supersedes: Supersedes = None,
    kind: Annotated[str | None, typer.Option(help="semantic, episodic, procedural or working.")] = None,
    metadata: Metadata = None,
    expires: Expires = None,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Remember what is worth keeping of a text."""
    with open_memory() as memory:
        result = memory.add(
            text_or_stdin(text),
            infer=not raw,
            standing=standing,
            timestamp=timestamp,
            valid_from=valid_from,
            valid_to=valid_to,
            supersedes=supersedes,
            kind=kind,
            metadata=json_object(metadata, "--metadata"),
            expiration_date=expires,
            **write_scope(user_id, agent_id, run_id),
        )
    show(result, as_json, describe_written)


@app.command()
def add_fact(
    subject: Annotated[str, typer.Argument(metavar="SUBJECT", help="Such as Ana.")],
    predicate: Annotated[str, typer.Argument(metavar="PREDICATE", help="Such as lives_in.")],
    value: Annotated[str, typer.Argument(metavar="OBJECT", help="Such as Porto.")],
    text: Annotated[str | None, typer.Option(help="The memory's wording. Default: the three, joined.")] = None,
    exclusive: Annotated[
        bool | None, typer.Option(help="Whether a new value ends the old one. Default: as the ontology says.")
    ] = None,
    confidence: Annotated[float | None, typer.Option(metavar="0..1", help="How sure it is.")] = None,
    timestamp: Timestamp = None,
    valid_from: ValidFrom = None,
    valid_to: ValidTo = None,
    supersedes: Supersedes = None,
    metadata: Metadata = None,
    expires: Expires = None,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Remember one claim exactly as it is given."""
    with open_memory() as memory:
        result = memory.add_fact(
            subject,
            predicate,
            value,
            text=text,
            exclusive=exclusive,
            confidence=confidence,
            timestamp=timestamp,
            valid_from=valid_from,
            valid_to=valid_to,
            supersedes=supersedes,
            metadata=json_object(metadata, "--metadata"),
            expiration_date=expires,
            **write_scope(user_id, agent_id, run_id),
        )
    show(result, as_json, describe_written)


@app.command()
def update(
    memory_id: MemoryId,
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]", help="The new text; - reads standard input.")] = None,
    metadata: Annotated[str | None, typer.Option(metavar="JSON", help="Merged over its metadata.")] = None,
    expires: Annotated[
        str | None, typer.Option("--expires", "--expiration-date", metavar="DATE", help="Its last day, or 'never'.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Correct a memory, keeping its id and its history."""
    expiry = ... if expires is None else None if expires == "never" else expires
    with open_memory() as memory:
        done = memory.update(memory_id, text and text_or_stdin(text), json_object(metadata, "--metadata"), expiry)
    show(done, as_json, describe_done)


@app.command()
def merge_entities(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The name to keep.")],
    alias: Annotated[str, typer.Argument(metavar="ALIAS", help="Another name of the same thing.")],
    undo: Annotated[bool, typer.Option("--undo", help="Part them again.")] = False,
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Say that two names stand for the same thing."""
    with open_memory() as memory:
        done = memory.merge_entities(name, alias, undo=undo, **write_scope(user_id, agent_id, run_id))
    show(done, as_json, describe_done)


@app.command()
def split_entity(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The name that two things share.")],
    other: Annotated[str, typer.Argument(metavar="OTHER", help="A new name for the second.")],
    memory_ids: Annotated[list[str], typer.Argument(metavar="ID...", help="The memories that are about the second.")],
    user_id: UserId = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
    as_json: AsJson = False,
) -> None:
    """Say that some memories are about a namesake."""
    with open_memory() as memory:
        done = memory.review.split(name, other, memory_ids, **write_scope(user_id, agent_id, run_id))
    show(done, as_json, describe_done)


def describe_written(result: "WriteResult") -> None:
    margin = " " * len(_EVENTS["ADD"].text)
    for written in result["results"]:
        say(_EVENTS[written["event"]], bold(written["memory"].replace("\n", "\n" + margin)), "  ", dim(written["id"]))
        if previous := written.get("previous_memory"):
            say(margin, dim("in place of: "), previous.replace("\n", "\n" + margin))
    for memory_id in result.get("forgotten", ()):
        say(Styled("hidden   ", "yellow"), dim(memory_id))
    if not result["results"] and "warnings" not in result:
        note("Nothing in it was worth keeping as a memory, though `mge recall` can find it. See `mge why TEXT`.")
