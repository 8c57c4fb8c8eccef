"""Memories' own words, cut and joined into a few lines."""

from collections.abc import Iterable

_SENTENCE_CHARS = 200
_CLOSING_MARKS = tuple(".!?…。！？")


def shortened(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def as_prose(texts: Iterable[str]) -> str:
    sentences = dict.fromkeys(shortened(text, _SENTENCE_CHARS) for text in texts)
    return " ".join(text if text.endswith(_CLOSING_MARKS) else f"{text}." for text in sentences)
