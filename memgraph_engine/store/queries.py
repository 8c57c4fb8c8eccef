"""Named queries, read from the files under cypher/.

A line `// name: x` starts the query `x`. `<<x>>` inside a query stands for the text of `x`. The queries of a file with
the line `// plans: fixed` are planned once, so their hints must give a plan that suits a store of any size.
Each file in cypher/dialects/ defines the same few names, for the Neo4j releases that it suits.
"""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, Final, Literal, TypeAlias

Dialect: TypeAlias = Literal["filtered", "unfiltered"]
FILTERED: Final = "filtered"
UNFILTERED: Final = "unfiltered"

_NAME = re.compile(r"^// name: (\w+)\n", re.MULTILINE)
_COMMENT = re.compile(r"^\s*//.*\n", re.MULTILINE)
_FRAGMENT = re.compile(r"<<(\w+)>>")
_PARAMETER = re.compile(r"\$(\w+)")
_GIVEN_LABEL = re.compile(r"\$\(\$given\.(\w+)\)")
_FIXED_PLANS = "\n// plans: fixed\n"
_ROOT = files("memgraph_engine.cypher")
_DIALECTS = "dialects"


def bind(name: str, parameters: Mapping[str, Any], dialect: Dialect = FILTERED) -> tuple[str, dict[str, Any]]:
    """The text and the parameters to send."""
    if name not in fixed_queries():
        return query(name, dialect), dict(parameters)
    text, names = fixed_query(name, dialect)
    if dialect == UNFILTERED:
        # Those releases scan the whole database for a label that is a parameter.
        text = _GIVEN_LABEL.sub(lambda match: _quoted(parameters[match[1]]), text)
    return text, {"given": {needed: parameters[needed] for needed in names}}


@cache
def query(name: str, dialect: Dialect = FILTERED) -> str:
    return expanded(named_queries(dialect)[name], dialect)


def expanded(text: str, dialect: Dialect) -> str:
    return _FRAGMENT.sub(lambda match: query(match[1], dialect), text)


@cache
def fixed_query(name: str, dialect: Dialect = FILTERED) -> tuple[str, frozenset[str]]:
    """The text, and the parameters that it takes from one map.

    Neo4j plans a query anew as the store grows, and for each type and size of its parameters, unless they are in a map.
    """
    text = query(name, dialect)
    return "CYPHER replan=skip\n" + _PARAMETER.sub(r"$given.\1", text), frozenset(_PARAMETER.findall(text))


@cache
def named_queries(dialect: Dialect = FILTERED) -> dict[str, str]:
    queries: dict[str, str] = {}
    for text in [*_file_texts(), _read(_ROOT / _DIALECTS / f"{dialect}.cypher")]:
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
    """The statements of each numbered file in cypher/schema/, in order, not yet `expanded`."""
    return {
        int(file.name.partition("_")[0]): [
            statement.strip() for statement in _COMMENT.sub("", _read(file)).split(";") if statement.strip()
        ]
        for file in _cypher_files(_ROOT / "schema")
        if file.name[0].isdigit()
    }


@cache
def _file_texts() -> list[str]:
    return [_read(file) for folder in _ROOT.iterdir() if folder.name != _DIALECTS for file in _cypher_files(folder)]


def _quoted(label: str) -> str:
    if not label.isidentifier():
        raise RuntimeError(f"{label!r} is no label.")
    return f"`{label}`"


def _cypher_files(folder: Traversable) -> list[Traversable]:
    found = [file for file in folder.iterdir() if file.name.endswith(".cypher")] if folder.is_dir() else []
    return sorted(found, key=lambda file: file.name)


def _read(file: Traversable) -> str:
    return file.read_text(encoding="utf-8")
