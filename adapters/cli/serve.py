"""`mge serve` and `mge keys`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from memgraph_engine.adapters.cli.options import AsJson
from memgraph_engine.adapters.cli.output import dim, exit_at_once, note, say, show, warn
from memgraph_engine.adapters.http.limits import REQUESTS_PER_SECOND

if TYPE_CHECKING:
    from memgraph_engine.adapters.hosting.address import Address
    from memgraph_engine.adapters.http.keys import Keys

app = typer.Typer()
keys = typer.Typer(help="The keys of `mge serve`.", no_args_is_help=True)
app.add_typer(keys, name="keys")

DEFAULT_PORT = 8770


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = DEFAULT_PORT,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name by which clients call it. Repeatable.")
    ] = None,
    callback_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Post a signed event there when a background job ends.")
    ] = None,
    rate_limit: Annotated[
        float, typer.Option(min=0, metavar="N", help="Requests a second for each key; 0 for no limit.")
    ] = REQUESTS_PER_SECOND,
    idle_seconds: Annotated[
        float | None, typer.Option(min=0, metavar="N", help="Stop after this long with nothing to do.")
    ] = None,
) -> None:
    """Serve the HTTP API, and mem0's on the same port."""
    from memgraph_engine import Settings
    from memgraph_engine.adapters.http import running
    from memgraph_engine.adapters.http.service import Service

    service = Service(Settings(), callback_url=callback_url)

    def announce(address: "Address") -> None:
        note(f"Serving at {address.url}")
        note(dim("Every call needs a key: `mge keys show` prints the main one."))
        if host not in ("127.0.0.1", "localhost", "::1"):
            warn(f"It listens on {host} without TLS. Put a proxy with TLS before it if others share the network.")

    running.serve(
        service,
        port=port,
        host=host,
        allowed_hosts=allow_host or (),
        idle_seconds=idle_seconds,
        rate=rate_limit,
        on_listening=announce,
    )
    exit_at_once()


@keys.command("show")
def show_key(
    callback: Annotated[bool, typer.Option("--callback", help="Print the secret that signs callbacks.")] = False,
) -> None:
    """Print the main key: MGE_API_KEY, or else the generated one."""
    from memgraph_engine import Settings
    from memgraph_engine.adapters.http.callbacks import callback_secret

    say(callback_secret(Settings()) if callback else _keys().main)


@keys.command("add")
def add_key(
    user_id: Annotated[str, typer.Option(metavar="ID", help="The only user whose memory it reaches.")],
    as_json: AsJson = False,
) -> None:
    """Make a key that is tied to one user, and print it this once."""
    show(_keys().add(user_id), as_json, lambda made: say(made["key"]))


@keys.command("list")
def list_keys(as_json: AsJson = False) -> None:
    """List the keys that are tied to users."""
    show({"results": _keys().rows()}, as_json, _describe)


@keys.command("revoke")
def revoke_key(key_id: Annotated[str, typer.Argument(metavar="ID", help="As `mge keys list` shows it.")]) -> None:
    """End a key at once, in a running server too."""
    _keys().revoke(key_id)
    say("Revoked.")


def _keys() -> "Keys":
    from memgraph_engine import Settings
    from memgraph_engine.adapters.http.keys import Keys

    return Keys(Settings())


def _describe(listed: dict[str, Any]) -> None:
    for row in listed["results"]:
        say(row["id"], "  ", dim(row["created_at"][:10]), "  ", row["user_id"])
    if not listed["results"]:
        note("No key is tied to a user. Make one with `mge keys add --user-id ID`.")
