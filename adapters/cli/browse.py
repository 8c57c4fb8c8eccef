"""`mge browse`."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlencode

import typer

from memgraph_engine.adapters.cli.options import UserId, open_memory
from memgraph_engine.adapters.cli.output import bold, dim, exit_at_once, note, say
from memgraph_engine.errors import InvalidInputError

if TYPE_CHECKING:
    from memgraph_engine import Settings
    from memgraph_engine.adapters.hosting.address import Address

app = typer.Typer()

_NEO4J_USER = "neo4j"


@app.command()
def browse(
    neo4j: Annotated[bool, typer.Option("--neo4j", help="Open Neo4j's own Browser, on the local Neo4j.")] = False,
    user_id: UserId = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="If it has to start a server. Default: a free one.")
    ] = 0,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the link.")] = False,
) -> None:
    """See and question the memory in a web browser.

    It joins a running `mge serve`, or else serves until Ctrl+C.
    """
    from memgraph_engine import Settings
    from memgraph_engine.toolkit import Scope

    settings = Settings()
    scope = Scope.of(settings.user_id if user_id is None else user_id)
    if neo4j:
        _browse_neo4j(scope.owner, opens=not no_open)
    else:
        _explore(settings, str(scope.user_id), port, opens=not no_open)


def _explore(settings: "Settings", user_id: str, port: int, *, opens: bool) -> None:
    from memgraph_engine.adapters.hosting import address
    from memgraph_engine.toolkit import page_libraries

    def link(url: str, ticket: str) -> str:
        note(dim("The link signs you in once, within five minutes."))
        return f"{url}/explorer/#{urlencode({'ticket': ticket, 'user_id': user_id})}"

    page_libraries.install(settings)
    if (found := address.find(settings.home)) and (ticket := _ticket_of(found)):
        _hand_over(link(found.url, ticket), opens=opens)
        return

    from memgraph_engine.adapters.http import running
    from memgraph_engine.adapters.http.service import Service

    service = Service(settings)

    def announce(here: "Address") -> None:
        note(f"Serving the explorer at {here.url}. Ctrl+C stops it.")
        # Opening may wait for a browser that runs in the terminal, and that browser for this server.
        arguments = [link(here.url, service.keys.ticket())]
        threading.Thread(target=_hand_over, args=arguments, kwargs={"opens": opens}, daemon=True).start()

    running.serve(service, port=port, on_listening=announce)
    exit_at_once()


def _ticket_of(server: "Address") -> str | None:
    """None if the address is stale: a killed server leaves its file behind."""
    import httpx

    try:
        headers = {"Authorization": f"Bearer {server.key}"}
        response = httpx.post(f"{server.url}/mge/v1/keys/ticket", headers=headers, trust_env=False)
        return str(response.raise_for_status().json()["key"])
    except (httpx.HTTPError, ValueError, KeyError):
        return None


def _browse_neo4j(owner: str, *, opens: bool) -> None:
    from memgraph_engine.adapters.explorer import neo4j_browser, ready_queries

    with open_memory() as memory:
        if memory.server.status()["state"] == "external":
            raise InvalidInputError(
                "MGE_NEO4J_URI is set, so there is no local Neo4j to open. Use that server's own Browser, "
                f"with the queries and style.grass in {ready_queries.FOLDER}."
            )
        status = memory.server.start()
    note("1. Sign in to Neo4j Browser at ", bold(f"{status['http_url']}/browser/"))
    note(dim("     Connect URL  "), str(status["uri"]))
    note(dim("     Username     "), _NEO4J_USER)
    note(dim("     Password     "), f"in the file {Path(status['home'], 'neo4j', 'password')}")
    note("2. Run the :style command that waits in its editor. It captions nodes and edges.")
    note("3. Run ", bold(neo4j_browser.parameters_command(owner)))
    note(f"4. Paste a query from {ready_queries.FOLDER}, such as now.cypher.")
    note(bold("The Browser can write.", "yellow"), " Change memories only through the engine.")
    link = neo4j_browser.link(str(status["http_url"]), str(status["uri"]), _NEO4J_USER)
    # It is thousands of characters long, so it is printed only for someone who has to open it.
    if not (opens and _open(link)):
        say(link)


def _hand_over(link: str, *, opens: bool) -> None:
    say(link)
    if opens:
        _open(link)


def _open(link: str) -> bool:
    import webbrowser

    if not (opened := webbrowser.open(link)):
        note("No web browser could be started. Open the link yourself.")
    return opened
