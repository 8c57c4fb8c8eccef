"""The format of a block. It is written and recognised here, so that our own text is never learnt again."""

import re
from collections.abc import Mapping, Sequence

HEADER, FOOTER = "[Memory]", "[End of memory]"
STANDING, RELEVANT, PROFILE, PROJECT = "Standing:", "For this request:", "About the user:", "About this project:"

_SECTION = f"(?:{STANDING}|{RELEVANT}|{PROFILE}|{PROJECT})"
_LINE = r'(?:-|later,) \d{4}-\d\d-\d\d[^"\n]{0,500}"(.*)"'
_OPENING = re.compile(rf"{re.escape(HEADER)}(?=\s+{_SECTION}\s+(?:-|later,) \d{{4}}-)")
_BODY = re.compile(rf"(?:\s+(?:{_SECTION}|{_LINE}))+")
_QUOTES = re.compile(rf"^\s*{_LINE}\s*$", re.MULTILINE)
# Hermes wraps recalled text in these tags, with a note of its own.
_OPENING_TAG, _CLOSING_TAG = "<memory-context>", "</memory-context>"
# These and a chat template's marks would let a quotation pose as the host.
_HOST_TAGS = "memory-context|system|developer|assistant|user|sys|start_of_turn|end_of_turn"
_TAG = re.compile(rf"<(?=\s*/?\s*(?:{_HOST_TAGS})(?![a-z])|[|｜])", re.IGNORECASE)
_BOXED = re.compile(r"\[( ?(?:(?:end of )?memory|/?inst) ?)\]", re.IGNORECASE)


def line(day: str, note: str, text: str, *, later: bool = False) -> str:
    """One line, whatever the text holds, so that a memory cannot pose as the block's end or as another memory."""
    note = note.replace('"', "'")[:400]
    lead = f"{day} {note}".rstrip() + (":" if note or later else "")
    words = " ".join(f'{lead} "{text.strip()}"'.split())
    words = _TAG.sub("‹", _BOXED.sub(r"(\1)", words))
    return f"  later, {words}" if later else f"- {words}"


def framed(sections: Mapping[str, Sequence[str]]) -> str:
    """Empty if no section has a line."""
    body = [text for title, lines in sections.items() if lines for text in (title, *lines)]
    return "\n".join([HEADER, *body, FOOTER]) if body else ""


def split_recalled(text: str) -> tuple[str, list[str]]:
    """The text without any block, and the memories that such a block quoted."""
    rest, quoted, reached = [], [], 0
    openings = list(_OPENING.finditer(text))
    for opening, limit in zip(openings, [*(one.start() for one in openings[1:]), len(text)], strict=False):
        footer = text.find(FOOTER, opening.end(), limit)
        cut_short = _BODY.match(text, opening.end(), limit) or opening
        rest.append(text[reached : opening.start()])
        reached = cut_short.end() if footer < 0 else footer + len(FOOTER)
        quoted += _QUOTES.findall(text[opening.end() : reached])
    if not openings:
        return text, []
    left = "".join(rest) + text[reached:]
    before, opened, inside = left.partition(_OPENING_TAG)
    if opened and _CLOSING_TAG in inside:
        left = before + inside.rpartition(_CLOSING_TAG)[2]
    return left.strip(), quoted
