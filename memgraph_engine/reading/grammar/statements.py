"""One sentence read closely: a proposal for each part that could end without the others."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from memgraph_engine.reading.dates import DateMention, find_dates
from memgraph_engine.reading.grammar.claims import ClaimReader
from memgraph_engine.reading.grammar.clauses import Clause, asserted
from memgraph_engine.reading.grammar.notes import claim_in_note
from memgraph_engine.reading.grammar.noun_phrases import Entities, names_in
from memgraph_engine.reading.proposals import Proposal
from memgraph_engine.reading.voices import Sentence
from memgraph_engine.rules.claims import SELF, Claim, Stance
from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.words import name_key, terms

if TYPE_CHECKING:
    from spacy.tokens import Doc

_CORRECTS = re.compile(
    r"\W*(?:(?:small |quick |a )?correction|(?:\w+\W+)?i meant|i misspoke|my mistake)\b", re.IGNORECASE
)
_SPARE_WORDS = 2
"""A sentence with more words of content than its claims explain stays current when they end."""
_SAYS_WHEN = frozenset(terms("no longer not anymore now currently still"))
_MOST_MENTIONS = 12


def read_statement(
    sentence: Sentence, doc: "Doc", reader: ClaimReader, entities: Entities, today: Instant, exclusive: Container[str]
) -> list[Proposal]:
    """`exclusive` has the predicates that hold one value."""
    text = doc.text
    is_past = any(token.tag_ == "VBD" or (token.tag_ == "VBN" and token.dep_ == "ROOT") for token in doc)
    note_dates = find_dates(text, today, prefer="future")
    noted = claim_in_note(text, note_dates, reader, entities.speaker) if sentence.may_claim else None
    looks_back = is_past and not noted and not re.search(r"\b(?:will|going to|plan\w*|until|book\w*)\b", text, re.I)
    dates = find_dates(text, today) if looks_back else note_dates
    clauses = list(asserted(doc, dates)) if sentence.may_claim else []
    roles = [claim for _, claim in reader.roles_in(doc)] if sentence.may_claim and not noted else []
    entities.note(roles)
    stated: list[tuple[Clause, list[Claim]]] = []
    for clause in () if noted else clauses:
        if claims := reader.of_clause(clause):
            stated.append((clause, claims))
            entities.note(claims)
    claims = [noted] if noted else [claim for _, found in stated for claim in found]
    is_told = bool(claims or any(_tells_of_someone(clause, dates) for clause in clauses))
    whole = Proposal(
        sentence.text,
        sentence.span,
        0.9 if claims or roles else 0.5 * is_told,
        "episodic" if looks_back and all(claim.stance is Stance.PLANNED for claim in claims) else "semantic",
        mentions=tuple(dict.fromkeys(names_in(list(doc))))[:_MOST_MENTIONS],
        same_as=tuple(entities.same_as),
        event_at=dates[0].start if dates else None,
        correction=bool(claims) and _CORRECTS.match(sentence.text) is not None,
    )
    entities.same_as = []
    if len(stated) == 2 and not roles and not dates and (halves := _halves(whole, doc, stated)):
        return halves
    if not claims:
        return [_with_claims(whole, [replace(role, incidental=False) for role in roles], text, dates)]
    if roles and any(claim.exclusive or claim.predicate in exclusive for claim in claims):
        # A role outlives the rest of its sentence, so it is a memory of its own.
        apart = [
            Proposal(_role_text(role), whole.span, 0.9, claims=(replace(role, incidental=False),)) for role in roles
        ]
        return [*apart, _dated(_with_claims(whole, claims, text, dates, roles), dates, today)]
    return [_dated(_with_claims(whole, [*claims, *roles], text, dates), [] if noted else dates, today)]


def _tells_of_someone(clause: Clause, dates: Sequence[DateMention]) -> bool:
    """Something that the speaker did on a day, or that holds of them, is a memory even if it makes no claim."""
    is_own = clause.subject.lower_ in ("i", "we") and any(noun.pos_ != "PRON" for _, noun in clause.objects)
    return is_own and (bool(dates) or clause.stance is Stance.PAST)


def _with_claims(
    proposal: Proposal, claims: Sequence[Claim], text: str, dates: Sequence[DateMention], besides: Sequence[Claim] = ()
) -> Proposal:
    renewed = {claim.subject for claim in claims if claim.stance in (Stance.HOLDS, Stance.CHANGED)}
    # An ending beside a new value must not keep the memory current after that value too has ended.
    settled = [
        replace(c, incidental=True) if c.stance is Stance.NEGATED and c.subject in renewed else c for c in claims
    ]
    # A job title that is said with its employer ends with that job.
    if any(claim.predicate == "works_at" for claim in claims):
        settled = [replace(c, incidental=True) if c.predicate == "occupation" else c for c in settled]
    explained = " ".join(f"{one.subject} {one.predicate} {one.object}" for one in (*claims, *besides))
    spare = (
        set(terms(text)) - _SAYS_WHEN - set(terms(" ".join([explained, *(text[slice(*date.span)] for date in dates)])))
    )
    named = {name_key(name or "") for claim in claims for name in (claim.subject, claim.object)}
    return replace(
        proposal,
        claims=tuple(dict.fromkeys(settled)),
        mentions=tuple(name for name in proposal.mentions if not any(name_key(name) in one for one in named)),
        says_more=bool(claims) and len(spare) > _SPARE_WORDS,
    )


def _halves(whole: Proposal, doc: "Doc", stated: Sequence[tuple[Clause, list[Claim]]]) -> list[Proposal]:
    """For "I live in York and work at Acme"."""
    (first, first_claims), (second, second_claims) = stated
    joints = [token for token in doc[first.verb.i : second.verb.i] if token.lower_ == "and"]
    if len(joints) != 1 or whole.text.count(" and ") != 1 or first_claims[0].stance is Stance.NEGATED:
        return []
    left, right = whole.text.split(" and ")
    start, end = whole.span
    worded = f"{doc[: first.subject.i + 1].text} {right}" if second.subject == first.subject else right
    one = replace(whole, text=left.rstrip(","), span=(start, start + len(left)), mentions=())
    other = replace(whole, text=worded, span=(end - len(right), end), mentions=())
    return [_with_claims(one, first_claims, left, []), _with_claims(other, second_claims, right, [])]


def _dated(proposal: Proposal, dates: Sequence[DateMention], today: Instant) -> Proposal:
    """A date bounds the claims only if it is the sentence's one date, and the sentence says nothing else."""
    stances = {claim.stance for claim in proposal.claims if not claim.incidental}
    if len(dates) != 1 or proposal.says_more or len(stances) != 1 or Stance.PLANNED in stances:
        return proposal
    (date,) = dates
    if date.relation in ("until", "before"):
        return replace(proposal, valid_to=date.start if date.relation == "before" else date.end)
    if date.end > today:
        return proposal
    if stances == {Stance.PAST}:
        return replace(proposal, valid_from=date.start, valid_to=date.end if date.relation == "in" else None)
    return (
        replace(proposal, valid_from=date.start)
        if date.relation == "since" or Stance.HOLDS not in stances
        else proposal
    )


def _role_text(claim: Claim) -> str:
    owner = "My" if claim.subject == SELF else f"{claim.subject}'s"
    return f"{owner} {claim.predicate.replace('_', ' ')} is {(claim.object or '').partition(' (')[0]}"
