"""What an assistant said. It is kept as it was said if it has substance, and makes no claim."""

import re

from memgraph_engine.reading.proposals import Dropped, Extraction, Proposal
from memgraph_engine.reading.sentences import Span, prose_spans, sentence_spans
from memgraph_engine.rules.words import terms

_COURTESY = re.compile(
    r"\W*(?:\w+(?: \w+)?[,!] )?(?:perhaps|maybe|you|your|it sounds|sounds|i'm|i am|i'll|i can|let me)\b", re.I
)
_LEAST_WORDS = 5
_MOST_PIECES, _LONGEST_PIECE = 8, 1200


def reply_quality(text: str) -> float:
    """Its substance is in what it states, apart from courtesies, questions and guesses about the user."""
    sentences = (text[slice(*span)] for span in sentence_spans(text[:10_000], prose_spans(text[:10_000])))
    stated = [one for one in sentences if not one.endswith("?") and not _COURTESY.match(one)]
    return 0.5 if sum(len(terms(one)) for one in stated) >= _LEAST_WORDS else 0.1


def read_reply(text: str, floor: float) -> Extraction:
    if (quality := reply_quality(text)) < floor:
        return Extraction(dropped=(Dropped(text, "assistant_filler" if quality < 0.5 else "below_floor"),))
    spans: list[Span] = []
    for start, end in sentence_spans(text, prose_spans(text)):
        if spans and end - spans[-1][0] <= _LONGEST_PIECE and not text[spans[-1][1] : start].strip():
            start = spans.pop()[0]
        spans.append((start, end))
    proposals = tuple(Proposal(text[slice(*span)], span, quality, "episodic") for span in spans[:_MOST_PIECES])
    rest = (Dropped(text[spans[_MOST_PIECES][0] :], "reply_too_long"),) if len(spans) > len(proposals) else ()
    return Extraction(proposals, rest)
