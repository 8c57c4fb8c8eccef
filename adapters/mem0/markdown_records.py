"""The coding-agent plugin's export: for each memory a header between two `---` lines, then its text."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from memgraph_engine.adapters.mem0.records import Envelope, Record, field_name, known_fields

_FIELD = re.compile(r"([A-Za-z][\w ]{0,30}?)\s*:(?:\s+(.*))?")
_NUMBER = re.compile(r"\d{1,9}(\.\d{1,18})?")
_MOST_HEADER_LINES = 24
_MOST_TITLE_LINES = 60


def is_markdown_export(path: Path) -> bool:
    with path.open(encoding="utf-8") as file:
        lines = [file.readline(20_000).rstrip("\n") for _ in range(_MOST_TITLE_LINES + _MOST_HEADER_LINES)]
    return any(_header(deque(lines[start:])) for start in range(_MOST_TITLE_LINES))


def markdown_records(name: str, path: Path) -> Iterator[Record]:
    envelope = Envelope(name)
    for line, header, body in _blocks(path):
        metadata = {key: _typed(key, value) for key, value in header.items() if value and field_name(key) is None}
        fields = known_fields({key: value or None for key, value in header.items()})
        fields |= {"memory": "\n".join(body).strip("\n"), "metadata": metadata or None}
        yield Record("memory", f"line {line}", fields, envelope)


def _blocks(path: Path) -> Iterator[tuple[int, dict[str, str], list[str]]]:
    block: tuple[int, dict[str, str], list[str]] | None = None
    ahead: deque[str] = deque()
    number = 1
    with path.open(encoding="utf-8") as file:
        while True:
            ahead.extend(line.rstrip("\n") for line in islice(file, _MOST_HEADER_LINES - len(ahead)))
            found = _header(ahead)
            if block and (found or not ahead):
                while block[2] and not block[2][-1].strip():
                    block[2].pop()
                yield block
            if not ahead:
                return
            if found:
                block = (number, found[0], [])
            elif block:
                block[2].append(ahead[0])
            for _ in range(found[1] if found else 1):
                ahead.popleft()
                number += 1


def _header(lines: deque[str]) -> tuple[dict[str, str], int] | None:
    """The header that starts here, and its number of lines. A rule inside a memory's text starts none."""
    if not lines or lines[0].strip() != "---":
        return None
    header: dict[str, str] = {}
    for length, line in enumerate(islice(lines, 1, _MOST_HEADER_LINES), 2):
        if line.strip() == "---":
            return (header, length) if {"id", "created_at"} & set(map(field_name, header)) else None
        if found := _FIELD.fullmatch(line.strip()):
            header[found[1]] = _unquoted(found[2] or "")
        elif line.strip():
            return None
    return None


def _unquoted(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] in "\"'" else "" if value == "null" else value


def _typed(key: str, value: str) -> Any:
    if key == "files":
        return [name.strip() for name in value.split(",") if name.strip()]
    return float(value) if key == "confidence" and _NUMBER.fullmatch(value) else value
