"""The sentences of a message, each with its rating, and whether the words are the writer's own."""

import re
from typing import NamedTuple

from memgraph_engine.understanding.rating import Rater, Rating
from memgraph_engine.understanding.segments import Span, pieces, prose_spans, sentence_spans

_RATED_AT_EACH_END = 40
_UNRATED = Rating(0, 0, 0, 0, 1, 0, 0, 0)
_QUOTED = re.compile(r'^[ \t]*>.*$|(?<!\w)["“„«「][^"“”«»「」]{20,4000}["”“»」]', re.MULTILINE)
_COLON = re.compile(r":(?=\s|$)|：")
_SET_APART = re.compile(r'[ \t]*(?:\r?\n|["“„«「])')
_HANDS_OVER = 0.5
_HANDS_OVER_AT_A_BREAK = 0.15
"""Less is needed where a colon, a new line or a quotation mark follows."""


class Sentence(NamedTuple):
    span: Span
    text: str
    rating: Rating
    is_own: bool
    """False for what is quoted, pasted or said in play."""

    @property
    def lasting(self) -> float:
        """Someone else's words may matter later too, but less."""
        return self.rating.lasting if self.is_own else self.rating.lasting / 2


def rated_spans(text: str) -> tuple[list[Span], list[Span]]:
    """All sentences, and those that are worth the time to rate: what people say of a long paste lies at its ends."""
    spans = [piece for span in sentence_spans(text, prose_spans(text)) for piece in pieces(text, *span)]
    return spans, list(dict.fromkeys(spans[:_RATED_AT_EACH_END] + spans[-_RATED_AT_EACH_END:]))


def read_sentences(text: str, rater: Rater) -> list[Sentence]:
    spans, rated = rated_spans(text)
    ratings = dict(zip(rated, rater.rate([text[slice(*span)] for span in rated]), strict=True))
    quoted = [found.span() for found in _QUOTED.finditer(text)]
    sentences, is_handed_over = [], False
    for start, end in spans:
        words, rating = text[start:end], ratings.get((start, end), _UNRATED)
        in_quotes = sum(max(min(end, last) - max(start, first), 0) for first, last in quoted)
        if not is_handed_over and rating is not _UNRATED and (colon := _COLON.search(words)):
            is_handed_over = rater.rate([words[: colon.end()]])[0].handover >= _HANDS_OVER
        sentences.append(Sentence((start, end), words, rating, not is_handed_over and 2 * in_quotes < len(words)))
        at_a_break = words.endswith((":", "：")) or _SET_APART.match(text, end)
        is_handed_over |= rating.handover >= (_HANDS_OVER_AT_A_BREAK if at_a_break else _HANDS_OVER)
    return sentences
