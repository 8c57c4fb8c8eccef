"""The records of an export, one at a time, from its zip, its unpacked folder or one of its JSON files."""

import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from memgraph_engine.adapters.json_objects import objects_from, objects_in
from memgraph_engine.adapters.mem0.unpacking import MOST_EXPANSION
from memgraph_engine.errors import InvalidInputError

# A large export has conversations-000.json and so on.
_OURS = re.compile(r"conversations(-\d+)?\.json", re.IGNORECASE)
_ALWAYS_ALLOWED_BYTES = 16_000_000


def records(path: Path) -> Iterator[tuple[str, Any]]:
    """Each with its place, for a message."""
    try:
        for name, objects in _files(path):
            yield from ((f"{name}, conversation {number:,}", fields) for number, fields in enumerate(objects, 1))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InvalidInputError(f"{path} cannot be unpacked ({error!s:.100}). Download it again.") from None
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be read: {error.strerror or error}.") from None


def _files(path: Path) -> Iterator[tuple[str, Iterator[Any]]]:
    if path.is_dir():
        for name in _chosen(path, (child.name for child in path.iterdir())):
            yield str(path / name), objects_in(path / name)
    elif path.is_file() and (path.suffix.lower() == ".zip" or zipfile.is_zipfile(path)):
        with zipfile.ZipFile(path) as archive:
            members = _chosen(path, archive.namelist())
            room = max(_ALWAYS_ALLOWED_BYTES, path.stat().st_size * MOST_EXPANSION)
            if sum(archive.getinfo(member).file_size for member in members) > room:
                raise InvalidInputError(f"{path} unpacks to over {MOST_EXPANSION} times its size, as no export does.")
            for member in members:
                with archive.open(member) as file:
                    yield f"{path}:{member}", objects_from(file, f"{path}:{member}")
    else:
        yield str(path), objects_in(path)


def _chosen(path: Path, names: Iterable[str]) -> list[str]:
    every = sorted(names)
    if found := [name for name in every if _OURS.fullmatch(PurePosixPath(name.replace("\\", "/")).name)]:
        return found
    inner = any(name.lower().endswith(".zip") for name in every)
    advice = "Name the zip inside it that has the conversations." if inner else "Name ChatGPT's or Claude's export."
    raise InvalidInputError(f"{path} has no conversations.json. {advice}")
