"""Reading an export file, a record at a time, and refusing one that is not as it was written."""

import hashlib
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from pydantic import ValidationError

from memgraph_engine.decoding import encoding_of
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.store import schema
from memgraph_engine.transfer import vectors
from memgraph_engine.transfer.records import FORMAT, FORMAT_VERSION, RECORD, End, Header, Link, Node, Owner, Tombstone

Content = Owner | Node | Link | Tombstone

_MOST_LINE_CHARS = 16_000_000
_MOST_HEADER_CHARS = 10_000
_MAY_FOLLOW: dict[type, tuple[type, ...]] = {
    Header: (Owner, Tombstone),
    Owner: (Owner, Node, Tombstone),
    Node: (Owner, Node, Link, Tombstone),
    Link: (Owner, Link, Tombstone),
    Tombstone: (Tombstone,),
}


class FileReader:
    """Creating one reads the whole file once, so that nothing is done on the word of a damaged one."""

    def __init__(self, path: Path, file: TextIO) -> None:
        self._path, self._file = path, file
        self.header = self._read_header()
        self.labels: set[str] = set()
        previous: Header | Content = self.header
        owners: set[str] = set()
        for number, record in self._numbered():
            if not isinstance(record, _MAY_FOLLOW[type(previous)]) or not self._is_sound(record, owners):
                raise self._damaged(f"line {number:,} does not belong there")
            previous = record

    def __iter__(self) -> Iterator[Content]:
        """Only one iteration can be under way at a time."""
        return (record for _, record in self._numbered())

    def _is_sound(self, record: Content, owners: set[str]) -> bool:
        match record:
            case Owner():
                is_new = record.owner not in owners
                owners.add(record.owner)
                return is_new
            case Node():
                self.labels.add(record.label)
                has_text = not record.has_vector or isinstance(record.properties.get("text"), str)
                vector = record.embedding
                return has_text and (vector is None or vectors.is_valid(vector, self.header.dimension))
            case Link():
                self.labels.update((record.source[0], record.target[0]))
        return True

    def _read_header(self) -> Header:
        try:
            _, line = next(self._lines(_MOST_HEADER_CHARS), (0, ""))
            fields = json.loads(line)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict) or fields.get("format") != FORMAT:
            raise InvalidInputError(
                f"{self._path} does not start as a file from `mge export` does. If it is compressed, unpack it; "
                "if it is from mem0, use `mge import-mem0`."
            )
        for name, known in (("version", FORMAT_VERSION), ("schema_version", schema.current_version())):
            if isinstance(fields.get(name), int) and fields[name] > known:
                raise InvalidInputError(f"{self._path} is from a newer memgraph-engine. Upgrade to import it.")
        try:
            return Header.model_validate(fields)
        except ValidationError:
            raise self._damaged("its first line is not valid") from None

    def _numbered(self) -> Iterator[tuple[int, Content]]:
        lines = self._lines(_MOST_LINE_CHARS)
        digest = hashlib.sha256(next(lines, (0, ""))[1].encode() + b"\n")
        for number, line in lines:
            try:
                record = RECORD.validate_json(line)
            except ValidationError:
                raise self._damaged(f"line {number:,} is cut off or not valid") from None
            if isinstance(record, End):
                if record.sha256 != digest.hexdigest():
                    raise self._damaged("its checksum does not match")
                if next(lines, None):
                    raise self._damaged(f"there is more after its end on line {number:,}")
                return
            if isinstance(record, Header):
                raise self._damaged(f"it starts again on line {number:,}")
            digest.update(line.encode() + b"\n")
            yield number, record
        raise self._damaged("it is cut off before its last line")

    def _lines(self, most_chars: int) -> Iterator[tuple[int, str]]:
        """Without what an editor or a copy to Windows adds: other line ends, blank lines, spaces around a line."""
        self._file.seek(0)
        try:
            for number, line in enumerate(iter(lambda: self._file.readline(most_chars), ""), 1):
                if len(line) == most_chars:
                    raise self._damaged(f"line {number:,} has more than {most_chars:,} characters")
                if text := line.strip():
                    yield number, text
        except UnicodeError:
            raise self._damaged("it is not UTF-8 text") from None

    def _damaged(self, cause: str) -> InvalidInputError:
        return InvalidInputError(f"{self._path} is damaged or was altered: {cause}. Export it again.")


@contextmanager
def reading(path: Path) -> Iterator[FileReader]:
    try:
        if path.exists() and not path.is_file():
            raise InvalidInputError(f"{path} is not an ordinary file. Name a file from `mge export`.")
        with path.open("rb") as raw, io.TextIOWrapper(raw, encoding_of(raw, path)) as file:
            yield FileReader(path, file)
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be read: {error.strerror or error}.") from error
