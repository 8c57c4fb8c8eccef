"""Writing an export file: whole or not at all, and readable only by its user."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.transfer.records import End, Record


class FileWriter:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._digest = hashlib.sha256()

    def write(self, record: Record) -> None:
        line = record.model_dump_json().encode() + b"\n"
        self._digest.update(line)
        self._file.write(line)

    def bookmark(self) -> Callable[[], None]:
        """Gives a function that takes back whatever is written from here on."""
        position, digest = self._file.tell(), self._digest.copy()

        def rewind() -> None:
            self._file.seek(position)
            self._file.truncate()
            self._digest = digest.copy()

        return rewind

    def finish(self) -> None:
        self.write(End(sha256=self._digest.hexdigest()))
        self._file.flush()
        os.fsync(self._file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[FileWriter]:
    """A file that is there already stays as it is until the new one is complete."""
    try:
        if path.exists() and not path.is_file():
            raise InvalidInputError(f"{path} is not an ordinary file. Name a file to write.")
        target = path.resolve()
        # mkstemp gives mode 0600.
        handle, proposal = tempfile.mkstemp(dir=target.parent, prefix=".mge-export-", suffix=".part")
        try:
            with os.fdopen(handle, "wb") as file:
                writer = FileWriter(file)
                yield writer
                writer.finish()
            os.replace(proposal, target)
        finally:
            Path(proposal).unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be written: {error.strerror or error}.") from error
