"""`mge lanes`."""

from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli.options import AsJson, TopK, UserId, has_subcommand, open_memory, write_scope
from memgraph_engine.adapters.cli.output import bold, dim, note, say, show
from memgraph_engine.adapters.cli.rows import describe_done, describe_rows

if TYPE_CHECKING:
    from memgraph_engine.results import Lane, LaneList

app = typer.Typer()
lanes = typer.Typer()
app.add_typer(lanes, name="lanes")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The lane's name.")]


@lanes.callback(invoke_without_command=True)
def _lanes(context: typer.Context, user_id: UserId = None, as_json: AsJson = False) -> None:
    """List, add or remove lanes: what each of your agents is served."""
    if not has_subcommand(context):
        list_lanes(user_id, as_json)


@lanes.command("list")
def list_lanes(user_id: UserId = None, as_json: AsJson = False) -> None:
    """List the lanes, with the areas that each covers."""
    with open_memory() as memory:
        show(memory.lanes.list(user_id=_user(user_id)), as_json, _describe_lanes)


@lanes.command()
def add(
    name: Name,
    persona: Annotated[
        str | None, typer.Argument(metavar="PERSONA", help='The job in a sentence: "on-call engineer for payments".')
    ] = None,
    domain: Annotated[str | None, typer.Option(metavar="TEXT", help="Its field, in a word or two.")] = None,
    scope_tags: Annotated[
        list[str] | None, typer.Option("--tag", metavar="TAG", help="A topic or a name that it covers. Repeatable.")
    ] = None,
    user_id: UserId = None,
    as_json: AsJson = False,
) -> None:
    """Register a lane, or replace the one of that name."""
    with open_memory() as memory:
        lane = memory.register_lane(name, user_id=_user(user_id), persona=persona, domain=domain, scope_tags=scope_tags)
    show(lane, as_json, _describe_lane)


@lanes.command("show")
def show_lane(name: Name, top_k: TopK = None, user_id: UserId = None, as_json: AsJson = False) -> None:
    """List the memories that lie in a lane, and why."""
    with open_memory() as memory:
        rows = memory.lanes.memories(name, user_id=_user(user_id), top_k=top_k)
    show(rows, as_json, lambda found: describe_rows(found, "No memory lies in that lane."))


@lanes.command()
def remove(name: Name, user_id: UserId = None, as_json: AsJson = False) -> None:
    """Remove a lane. No memory is erased."""
    with open_memory() as memory:
        show(memory.lanes.remove(name, user_id=_user(user_id)), as_json, describe_done)


def _user(user_id: str | None) -> str:
    return str(write_scope(user_id)["user_id"])


def _describe_lanes(found: "LaneList") -> None:
    for lane in found["results"]:
        _describe_lane(lane)
    if not found["results"]:
        note('No lanes. Add one: mge lanes add ops "on-call engineer for payments"')


def _describe_lane(lane: "Lane") -> None:
    say(bold(lane["name"]), "  ", lane["persona"] or "")
    details = {"domain": lane["domain"], "tags": ", ".join(lane["scope_tags"]), "areas": ", ".join(lane["areas"])}
    for label, text in details.items():
        if text:
            say("  ", dim(f"{label}: "), text)
