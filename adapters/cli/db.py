"""`mge db` and `mge doctor`."""

from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli.options import AsJson, open_memory
from memgraph_engine.adapters.cli.output import bold, dim, error, say, show
from memgraph_engine.errors import InvalidInputError, MemoryEngineError

if TYPE_CHECKING:
    from memgraph_engine import Memory
    from memgraph_engine.results import Check, Checks, ServerStatus

app = typer.Typer()
db = typer.Typer(help="Start, stop or look at the local Neo4j.")
app.add_typer(db, name="db")


@db.command()
def start(as_json: AsJson = False) -> None:
    """Start the local Neo4j now. Any other command starts it when needed."""
    with open_memory() as memory:
        show(memory.server.start(), as_json, _describe_status)


@db.command()
def stop(as_json: AsJson = False) -> None:
    """Stop the local Neo4j. The memories stay."""
    with open_memory() as memory:
        show(memory.server.stop(), as_json, lambda done: say(done["message"]))


@db.command()
def status(as_json: AsJson = False) -> None:
    """Say whether the local Neo4j is running, and where."""
    with open_memory() as memory:
        show(memory.server.status(), as_json, _describe_status)


@app.command()
def doctor(
    verify: Annotated[bool, typer.Option("--verify", help="Also read the whole graph and check it.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say what is wrong and what to do about it.

    Without --verify, it downloads, starts and changes nothing.
    """
    checks: Checks
    try:
        memory = open_memory()
    except InvalidInputError as problem:
        remedy = "Correct or unset that environment variable."
        checks = {"ok": False, "results": [{"name": "settings", "ok": False, "detail": str(problem), "remedy": remedy}]}
    else:
        with memory:
            invariants = _invariants(memory) if verify else []  # First, as it may start the server.
            results = memory.server.checks()["results"] + invariants
        checks = {"ok": all(check["ok"] for check in results), "results": results}
    show(checks, as_json, _describe_checks)
    if not checks["ok"]:
        error(f"Needs attention: {', '.join(check['name'] for check in checks['results'] if not check['ok'])}.")
        raise typer.Exit(1)


def _invariants(memory: "Memory") -> "list[Check]":
    try:
        return memory.server.verify()["results"]
    except MemoryEngineError as problem:
        return [{"name": "graph", "ok": False, "detail": f"Not verified. {problem}", "remedy": "Put that right first."}]


def _describe_status(status: "ServerStatus") -> None:
    if status["state"] == "external":
        say(f"MGE_NEO4J_URI names {status['uri']}, so the local Neo4j is not used.")
        return
    say(f"Neo4j {status['version']} is ", bold(status["state"], "green" if status["running"] else None), ".")
    lines = {"home": status["home"], "log": status["log"]}
    if status["running"]:
        limit = status["idle_limit_seconds"]
        stops = "it never stops by itself" if not limit else f"it stops after {limit:.0f} s"
        lines |= {
            "bolt": status["uri"],
            "process": f"{status['pid']}, {(status['rss_bytes'] or 0) // 1_000_000} MB",
            "idle": "held open by a host" if status["holds"] else f"for {status['idle_for_seconds']} s; {stops}",
        }
    for name, value in lines.items():
        say(dim(f"  {name:<9}"), str(value))


def _describe_checks(checks: "Checks") -> None:
    width = max(len(check["name"]) for check in checks["results"]) + 2
    margin = " " * (width + 6)
    for check in checks["results"]:
        mark = bold("ok    ", "green") if check["ok"] else bold("FAIL  ", "red")
        say(mark, check["name"].ljust(width), check["detail"].replace("\n", "\n" + margin))
        if check["remedy"]:
            say(margin, bold(check["remedy"]))
