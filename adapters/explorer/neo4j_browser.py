"""The link that opens Neo4j's own Browser with our style, the queries' parameters and a first query in its editor."""

import json
import re
from datetime import UTC, datetime
from urllib.parse import quote, urlencode

from memgraph_engine.adapters.explorer.ready_queries import browser_style, ready_queries
from memgraph_engine.rules.claims import SELF


def link(http_url: str, bolt_uri: str, user: str, owner: str) -> str:
    query = {"dbms": bolt_uri.replace("://", f"://{user}@"), "cmd": "edit", "arg": _first_commands(owner)}
    return f"{http_url}/browser/?{urlencode(query, quote_via=quote)}"


def _first_commands(owner: str) -> str:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    values = {"owner": owner, "as_of": now, "known_at": now, "start": SELF, "end": "", "words": ""}
    parameters = ", ".join(f"{name}: {json.dumps(value)}" for name, value in values.items())
    style = json.dumps(_style_rules(), separators=(",", ":"))
    return f":style {style};\n:params {{{parameters}}};\n{ready_queries()[0]['cypher']}"


def _style_rules() -> dict[str, dict[str, str]]:
    """The Browser also reads a style as JSON, which has no semicolon to end the command early."""
    rules = re.findall(r"^(\S+) \{\n(.*?)^\}", browser_style(), re.MULTILINE | re.DOTALL)
    return {selector: dict(re.findall(r"([\w-]+): '?(.*?)'?;", body)) for selector, body in rules}
