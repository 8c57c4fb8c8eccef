"""The objects of a JSON list, or of JSON Lines, one at a time: a benchmark or an export can be gigabytes."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import ijson

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.toolkit import encoding_of, not_text

_MOST_DEPTH = 50
_PACKED = (b"PK\x03\x04", b"\x1f\x8b")
_POINTER = b"version https://git-lfs"
_LONE_SURROGATE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE)
_LONGEST_ESCAPE = 12


class _AsUtf8:
    """The parser reads only UTF-8: no byte order mark, and not half of an emoji, which a cut-off message may have."""

    def __init__(self, text: io.TextIOWrapper) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        pieces = [self._text.read(size)]
        while "\\" in pieces[-1][-_LONGEST_ESCAPE:]:
            pieces.append(self._text.read(size))
        return _LONE_SURROGATE.sub(lambda found: found[1] or "\ufffd", "".join(pieces)).encode()


def objects_in(path: Path) -> Iterator[Any]:
    try:
        if path.exists() and not path.is_file():
            raise InvalidInputError(f"{path} is not a file. Name a JSON file.")
        with path.open("rb") as file:
            yield from objects_from(file, path)
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be read: {error.strerror or error}.") from None


def objects_from(file: IO[bytes], path: object) -> Iterator[Any]:
    """`path` is named in an error."""
    head = file.read(len(_POINTER))
    if head.startswith(_PACKED):
        raise InvalidInputError(f"{path} is an archive. Unpack it, and name the JSON file inside.")
    if head == _POINTER:
        raise InvalidInputError(f"{path} is only a Git LFS pointer. Download the file that it stands for.")
    file.seek(0)
    try:
        with io.TextIOWrapper(file, encoding_of(file, path)) as text:
            yield from _outermost(path, ijson.basic_parse(_AsUtf8(text), multiple_values=True))
    except UnicodeError:
        raise not_text(path) from None
    except (ijson.JSONError, ArithmeticError) as error:
        cause = str(error).splitlines()[0].strip(" .")
        raise InvalidInputError(f"{path} is not whole JSON ({cause:.80}). Download it again.") from None


def _outermost(path: object, events: Iterator[tuple[str, Any]]) -> Iterator[Any]:
    builder, depth, in_list = ijson.ObjectBuilder(), 0, False
    for event, value in events:
        if depth == 0 and event == ("end_array" if in_list else "start_array"):
            in_list = not in_list
            continue
        builder.event(event, value)
        depth += (event in ("start_map", "start_array")) - (event in ("end_map", "end_array"))
        if depth > _MOST_DEPTH:
            raise InvalidInputError(f"{path} is nested more than {_MOST_DEPTH} levels deep.")
        if depth == 0:
            yield builder.value
            builder = ijson.ObjectBuilder()
