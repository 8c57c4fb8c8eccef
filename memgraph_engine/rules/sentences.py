"""Finding an erased memory's words where they were said again."""

import re
from collections.abc import Iterable

_MARKS = ".!?…。！？"
_BEGINS = re.compile(rf"(?:\A|\n|[{_MARKS}:]\s|[。！？])\s*\Z")
_ENDS = re.compile(rf"[{_MARKS}]*[ \t\r]*(?:\Z|\n)|[{_MARKS}]+\s|[。！？]")
_LOOK_BACK = 8


def without_sentences(text: str, sentences: Iterable[str]) -> str:
    """Blank them with spaces, in any case, where they stand whole: as part of a longer one they say something else."""
    for sentence in {_folded(one.strip().rstrip(_MARKS)) for one in sentences} - {""}:
        folded, pieces, reached = _folded(text), [], 0
        start = folded.find(sentence)
        while start >= 0:
            end = start + len(sentence)
            before = text[max(start - _LOOK_BACK, 0) : start]
            if start >= reached and _BEGINS.search(before) and (closing := _ENDS.match(text, end)):
                end += len(closing[0].rstrip())
                pieces += [text[reached:start], " " * (end - start)]
                reached = end
            start = folded.find(sentence, end)
        text = "".join(pieces) + text[reached:]
    return text


def _folded(text: str) -> str:
    """Of the same length. Only the dotted capital I has a longer lower case."""
    return text.replace("İ", "i").lower()
