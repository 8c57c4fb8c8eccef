"""Asking a running `mge serve`, which has the models loaded, in place of loading them for one question."""

import json
from typing import Any
from urllib.parse import urlsplit

from memgraph_engine.adapters.cli.options import open_memory
from memgraph_engine.adapters.hosting import address

_SECONDS_TO_WAIT = 5


def read(call: str, **arguments: Any) -> Any:
    """What `Memory`'s method of that name gives. This process does the work, and names any fault, if no server did."""
    if (answer := _from_the_server(call, arguments)) is not None:
        return answer
    with open_memory() as memory:
        return getattr(memory, call)(**arguments)


def _from_the_server(call: str, arguments: dict[str, Any]) -> Any:
    from http.client import HTTPConnection, HTTPException

    from memgraph_engine import Settings

    settings = Settings()
    server = address.find(settings.home)
    if server is None or server.settings != settings.fingerprint:
        return None
    connection = HTTPConnection(urlsplit(server.url).netloc, timeout=_SECONDS_TO_WAIT)
    headers = {"Authorization": f"Bearer {server.key}", "Content-Type": "application/json"}
    try:
        connection.request("POST", f"/mge/v1/{call}", json.dumps(arguments), headers)
        response = connection.getresponse()
        return json.load(response) if response.status == 200 else None
    except (OSError, HTTPException, ValueError):
        return None
    finally:
        connection.close()
