"""Finding text files, and reading them however they were saved."""

import os
from collections.abc import Iterator
from pathlib import Path

from memgraph_engine.decoding import decoded
from memgraph_engine.errors import InvalidInputError

MAX_FILE_BYTES = 2_000_000
SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".text")

_OTHER_FORMATS = {b"%PDF-": "a PDF", b"{\\rtf": "RTF", b"PK\x03\x04": "a zip archive, such as a Word document"}
_DOS_END = "\x1a"
_SKIPPED_FOLDERS = ("node_modules", "__MACOSX")


def text_files(folder: Path) -> Iterator[Path]:
    """In a fixed order. Hidden files and folders, and links to folders, are passed over."""

    def refuse(error: OSError) -> None:
        raise _unreadable(error.filename, error)

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _SKIPPED_FOLDERS)
        wanted = [name for name in names if name.lower().endswith(SUFFIXES) and not name.startswith((".", "~$"))]
        yield from (Path(parent, name) for name in sorted(wanted))


def read_text(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():  # Opening a pipe would wait for ever.
            raise InvalidInputError(f"{path} is not an ordinary file.")
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise _unreadable(path, error) from None
    if len(content) > MAX_FILE_BYTES:
        raise InvalidInputError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes. Split it into several files.")
    for start, kind in _OTHER_FORMATS.items():
        if content.startswith(start):
            raise InvalidInputError(f"{path} is {kind}. Save it as text or Markdown.")
    return plain_lines(decoded(content, path).removesuffix(_DOS_END))


def plain_lines(text: str) -> str:
    """A no-break space, pasted from a web page, would undo a heading or a key."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def _unreadable(path: object, error: OSError) -> InvalidInputError:
    return InvalidInputError(f"{path} cannot be read: {error.strerror}.")
