"""Changing one value in valid JSON or JSON5 text. Every other character stays, comments included."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import json5

_TOKEN = re.compile(
    r"""(?P<gap>[\s\ufeff]+|//[^\r\n]*|/\*.*?\*/)|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[][{}:,]|[^][{}:,\s/"']+""",
    re.DOTALL,
)
_INDENT = re.compile(r"[ \t]*")


@dataclass(slots=True)
class _Node:
    start: int
    end: int
    lead: int
    """Where its key starts; in a list, where it starts itself."""
    comma: int | None = None
    children: "list[tuple[str | int, _Node]]" = field(default_factory=list)

    def at(self, path: Sequence[str | int]) -> "_Node":
        """Of two equal keys, the later counts."""
        return dict(self.children)[path[0]].at(path[1:]) if path else self


def with_value(text: str, path: Sequence[str | int], value: Any) -> str:
    """The parent must exist. A new key comes first in its object, and a new index last in its list."""
    parent, key = _tree(text).at(path[:-1]), path[-1]
    if node := dict(parent.children).get(key):
        return text[: node.start] + json.dumps(value, ensure_ascii=False) + text[node.end :]
    newline, outer = "\r\n" if "\r\n" in text else "\n", _indent_at(text, parent.start)
    step = next(iter(re.findall(r"\n([ \t]+)\S", text)), "  ")
    first = parent.children[0][1] if parent.children else None
    inline = first is not None and "\n" not in text[parent.start : first.lead]
    gap = "" if inline else newline + (_indent_at(text, first.lead) if first else outer + step)
    written = json.dumps(value, ensure_ascii=False, indent=None if inline else step).replace("\n", gap)
    member = f"{gap}{json.dumps(key)}: {written}" if isinstance(key, str) else gap + written
    if first is None:
        closing = newline + outer if parent.end - parent.start == 2 else ""
        return _spliced(text, parent.start + 1, parent.start + 1, member + closing)
    if isinstance(key, str):
        return _spliced(text, parent.start + 1, parent.start + 1, member + ",")
    end = parent.children[-1][1].end
    return _spliced(text, end, end, "," + " " * inline + member)


def without(text: str, path: Sequence[str | int]) -> str:
    """It undoes `with_value` to the letter."""
    parent = _tree(text).at(path[:-1])
    node, nodes = parent.at(path[-1:]), [child for _, child in parent.children]
    start, place = len(text[: node.lead].rstrip()), nodes.index(node)
    if "//" in text[nodes[place - 1].end if place else parent.start : start]:
        start = node.lead  # The line break ends a comment.
    if place and (node.comma is None or isinstance(path[-1], int)):
        comma = nodes[place - 1].comma
        assert comma is not None
        return text[:comma] + text[comma + 1 : start] + text[node.end :]
    end = node.end if node.comma is None else node.comma + 1
    if not (text[parent.start + 1 : start] + text[end : parent.end - 1]).strip():
        start, end = parent.start + 1, parent.end - 1
    return _spliced(text, start, end, "")


def _spliced(text: str, start: int, end: int, new: str) -> str:
    return text[:start] + new + text[end:]


def _indent_at(text: str, position: int) -> str:
    return _INDENT.findall(text, text.rfind("\n", 0, position) + 1, position)[0]  # type: ignore[no-any-return]


def _tree(text: str) -> _Node:
    tokens = (token for token in _TOKEN.finditer(text) if not token["gap"])
    return _node(next(tokens), tokens)


def _node(first: re.Match[str], tokens: Iterator[re.Match[str]]) -> _Node:
    node = _Node(first.start(), first.end(), first.start())
    if first[0] not in ("{", "["):
        return node
    while (token := next(tokens))[0] not in ("}", "]"):
        if token[0] == ",":
            node.children[-1][1].comma = token.start()
        elif first[0] == "[":
            node.children.append((len(node.children), _node(token, tokens)))
        else:
            next(tokens)
            child = _node(next(tokens), tokens)
            child.lead = token.start()
            node.children.append((json5.loads(token[0]) if token[0][0] in "\"'" else token[0], child))
    node.end = token.end()
    return node
