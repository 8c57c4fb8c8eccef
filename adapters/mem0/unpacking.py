"""From what the user names to plain files: SQLite databases, and text in UTF-8. Formats are told by content."""

import gzip
import io
import shutil
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.toolkit import encoding_of, not_text

MOST_MEMBERS = 2_000
# Exports shrink about fivefold. A bomb shrinks a thousandfold.
MOST_EXPANSION = 200
_ALWAYS_ALLOWED_BYTES = 16_000_000
_MOST_LAYERS = 3
_CHUNK = 1 << 20

_SQLITE, _ZIP, _GZIP = b"SQLite format 3\0", (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b"
# OpenMemory lists the same memories twice, and only the first file names their user.
_OPENMEMORY = ("memories.json", "memories.jsonl.gz")


class PlainFile(NamedTuple):
    name: str
    path: Path
    is_database: bool


class Unpacker:
    """`scratch` is a private folder that outlives the reading. A member's own name never becomes a path."""

    def __init__(self, scratch: Path, warn: Callable[[str], None]) -> None:
        self._paths = (scratch / str(number) for number in count())
        self._warn = warn
        self._room = 0

    def unpack(self, path: Path) -> Iterator[PlainFile]:
        try:
            if path.is_dir():
                names = [child.name for child in path.iterdir() if child.is_file()]
                for name in _worth_reading(str(path), names):
                    yield from self.unpack(path / name)
                return
            name = "standard input" if str(path) == "-" else str(path)
            if not path.is_file():  # A pipe can be read only once.
                path = self._spool(path)
            self._room = max(_ALWAYS_ALLOWED_BYTES, path.stat().st_size * MOST_EXPANSION)
            yield from self._open(name, path, 0)
        except OSError as error:
            raise InvalidInputError(f"{error.filename or path} cannot be read: {error.strerror or error}.") from None

    def _spool(self, path: Path) -> Path:
        copy = next(self._paths)
        with copy.open("wb") as target:
            if str(path) == "-":
                shutil.copyfileobj(sys.stdin.buffer, target)
            else:
                with path.open("rb") as source:
                    shutil.copyfileobj(source, target)
        return copy

    def _open(self, name: str, path: Path, layer: int) -> Iterator[PlainFile]:
        with path.open("rb") as file:
            head = file.read(len(_SQLITE))
        if head.startswith(_SQLITE):
            yield PlainFile(name, path, True)
        elif not head.startswith((*_ZIP, _GZIP)):
            yield PlainFile(name, self._as_utf8(name, path), False)
        elif layer == _MOST_LAYERS:
            raise InvalidInputError(f"{name} is packed more than {_MOST_LAYERS} times over. Unpack it yourself.")
        else:
            for member, unpacked in self._members(name, path, is_zip=head.startswith(_ZIP)):
                yield from self._open(member, unpacked, layer + 1)

    def _members(self, name: str, path: Path, *, is_zip: bool) -> list[tuple[str, Path]]:
        try:
            if not is_zip:
                with gzip.open(path) as source:
                    return [(name, self._expand(name, source))]
            with zipfile.ZipFile(path) as archive:
                if "[Content_Types].xml" in archive.namelist() or "mimetype" in archive.namelist():
                    raise InvalidInputError(f"{name} is an office document. Save its table as CSV, and import that.")
                members = _worth_reading(name, [member.filename for member in archive.filelist if not member.is_dir()])
                if sum(archive.getinfo(member).file_size for member in members) > self._room:
                    raise _too_large(name)
                return [(f"{name}:{member}", self._extract(name, archive, member)) for member in members]
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InvalidInputError(f"{name} cannot be unpacked ({error!s:.100}). Export or copy it again.") from None

    def _extract(self, name: str, archive: zipfile.ZipFile, member: str) -> Path:
        # Python unpacks the other methods without a bound on one read.
        if archive.getinfo(member).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InvalidInputError(f"{name} is packed by an unusual method. Unpack it yourself.")
        with archive.open(member) as source:
            return self._expand(name, source)

    def _expand(self, name: str, source: IO[bytes] | gzip.GzipFile) -> Path:
        path = next(self._paths)
        with path.open("wb") as target:
            while chunk := source.read(_CHUNK):
                self._room -= len(chunk)
                if self._room < 0:
                    raise _too_large(name)
                target.write(chunk)
        return path

    def _as_utf8(self, name: str, path: Path) -> Path:
        """Line ends are left as they are, since a quoted cell may hold any."""
        copy = next(self._paths)
        with path.open("rb") as raw, copy.open("w", encoding="utf-8", newline="") as target:
            encoding = encoding_of(raw, name)
            try:
                with io.TextIOWrapper(raw, encoding, newline="") as source:
                    shutil.copyfileobj(source, target, _CHUNK)
            except UnicodeError:
                raise not_text(name) from None
        if not encoding.startswith("utf") and copy.stat().st_size != path.stat().st_size:
            self._warn(f"{name} is not UTF-8, so it is read as {encoding}. Check its accented letters.")
        return copy


def _worth_reading(container: str, names: list[str]) -> list[str]:
    if len(names) > MOST_MEMBERS:
        raise InvalidInputError(f"{container} holds {len(names):,} files; the limit is {MOST_MEMBERS:,}.")
    paths = {PurePosixPath(name): name for name in sorted(names)}
    return [
        name
        for path, name in paths.items()
        if not any(part == "__MACOSX" for part in path.parts)
        and not path.name.startswith(".")
        and not (path.name == _OPENMEMORY[1] and path.with_name(_OPENMEMORY[0]) in paths)
    ]


def _too_large(name: str) -> InvalidInputError:
    return InvalidInputError(
        f"{name} unpacks to more than {MOST_EXPANSION} times its size, which no export does. "
        "If you trust it, unpack it yourself and import what it holds."
    )
