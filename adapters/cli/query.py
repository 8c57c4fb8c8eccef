"""`mge query`."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli.options import AsJson, json_object, open_memory
from memgraph_engine.adapters.cli.output import bold, say, show, warn

if TYPE_CHECKING:
    from memgraph_engine.results import QueryResult

app = typer.Typer()


@app.command()
def query(
    cypher: Annotated[str, typer.Argument(metavar="CYPHER", show_default=False)],
    parameters: Annotated[str | None, typer.Option(metavar="JSON", help="Values for its $parameters.")] = None,
    max_rows: Annotated[int, typer.Option(metavar="N", help="The most rows to show.")] = 1000,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The longest it may run.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Run read-only Cypher. It sees every owner."""
    values = json_object(parameters, "--parameters")
    with open_memory() as memory:
        result = memory.query(cypher, values, max_rows=max_rows, timeout=timeout)
    show(result, as_json, _describe)
    if result["truncated"]:
        warn(f"There are more than these {len(result['results']):,} rows. Raise --max-rows, or return less.")


def _describe(result: "QueryResult") -> None:
    say(bold("\t".join(result["columns"])))
    for row in result["results"]:
        say("\t".join(map(_cell, row.values())))


def _cell(value: object) -> str:
    """Text is quoted only where it would break the line or the columns."""
    return value if isinstance(value, str) and value.isprintable() else json.dumps(value, ensure_ascii=False)
