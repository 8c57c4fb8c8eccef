"""The quality gate. It checks what can be checked: the form, the quotes and the ids. The meaning is the model's."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pydantic import ValidationError
from rapidfuzz import fuzz

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.reading.model.exchange import UnusableReplyError, read_object
from memgraph_engine.reading.model.prompt import GivenMemory
from memgraph_engine.reading.proposals import Message, Proposal
from memgraph_engine.reading.sentences import Span
from memgraph_engine.rules.claims import SELF, Claim, Stance
from memgraph_engine.rules.instants import DAY, Instant, parse_instant
from memgraph_engine.rules.ontology import Ontology
from memgraph_engine.rules.words import terms

_CLOSE_QUOTE = 90
_MOST_FAULTS = 0.25
"""A model that gets more than this share wrong where it can be checked is not believed where it cannot.

One slip among several memories is forgiven.
"""
_MOST_CUES, _MOST_CLAIMS = 8, 6
_SAYS_LITTLE, _SPARE_WORDS = 3, 4
_THE_SPEAKER = frozenset({SELF, "the user", "i", "me"})


class Accepted(NamedTuple):
    name: str
    """What later memories of the same reply call it."""
    place: int
    """Of its message in the stretch."""
    proposal: Proposal
    ends: list[str]
    follows_up: list[str]


class Verdict(NamedTuple):
    accepted: list[Accepted]
    refused: list[tuple[int | None, str]]
    """The place of the message, where that is known, and the rule."""


def judge(reply: str, messages: Sequence[Message], known: Mapping[str, str], ontology: Ontology) -> Verdict:
    items = read_object(reply, "memories")["memories"]
    if not isinstance(items, list):
        raise UnusableReplyError('The language model answered with "memories" that are not a list.')
    verdict, names = Verdict([], []), set(known)
    for item in items:
        try:
            given = GivenMemory.model_validate(item)
        except ValidationError:
            verdict.refused.append((None, "llm_invalid_memory"))
            continue
        place = given.message - 1
        if not 0 <= place < len(messages) or (messages[place].role != "user" and not messages[place].speaker):
            verdict.refused.append((None, "llm_not_the_users"))
        elif not (span := locate(given.quote, messages[place].text)):
            verdict.refused.append((place, "llm_not_in_source"))
        else:
            if not names.issuperset((*given.ends, *given.follows_up)):
                verdict.refused.append((None, "llm_unknown_id"))
            links = ([name for name in listed if name in names] for listed in (given.ends, given.follows_up))
            name = "" if given.id in names else given.id
            verdict.accepted.append(Accepted(name, place, _proposal(given, messages[place], span, ontology), *links))
            names.add(name or given.id)
    if len(verdict.refused) > max(_MOST_FAULTS * len(items), len(items) > 1):
        faults = ", ".join(sorted({rule for _, rule in verdict.refused}))
        raise UnusableReplyError(f"Too much of the language model's reading fails the checks ({faults}).")
    return verdict


def locate(quote: str, text: str) -> Span | None:
    """It allows for the case, spacing and spelling that models tidy up. The words that are kept are the message's."""
    if exact := re.search(r"\s+".join(map(re.escape, quote.split())), text, re.IGNORECASE):
        return exact.span()
    close = fuzz.partial_ratio_alignment(quote, text, score_cutoff=_CLOSE_QUOTE) if len(quote) < 2 * len(text) else None
    if close is None:
        return None
    start, end = close.dest_start, close.dest_end
    while start and text[start - 1 : start + 1].isalnum() and text[start].isascii():
        start -= 1
    while end < len(text) and text[end - 1 : end + 1].isalnum() and text[end].isascii():
        end += 1
    return start, end


def _proposal(given: GivenMemory, message: Message, span: Span, ontology: Ontology) -> Proposal:
    quote, label = message.text[slice(*span)].strip(), " ".join(given.label.split())
    said = set(terms(quote))
    claims = () if given.pasted and message.speaker else tuple(_claims(given, message, ontology))
    spare = said - set(terms(" ".join(f"{one.subject} {one.predicate} {one.object}" for one in claims)))
    day, last_day = _instant(given.date), _instant(given.until)
    is_a_change = bool(given.ends) or any(one.stance is Stance.CHANGED for one in claims)
    is_event = day is not None and not is_a_change and all(one.stance is not Stance.HOLDS for one in claims)
    return Proposal(
        # "Yes please" is no memory without its label.
        f"{label}: {quote}" if len(said) < _SAYS_LITTLE and said.isdisjoint(terms(label)) else quote,
        span,
        quality=1.0,
        kind="episodic" if is_event and not given.standing else "semantic",
        claims=claims,
        event_at=day,
        valid_from=day if is_a_change and day is not None and day + DAY <= message.said_at else None,
        valid_to=last_day + DAY if last_day is not None and last_day + DAY > message.said_at else None,
        # That something is over is news too, so a claim about the past does not end its memory.
        says_more=bool(claims) and (len(spare) > _SPARE_WORDS or any(one.stance is Stance.PAST for one in claims)),
        lasting=1.0,
        change=float(is_a_change or bool(given.follows_up)),
        label=label,
        cues="; ".join(given.cues[:_MOST_CUES]),
        standing=given.standing and not given.pasted,
    )


def _claims(given: GivenMemory, message: Message, ontology: Ontology) -> list[Claim]:
    def entity(name: str) -> str:
        return message.speaker or SELF if name.lower() in _THE_SPEAKER else name

    claims = []
    for one in given.claims[:_MOST_CLAIMS]:
        known = ontology.predicates.get(ontology.canonical(one.predicate))
        types = (known.subject_type, known.object_type) if known else (None, None)
        claims.append(Claim(entity(one.subject), one.predicate, entity(one.object), one.stance, *types))
    return list(dict.fromkeys(claims))


def _instant(day: str | None) -> Instant | None:
    try:
        return parse_instant(day, "date") if day else None
    except InvalidInputError:
        return None
