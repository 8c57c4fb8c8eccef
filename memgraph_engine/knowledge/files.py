"""Finding text files, and reading them however they were saved."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memgraph_engine.errors import InvalidInputError

MAX_FILE_BYTES = 2_000_000
SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".text")

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_OTHER_FORMATS = {b"%PDF-": "a PDF", b"{\\rtf": "RTF", b"PK\x03\x04": "a zip archive, such as a Word document"}
# Text has tabs, line ends and page breaks, and the escapes of a terminal's colours.
_BINARY = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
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
    text = _decoded(content)
    if text is None or _BINARY.search(text := text.removesuffix(_DOS_END)):
        raise InvalidInputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252.")
    return plain_lines(text)


def plain_lines(text: str) -> str:
    """A no-break space, pasted from a web page, would undo a heading or a key."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def _decoded(content: bytes) -> str | None:
    encodings = [name for mark, name in _MARKS if content.startswith(mark)][:1] or _likely_encodings(content)
    for encoding in encodings:
        with suppress(UnicodeDecodeError):
            return content.decode(encoding)
    return None


def _likely_encodings(content: bytes) -> list[str]:
    even, odd = content[::2].count(0), content[1::2].count(0)
    if max(even, odd) > len(content) / 4:
        return ["utf-16-le" if odd > even else "utf-16-be"]
    # UTF-8 with a few damaged bytes would come out of Windows-1252 with every accent garbled.
    is_mostly_utf8 = 2 * len(_UTF8_LETTER.findall(content)) >= content.decode(errors="replace").count("\ufffd")
    return ["utf-8"] if is_mostly_utf8 else ["cp1252"]


def _unreadable(path: object, error: OSError) -> InvalidInputError:
    return InvalidInputError(f"{path} cannot be read: {error.strerror}.")
