"""Splitting text or Markdown by heading, into parts that the embedder reads whole."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt

# About one token each. The default embedder reads 256, and a shorter part is found more surely.
_PIECE = re.compile(r"[A-Za-z]{1,6}|\d{1,2}|\S")
_PIECES_PER_PART = 200
_PIECES_BESIDE_HEADINGS = 80
_LONGEST_HEADING = 200
_BREAKS = [re.compile(pattern) for pattern in (r"(?<=\n\n)", r"(?<=\n)", r"(?<=[.!?;] )|(?<=[。！？])", r"(?<=\s)")]
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n)(?:.*\n){0,100}?(?:---|\.\.\.)(?:\n|$)")


class Section(NamedTuple):
    heading: str
    """With those above it: "Handbook > Leave"."""
    body: str

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, self))


class _Heading(NamedTuple):
    level: int
    title: str
    first_line: int
    next_line: int


def split(text: str) -> Iterator[Section]:
    text = "\n".join(line.rstrip() for line in text.split("\n")).lstrip("\n")
    if front := _FRONT_MATTER.match(text):  # Its closing line would make a heading of it.
        yield from _fitted("", front[0].strip("-.\n"))
        text = text[front.end() :]
    lines = text.split("\n")
    headings = [_Heading(0, "", 0, 0), *_headings(text), _Heading(0, "", len(lines), len(lines))]
    trail: list[_Heading] = []
    for index, heading in enumerate(headings[:-1]):
        following = headings[index + 1]
        trail = [*(above for above in trail if above.level < heading.level), heading]
        titles = " > ".join(one.title for one in trail if one.title)
        body = "\n".join(lines[heading.next_line : following.first_line]).strip("\n")
        if body:
            yield from _fitted(titles, body)
        elif heading.title and following.level <= heading.level:  # No other part would carry its words.
            yield Section(titles, "")


def _headings(text: str) -> Iterator[_Heading]:
    tokens = MarkdownIt("commonmark").disable("inline").parse(text)
    for index, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            title = " ".join(tokens[index + 1].content.split())
            if len(title) <= _LONGEST_HEADING:
                yield _Heading(int(token.tag[1]), title, *token.map)


def _fitted(heading: str, body: str) -> Iterator[Section]:
    room = max(_PIECES_PER_PART - _size(heading), _PIECES_BESIDE_HEADINGS)
    return (Section(heading, part.rstrip().lstrip("\n")) for part in _packed(body, room, 0) if part.strip())


def _packed(text: str, room: int, depth: int) -> Iterator[str]:
    """As many whole paragraphs as fit. One that is too long is cut by line, then sentence, word and character."""
    if depth == len(_BREAKS):
        yield from (text[start : start + room] for start in range(0, len(text), room))
        return
    part: list[str] = []
    used = 0
    for unit in _BREAKS[depth].split(text):
        size = _size(unit)
        if used + size > room:
            yield "".join(part)
            part, used = [], 0
        if size > room:
            yield from _packed(unit, room, depth + 1)
        else:
            part.append(unit)
            used += size
    yield "".join(part)


def _size(text: str) -> int:
    return len(_PIECE.findall(text))
