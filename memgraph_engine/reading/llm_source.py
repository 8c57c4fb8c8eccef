"""The words that a proposed fact rests on, and what they can bear out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from memgraph_engine.rules.words import terms, words

NOT = "not"
_NEGATOR = re.compile(r"\b(?:no longer|not|never|no|cannot|(?:do|does|did|is|are|ca|wo)nt)\b|\b\w+n['’]t\b", re.I)
_SENTENCE_END = re.compile(r"[.!?]+(?=\s|$)|[\n。！？]")
_CLAUSE_END = re.compile(r"[,;:.!?\n]|\s(?:but|and|so|because|since|-|–|—)\s", re.IGNORECASE)
_POINTING_BACK = frozenset({"he", "him", "his", "she", "her", "it", "its", "they", "them", "their", "there", "that"})
_CLOSE_QUOTE = 88
_CLOSE_SPELLING = 85


def content_terms(text: str) -> set[str]:
    """Search terms, with every way of saying "not" as one."""
    return set(terms(_NEGATOR.sub(f" {NOT} ", text)))


def lacking(wanted: Iterable[str], present: set[str]) -> set[str]:
    """The terms that are not present. A long word may differ by a slip of spelling; a number may not."""
    return {
        term
        for term in wanted
        if term not in present
        and not (
            len(term) > 4
            and term.isalpha()
            and process.extractOne(term, present, scorer=fuzz.ratio, score_cutoff=_CLOSE_SPELLING)
        )
    }


@dataclass(frozen=True, slots=True)
class Source:
    message: str
    span: tuple[int, int]
    """Where the quote is."""
    sentence_span: tuple[int, int]
    """The whole sentences that it touches."""

    @property
    def quote(self) -> str:
        return self.message[slice(*self.span)]

    @property
    def sentence(self) -> str:
        return self.message[slice(*self.sentence_span)]

    @property
    def points_back(self) -> bool:
        return not _POINTING_BACK.isdisjoint(words(self.sentence))

    def denies(self, wanted: set[str]) -> bool:
        """Whether the sentence has these terms only after a "not" in their clause."""
        affirmed: set[str] = set()
        denied: set[str] = set()
        for clause in _CLAUSE_END.split(self.sentence):
            before, *after = _NEGATOR.split(clause, maxsplit=1)
            affirmed.update(terms(before))
            denied.update(terms("".join(after)))
        return bool(wanted & (denied - affirmed))


def locate(quote: str, message: str) -> Source | None:
    """Find a quote, allowing for the case, spacing and spelling that models tidy up."""
    if exact := re.search(r"\s+".join(map(re.escape, quote.split())), message, re.IGNORECASE):
        start, end = exact.span()
    else:
        close = fuzz.partial_ratio_alignment(quote, message, processor=_lower, score_cutoff=_CLOSE_QUOTE)
        if close is None:
            return None
        start, end = close.dest_start, close.dest_end
    while start > 0 and _inside_word(message, start):
        start -= 1
    while end < len(message) and _inside_word(message, end):
        end += 1
    breaks = [found.end() for found in _SENTENCE_END.finditer(message)]
    first = max((at for at in breaks if at <= start), default=0)
    last = min((at for at in breaks if at >= end), default=len(message))
    return Source(message, _trimmed(message, start, end), _trimmed(message, first, last))


def _lower(text: str) -> str:
    return "".join(char.lower()[0] for char in text)  # One character for one, so that offsets hold.


def _inside_word(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1]
    return pair.isascii() and pair.isalnum()


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    part = text[start:end]
    return start + len(part) - len(part.lstrip()), start + len(part.rstrip())
