"""Setting up Neo4j's own Browser: a link that puts our style in its editor, and the queries' parameters."""

import json
import re
from datetime import UTC, datetime
from urllib.parse import quote, urlencode

from memgraph_engine.adapters.explorer.ready_queries import browser_style
from memgraph_engine.toolkit import SELF


def link(http_url: str, bolt_uri: str, user: str) -> str:
    query = {"dbms": bolt_uri.replace("://", f"://{user}@"), "cmd": "edit", "arg": f":style {_style_as_json()}"}
    return f"{http_url}/browser/?{urlencode(query, quote_via=quote)}"


def parameters_command(owner: str) -> str:
    """It cannot share the editor with the style: among several commands, the Browser ignores `:style`."""
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    values = {"owner": owner, "as_of": now, "known_at": now, "start": SELF, "end": "", "words": ""}
    return ":params {" + ", ".join(f"{name}: {json.dumps(value)}" for name, value in values.items()) + "}"


def _style_as_json() -> str:
    """The Browser decodes its address twice, so a colour's # would end it. JSON has another way to spell that."""
    rules = re.findall(r"^(\S+) \{\n(.*?)^\}", browser_style(), re.MULTILINE | re.DOTALL)
    style = {selector: dict(re.findall(r"([\w-]+): '?(.*?)'?;", body)) for selector, body in rules}
    return json.dumps(style, separators=(",", ":")).replace("#", r"\u0023")
