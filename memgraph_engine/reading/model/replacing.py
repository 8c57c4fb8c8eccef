"""A message's memories once a model has read it."""

from collections.abc import Sequence
from dataclasses import replace

from memgraph_engine.reading.keeping import remarks
from memgraph_engine.reading.model.exchange import UnusableReplyError
from memgraph_engine.reading.proposals import Proposal
from memgraph_engine.reading.sentences import Span, overlap
from memgraph_engine.reading.voices import Sentence
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.words import terms

_PLAINLY_LASTS, _ENOUGH_TO_TELL = 0.9, 3
_WORTH_A_REMARK = 3


def check_not_blind(messages: Sequence[tuple[Sequence[Proposal], Sequence[Proposal]]]) -> None:
    """Each has its local reading and the model's. An empty list passes every other check, and weak models give it."""
    plain = [given for local, given in messages if any(map(_is_plain, local))]
    if len(plain) >= _ENOUGH_TO_TELL and not any(plain):
        raise UnusableReplyError("The language model passed over every message that plainly holds a fact.")


def _is_plain(local: Proposal) -> bool:
    is_the_users = local.standing or any(claim.subject == SELF for claim in local.claims)
    return is_the_users and (local.lasting or 0) >= _PLAINLY_LASTS


def replacing(
    text: str, sentences: Sequence[Sentence], given: Sequence[Proposal], local: Sequence[Proposal], unseen: Span
) -> list[Proposal]:
    """The model's memories, the local ones of the part that it was not shown, and remarks for all the rest."""
    kept = [_own_voice(one, sentences) for one in given]
    unread = (one for one in local if not one.passing and overlap(one.span, unseen))
    kept += [one for one in unread if not any(overlap(one.span, other.span) for other in given)]
    rest = [*remarks(text, sentences, kept), *(part for one in sentences for part in _left_of(text, one.span, kept))]
    return [*kept, *(replace(one, lasting=0.0, change=0.0) for one in rest)]


def annotated(stored: Proposal, sentences: Sequence[Sentence], given: Sequence[Proposal]) -> Proposal:
    """A memory whose words must stay takes only what the model says of them."""
    about = [_own_voice(one, sentences) for one in given if overlap(one.span, stored.span)]
    if not about:
        return stored
    claims = tuple(dict.fromkeys(claim for one in about for claim in one.claims))
    return replace(
        stored,
        claims=claims or stored.claims,
        says_more=len(about) > 1 or about[0].says_more or stored.says_more if claims else stored.says_more,
        label="; ".join(one.label or "" for one in about[:3]),
        cues="; ".join(one.cues or "" for one in about[:3]),
        standing=any(one.standing for one in about),
        lasting=1.0,
    )


def _own_voice(proposal: Proposal, sentences: Sequence[Sentence]) -> Proposal:
    """No model makes pasted text standing: that is what a planted instruction would ask of it."""
    inside = [one for one in sentences if overlap(one.span, proposal.span)]
    if not inside or not all(one.is_own for one in inside):
        return replace(proposal, standing=False)
    is_rule = proposal.standing and any(one.rating.rule > one.rating.safety for one in inside)
    return replace(proposal, kind="procedural") if is_rule else proposal


def _left_of(text: str, sentence: Span, kept: Sequence[Proposal]) -> list[Proposal]:
    """What the quotes leave of a sentence, so that it can still be found."""
    spans = sorted(one.span for one in kept if overlap(one.span, sentence))
    starts, ends = [sentence[0], *(end for _, end in spans)], [*(start for start, _ in spans), sentence[1]]
    gaps = [gap for gap in zip(starts, ends, strict=True) if spans and len(terms(text[slice(*gap)])) >= _WORTH_A_REMARK]
    return [Proposal(text[slice(*gap)].strip(" ,;."), gap, 0, passing=True) for gap in gaps]
