"""The queries and the style in cypher/explore/, for the page's console and for Neo4j Browser."""

import re
from importlib.resources import files

from typing_extensions import TypedDict

FOLDER = files("memgraph_engine.cypher") / "explore"

_NAMES = ("now", "as_of", "as_known_then", "paths", "communities", "conflicts", "changes", "provenance")


class ReadyQuery(TypedDict):
    name: str
    title: str
    cypher: str
    parameters: list[str]


def ready_queries() -> list[ReadyQuery]:
    """A file's first line is a comment with its title."""
    found = []
    for name in _NAMES:
        text = (FOLDER / f"{name}.cypher").read_text(encoding="utf-8").strip()
        title, parameters = text.splitlines()[0].removeprefix("// "), dict.fromkeys(re.findall(r"\$(\w+)", text))
        found.append(ReadyQuery(name=name, title=title, cypher=text, parameters=list(parameters)))
    return found


def browser_style() -> str:
    return (FOLDER / "style.grass").read_text(encoding="utf-8")
