"""The sentences of a message, each with its rating, and whether the words are the writer's own."""

import re
from typing import NamedTuple

from memgraph_engine.reading.grammar.spelling import LEAD_IN
from memgraph_engine.reading.rating import Rater, Rating
from memgraph_engine.reading.sentences import Span, pieces, prose_spans, sentence_spans

_RATED_AT_EACH_END = 40
_UNRATED = Rating(0, 0, 0, 0, 1, 0, 0, 0)
_QUOTED = re.compile(r'^[ \t]*>.*$|(?<!\w)["“„«「][^"“”«»「」]{20,4000}["”“»」]', re.MULTILINE)
_COLON = re.compile(r":(?=\s|$)|：")
_SET_APART = re.compile(r'[ \t]*(?:\r?\n|["“„«「])')
_NEW_PARAGRAPH = re.compile(r"[ \t\r]*\n\s*\n")
_HANDS_OVER = 0.5
_HANDS_OVER_AT_A_BREAK = 0.15
"""Less is needed where a colon, a new line or a quotation mark follows."""


_NAME = r"[A-Z][a-z]+(?: [A-Z][a-z]+)?"
_LABEL = re.compile(rf"^[ \t]*(?:\[(?P<boxed>[^\]\n]{{1,40}})\]|(?P<bare>{_NAME})):[ \t]+(?=\S)", re.MULTILINE)
_PLAY = re.compile(
    r"\b(?:pretend|imagine|role.?play|hypothetical|let['’]?s (?:say|play)|act as|in character|persona\b"
    r"|narrator|novel\b|fiction)",
    re.IGNORECASE,
)
_MAY_HAND_OVER = 0.2
_MAY_BE_A_RULE = 0.2
_RULE_PER_HANDOVER = 0.1
"""Any words before a colon look like a handover. Those that announce the user's rules also look a little like one."""


class Sentence(NamedTuple):
    span: Span
    text: str
    rating: Rating
    is_own: bool
    """False for what is quoted, pasted, said in play or said by a labelled speaker."""
    may_claim: bool
    """Nothing in the message suggests that it is other than its speaker's plain word."""
    speaker: str | None = None
    """Whom its line is labelled with, in a pasted talk."""

    @property
    def said(self) -> str:
        return _LABEL.sub("", self.text) if self.speaker else self.text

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
    speakers, is_play = _speakers(text), _PLAY.search(text) is not None
    sentences, is_handed_over, is_in_doubt = [], False, is_play
    material = _material(text, spans, ratings)
    for start, end in spans:
        words, rating = text[start:end], ratings.get((start, end), _UNRATED)
        in_quotes = sum(max(min(end, last) - max(start, first), 0) for first, last in quoted)
        speaker = speakers.get(text.rfind("\n", 0, start) + 1)
        colon = _COLON.search(words, filler.end() if (filler := LEAD_IN.match(words)) else 0)
        if colon and not is_handed_over and not speaker and rating is not _UNRATED:
            lead_in = _handover(rater.rate([words[: colon.end()]])[0])
            is_handed_over, is_in_doubt = lead_in >= _HANDS_OVER, is_in_doubt or lead_in >= _MAY_HAND_OVER
        is_own = not is_handed_over and not speaker and 2 * in_quotes < len(words)
        is_own &= not (start in material and rating.rule > max(rating.safety, _MAY_BE_A_RULE))
        may_claim = not is_play if speaker else is_own and not is_in_doubt and not in_quotes
        sentences.append(Sentence((start, end), words, rating, is_own, may_claim, speaker))
        at_a_break = words.endswith((":", "：")) or _SET_APART.match(text, end)
        is_handed_over |= _handover(rating) >= (_HANDS_OVER_AT_A_BREAK if at_a_break else _HANDS_OVER)
        # A request, and after it a new paragraph: that is how text is pasted.
        sets_apart = rating.lasting < _HANDS_OVER and (words.endswith(":") or _NEW_PARAGRAPH.match(text, end))
        is_in_doubt |= bool(sets_apart) or rating.handover >= _MAY_HAND_OVER
    return sentences


def _handover(rating: Rating) -> float:
    return 0 if rating.rule >= _RULE_PER_HANDOVER * rating.handover else rating.handover


def _material(text: str, spans: list[Span], ratings: dict[Span, Rating]) -> range:
    """What a passing request on the first line, or in the last paragraph, may be about. No rule there stands."""
    if len(spans) < 2:
        return range(0)

    def is_request(part: list[Span]) -> bool:
        rated = [ratings.get(span, _UNRATED) for span in part]
        is_passing = any(one.passing + one.handover >= _HANDS_OVER for one in rated)
        return is_passing and all(one.standing < _MAY_BE_A_RULE for one in rated)

    first_break, last_break = text.find("\n", spans[0][0]), text.rfind("\n\n", 0, spans[-1][0])
    if first_break >= 0 and is_request([span for span in spans if span[0] < first_break]):
        return range(first_break, len(text))
    return range(last_break if is_request([span for span in spans if span[0] > last_break]) else 0)


def _speakers(text: str) -> dict[int, str]:
    """By the start of their line. A bare label counts only among others, and before a sentence in the first person."""
    labels = list(_LABEL.finditer(text))
    speaks = any(re.match(r"(?:I|my|we)\b", text[one.end() : one.end() + 4], re.IGNORECASE) for one in labels)
    is_talk = speaks and len({one[0] for one in labels}) > 1
    return {one.start(): one["boxed"] or one["bare"] for one in labels if one["boxed"] or is_talk}
