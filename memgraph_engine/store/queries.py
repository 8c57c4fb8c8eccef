"""Named queries, read from the files under cypher/.

A line `// name: x` starts the query `x`. `<<x>>` inside a query stands for the text of `x`.
"""

import re
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

_NAME = re.compile(r"^// name: (\w+)\n", re.MULTILINE)
_COMMENT = re.compile(r"^\s*//.*\n", re.MULTILINE)
_FRAGMENT = re.compile(r"<<(\w+)>>")
_ROOT = files("memgraph_engine.cypher")


@cache
def query(name: str) -> str:
    return _FRAGMENT.sub(lambda match: query(match[1]), named_queries()[name])


@cache
def named_queries() -> dict[str, str]:
    queries: dict[str, str] = {}
    for folder in _ROOT.iterdir():
        for text in map(_read, _cypher_files(folder)):
            parts = _NAME.split(text)
            for name, body in zip(parts[1::2], parts[2::2], strict=True):
                if name in queries:
                    raise RuntimeError(f"Two queries are named {name}.")
                queries[name] = _COMMENT.sub("", body).strip().removesuffix(";")
    return queries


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


def _cypher_files(folder: Traversable) -> list[Traversable]:
    found = [file for file in folder.iterdir() if file.name.endswith(".cypher")] if folder.is_dir() else []
    return sorted(found, key=lambda file: file.name)


def _read(file: Traversable) -> str:
    return file.read_text(encoding="utf-8")
