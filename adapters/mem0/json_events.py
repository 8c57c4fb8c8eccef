"""JSON as a stream of events: one document or many, and what Python prints in its place."""

import ast
import json
import warnings
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeAlias

import ijson

from memgraph_engine.errors import InvalidInputError

Event: TypeAlias = tuple[str, Any]

MOST_DEPTH = 100
# What is not strict JSON cannot be streamed, and Python's own parser needs a hundred times a text's size.
_MOST_LENIENT_BYTES = 32_000_000
_MOST_LITERAL_CHARS = 2_000_000
_PARSE_ERRORS = (ijson.JSONError, ValueError, ArithmeticError, SystemError)


def events_of(name: str, path: Path, start: int) -> Iterator[Event]:
    """ijson's basic events, from byte `start` on. A line of JSON Lines that cannot be read is an `unreadable` event."""
    problem = _problem_with(name, path, start)
    if problem is None:
        yield from _strict(path, start)
    elif (whole := _whole_document(path, start)) is not None:
        yield from _walk(name, whole)
    elif _is_json_lines(path, start):
        yield from _by_line(name, path, start)
    else:
        raise InvalidInputError(f"{name} is not whole JSON ({problem}). If it was cut short, export or copy it again.")


def parse_value(text: str) -> Any:
    """JSON, NaN included, or a Python literal. None if it is neither."""
    try:
        return json.loads(text, parse_constant=lambda _: None, strict=False)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text.strip()) if len(text) <= _MOST_LITERAL_CHARS else None
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None


def _strict(path: Path, start: int) -> Iterator[Event]:
    with path.open("rb") as file:
        file.seek(start)
        # With use_float, the C parser refuses integers past 64 bits.
        for event, value in ijson.basic_parse(file, multiple_values=True, buf_size=1 << 18):
            yield event, float(value) if isinstance(value, Decimal) else value


def _problem_with(name: str, path: Path, start: int) -> str | None:
    depth = 0
    try:
        for event, _ in _strict(path, start):
            if event in ("start_map", "start_array"):
                depth += 1
                if depth > MOST_DEPTH:
                    break
            elif event in ("end_map", "end_array"):
                depth -= 1
    except _PARSE_ERRORS as error:
        return _located(path, start) or str(error).splitlines()[0].strip(" .")
    if depth:
        raise _too_deep(name)
    return None


def _located(path: Path, start: int) -> str | None:
    """The streaming parser does not say where it stopped."""
    if path.stat().st_size > _MOST_LENIENT_BYTES:
        return None
    content = path.read_bytes()
    try:
        json.loads(b"\n" * content.count(b"\n", 0, start) + content[start:])
    except json.JSONDecodeError as error:
        return f"line {error.lineno}, column {error.colno}: {error.msg.removesuffix(' at')}"
    except (ValueError, RecursionError):
        pass
    return None


def _whole_document(path: Path, start: int) -> Any:
    if path.stat().st_size > _MOST_LENIENT_BYTES:
        return None
    return parse_value(path.read_bytes()[start:].decode().rstrip().removesuffix("```"))


def _lines(path: Path, start: int) -> Iterator[tuple[int, str]]:
    with path.open("rb") as file:
        before = file.read(start).count(b"\n")
        for number, line in enumerate(file, before + 1):
            if text := line.decode().lstrip("\ufeff").strip():
                yield number, text


def _is_json_lines(path: Path, start: int) -> bool:
    """Its first line is whole. If that is the broken one, its second is, which an indented document's never is."""
    with path.open("rb") as file:
        file.seek(start)
        first, second = (file.readline(_MOST_LENIENT_BYTES).decode(errors="replace") for _ in range(2))
    if isinstance(parse_value(first), dict | list):
        return True
    return first.startswith("{") and second.startswith("{") and isinstance(parse_value(second), dict)


def _by_line(name: str, path: Path, start: int) -> Iterator[Event]:
    for number, line in _lines(path, start):
        value = parse_value(line)
        if isinstance(value, dict | list):
            yield from _walk(name, value)
        else:
            yield "unreadable", number


def _walk(name: str, value: Any, depth: int = 1) -> Iterator[Event]:
    if not isinstance(value, dict | list | tuple):
        yield "scalar", value
    elif depth > MOST_DEPTH:
        raise _too_deep(name)
    elif isinstance(value, dict):
        yield "start_map", None
        for key, inner in value.items():
            yield "map_key", str(key)
            yield from _walk(name, inner, depth + 1)
        yield "end_map", None
    else:
        yield "start_array", None
        for inner in value:
            yield from _walk(name, inner, depth + 1)
        yield "end_array", None


def _too_deep(name: str) -> InvalidInputError:
    return InvalidInputError(f"{name} is nested more than {MOST_DEPTH} levels deep, which no export is.")
