"""After a reader: how each proposal will last, whether it is standing, and remarks for the sentences that it left."""

from collections.abc import Sequence
from dataclasses import replace

from memgraph_engine.reading.proposals import Proposal
from memgraph_engine.reading.sentences import Span, unfenced_lines
from memgraph_engine.reading.voices import Sentence

STANDING = 0.45
_SHORT_CHARS = 20
_WORTH_QUOTING = 0.2
_REMARK_CHARS = 400
_FEW_LINES = 3


def rated(proposal: Proposal, sentences: Sequence[Sentence], *, may_stand: bool) -> Proposal:
    """`sentences` are those of its message. `may_stand` says that the message is the user's own."""
    start, end = proposal.span
    inside = [one for one in sentences if one.span[0] < end and start < one.span[1]]
    if not inside:
        return proposal
    own = [one for one in inside if one.is_own]
    lasting = max(one.lasting for one in inside)
    best = max((one.rating for one in own), key=lambda rating: rating.standing, default=None)
    proposal = replace(
        proposal, lasting=round(lasting, 2), change=round(max((one.rating.change for one in own), default=0), 2)
    )
    proposal = replace(proposal, pasted=len(own) < len(inside))
    if may_stand and best and best.standing >= STANDING and not proposal.passing:
        is_rule = best.rule > best.safety
        kind = "procedural" if is_rule else proposal.kind
        proposal = replace(proposal, standing=True, label="rule" if is_rule else "safety", kind=kind)
        if proposal.pasted:  # Only the user's part stands.
            return replace(proposal, quote=" … ".join(one.text for one in own))
    quote = _quote(inside, min(_WORTH_QUOTING, lasting))
    return replace(proposal, quote=quote if len(quote) + _SHORT_CHARS < len(proposal.text) else None)


def _quote(sentences: Sequence[Sentence], least: float) -> str:
    """Those that last, each with any few words that follow it: they often complete it. "…" marks a gap."""
    parts: list[str] = []
    follows = False
    for one in sentences:
        is_quoted = one.lasting >= least or (follows and len(one.text) <= _SHORT_CHARS)
        parts += ["…"] * (is_quoted and bool(parts) and not follows) + [one.text] * is_quoted
        follows = is_quoted
    return " ".join(parts)


def remarks(text: str, sentences: Sequence[Sentence], proposals: Sequence[Proposal]) -> list[Proposal]:
    """What no proposal holds. They are no memories, yet `recall` can find them."""
    lines = unfenced_lines(text)
    # A short message that looks like code may be a sentence about code.
    is_short = len(lines) <= _FEW_LINES and len(text) <= _REMARK_CHARS
    spans: list[Span] = []
    for start, end in [one.span for one in sentences] or (lines if is_short else []):
        if any(proposal.span[0] < end and start < proposal.span[1] for proposal in proposals):
            continue
        if spans and end - spans[-1][0] <= _REMARK_CHARS and not text[spans[-1][1] : start].strip():
            start = spans.pop()[0]
        spans.append((start, end))
    return [Proposal(text[slice(*span)], span, 0, passing=True) for span in spans if _has_words(text[slice(*span)])]


def _has_words(text: str) -> bool:
    return any(letter.isalnum() for letter in text)
