"""Bytes to text, for every file and stream that a person hands us."""

import io
import re
from typing import IO

from memgraph_engine.errors import InvalidInputError

_SAMPLE_BYTES = 100_000
_WESTERN = "cp1252"
# What editors and spreadsheets save. Each rarer encoding would win some short text that is not in it.
_ENCODINGS = """utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1250 cp1251 cp1252 cp1253 cp1254
    cp1255 cp1256 cp1257 cp932 gb18030 cp949 big5""".split()  # noqa: SIM905
_FEWEST_LETTERS = 4
_BEFORE = 12
_ACCENTED = re.compile(rb"[\x80-\xff](?:[ -~]{0,12}+[\x80-\xff])*+[ -~]{0,12}")


def decoded(content: bytes, name: object) -> str:
    """`name` is for an error."""
    try:
        return content.decode(encoding_of(io.BytesIO(content), name))
    except UnicodeError:
        raise not_text(name) from None


def encoding_of(file: IO[bytes], name: object) -> str:
    """It refuses where chardet is unsure: a code page reads any bytes, so a wrong one would garble them silently."""
    import chardet

    sample = _sample(file)
    ranked = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_ENCODINGS, compat_names=False, no_match_encoding=None
    )
    scores = {found["encoding"]: found["confidence"] for found in ranked}
    best = next(iter(scores))
    if best and best.startswith("utf"):
        return best
    as_utf8 = sample.decode(errors="replace")
    if best is None or sum(not char.isascii() for char in as_utf8) > 2 * as_utf8.count("\ufffd"):
        raise not_text(name)
    if sample.decode(best, "replace") == sample.decode(_WESTERN, "replace"):
        return _WESTERN
    if sum(byte > 127 for byte in sample) < _FEWEST_LETTERS or scores[best] < 2 * scores.get(_WESTERN, 0):
        raise InvalidInputError(
            f"{name} has too few accented letters to tell {best} from {_WESTERN}. Save it as UTF-8."
        )
    return best


def not_text(name: object) -> InvalidInputError:
    return InvalidInputError(f"{name} is not text, or is damaged. Save it as UTF-8 or, if it is compressed, unpack it.")


def _sample(file: IO[bytes]) -> bytes:
    """Only the stretches that are not plain ASCII, which much English would drown. The file is left at its start."""
    sample = b""
    while len(sample) < _SAMPLE_BYTES and (part := file.read(_SAMPLE_BYTES)):
        if b"\0" in part:  # UTF-16 and UTF-32 cannot be cut into words.
            sample = part
            break
        while part[-1] > 127 and len(part) < 2 * _SAMPLE_BYTES and (more := file.read(1)):  # To the end of a letter.
            part += more
        reached = 0
        for found in _ACCENTED.finditer(part):
            start, reached = max(reached, found.start() - _BEFORE), found.end()
            sample += part[start:reached].replace(b"\x1b", b" ") + b"\n"
    file.seek(0)
    return sample
