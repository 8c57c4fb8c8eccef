"""The sentences of a message: what a person wrote, and not code, logs or a host's markup."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

_FENCE = re.compile(r"```.*?(?:```|\Z)|<(system[\w-]*|command-[\w-]+|local-command-\w+)>.*?(?:</\1>|\Z)", re.DOTALL)
_MACHINE_LINE = re.compile(
    r"""\s*(?:\$\s|>>>|\[?\d{4}-\d\d-\d\d[T\s]\d\d:\d\d:\d\d|\[?(?:INFO|WARN|WARNING|ERROR|DEBUG|FATAL|FAILED|PASSED)\b
    |Traceback\s\(|File\s"|at\s[\w.$<>]+\s?\(|[\w.]+(?:Error|Exception)(?::|$)|npm\s(?:ERR|WARN)|(?:fatal|error):\s
    |(?:def|class|function|func|fn)\s\w+\s?[(:{]|import\s[\w.]+$|from\s[\w.]+\simport\s|(?:const|let|var)\s\w+\s?=
    |SELECT\s.+\sFROM\s|[-d][-rwx]{9}|[\w.\[\]]+\s[-+]?=\s\S+$|[\w.]+\(.*\);?$|[{\[]\s*["{\[]
    |(?:git|npm|pip|sudo|docker|kubectl|ls|cd|curl)\s(?:\S+\s)?[-./~]|.*[{}]\s*[,;]?$|.*\);$)""",
    re.VERBOSE,
)
_CODE_MARKS = re.compile(r"[{}<>=_|\\;\[\]()/*]")
_SENTENCE_END = re.compile(r"(?<![.!?…])[.!?…]++[\"'”’)\]]*+(?=\s|$)|[。！？]+")
_ABBREVIATION = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|prof|st|mt|jr|sr|vs|approx|rev|e\.g|i\.e)|(?-i:\b[A-Z]\.[A-Z]))$", re.I
)
_INITIAL = re.compile(r"(?:^|[A-Z][\w.]*\s)[A-HJ-Z]$")
_MAX_SENTENCE_CHARS = 1200


def prose_spans(text: str) -> list[Span]:
    """The lines of the text that a person wrote: not code, logs or a host's markup."""
    return [span for span in unfenced_lines(text) if not _is_machine_text(text[slice(*span)].lstrip()[:400])]


def unfenced_lines(text: str) -> list[Span]:
    unfenced = _FENCE.sub(lambda block: "\n" * len(block[0]), text)
    lines = ((line.start(), line[0].rstrip()) for line in re.finditer(r"[^\n]+", unfenced))
    return [(start, start + len(line)) for start, line in lines if line]


def sentence_spans(text: str, prose: list[Span]) -> Iterator[Span]:
    return (span for line in prose for span in _sentences(text, *line))


def _is_machine_text(line: str) -> bool:
    return _MACHINE_LINE.match(line) is not None or len(_CODE_MARKS.findall(line)) > max(5, len(line) * 0.12)


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    start = end - len(text[start:end].lstrip())
    for mark in _SENTENCE_END.finditer(text, start, end):
        before = text[max(start, mark.start() - 20) : mark.start()]
        if mark.start() <= start or (mark[0] == "." and (_ABBREVIATION.search(before) or _INITIAL.fullmatch(before))):
            continue
        yield start, mark.end()
        start = mark.end()
        while start < end and text[start].isspace():
            start += 1
    if start < end:
        yield start, end


def pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """Of a bounded length, ending at a space where they can."""
    while start < end:
        stop = min(end, start + _MAX_SENTENCE_CHARS)
        if stop < end and (space := text.rfind(" ", start + 1, stop)) > 0:
            stop = space
        if text[start:stop].strip():
            yield start, stop
        start = stop


def overlap(one: Span, other: Span) -> bool:
    return max(one[0], other[0]) < min(one[1], other[1])
