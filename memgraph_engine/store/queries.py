"""Named queries, read from the files under cypher/.

A line `// name: x` starts the query `x`. `<<x>>` inside a query stands for the text of `x`. The queries of a file with
the line `// plans: fixed` are planned once, so their hints must give a plan that suits a store of any size.
"""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

_NAME = re.compile(r"^// name: (\w+)\n", re.MULTILINE)
_COMMENT = re.compile(r"^\s*//.*\n", re.MULTILINE)
_FRAGMENT = re.compile(r"<<(\w+)>>")
_PARAMETER = re.compile(r"\$(\w+)")
_FIXED_PLANS = "\n// plans: fixed\n"
_ROOT = files("memgraph_engine.cypher")


def bind(name: str, parameters: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The text and the parameters to send."""
    if name not in fixed_queries():
        return query(name), dict(parameters)
    text, names = fixed_query(name)
    return text, {"given": {needed: parameters[needed] for needed in names}}


@cache
def query(name: str) -> str:
    return _FRAGMENT.sub(lambda match: query(match[1]), named_queries()[name])


@cache
def fixed_query(name: str) -> tuple[str, frozenset[str]]:
    """The text, and the parameters that it takes from one map.

    Neo4j plans a query anew as the store grows, and for each type and size of its parameters, unless they are in a map.
    """
    text = query(name)
    return "CYPHER replan=skip\n" + _PARAMETER.sub(r"$given.\1", text), frozenset(_PARAMETER.findall(text))


@cache
def named_queries() -> dict[str, str]:
    queries: dict[str, str] = {}
    for text in _file_texts():
        parts = _NAME.split(text)
        for name, body in zip(parts[1::2], parts[2::2], strict=True):
            if name in queries:
                raise RuntimeError(f"Two queries are named {name}.")
            queries[name] = _COMMENT.sub("", body).strip().removesuffix(";")
    return queries


@cache
def fixed_queries() -> frozenset[str]:
    return frozenset(name for text in _file_texts() if _FIXED_PLANS in text for name in _NAME.findall(text))


@cache
def migrations() -> dict[int, list[str]]:
    """The statements of each numbered file in cypher/schema/, in order."""
    return {
        int(file.name.partition("_")[0]): [
            statement.strip() for statement in _COMMENT.sub("", _read(file)).split(";") if statement.strip()
        ]
        for file in _cypher_files(_ROOT / "schema")
        if file.name[0].isdigit()
    }


@cache
def _file_texts() -> list[str]:
    return [_read(file) for folder in _ROOT.iterdir() for file in _cypher_files(folder)]


def _cypher_files(folder: Traversable) -> list[Traversable]:
    found = [file for file in folder.iterdir() if file.name.endswith(".cypher")] if folder.is_dir() else []
    return sorted(found, key=lambda file: file.name)


def _read(file: Traversable) -> str:
    return file.read_text(encoding="utf-8")
