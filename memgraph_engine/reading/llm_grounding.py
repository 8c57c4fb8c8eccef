"""Holds a fact that a language model proposes against the message that it is said to come from."""

from collections.abc import Callable
from dataclasses import replace

from memgraph_engine.reading.dates import DateMention, find_dates
from memgraph_engine.reading.llm_prompt import ProposedClaim, ProposedFact
from memgraph_engine.reading.llm_source import NOT, Source, content_terms, lacking, locate
from memgraph_engine.reading.proposals import Dropped, Extraction, Message, Proposal
from memgraph_engine.rules.claims import SELF, Claim, Stance
from memgraph_engine.rules.ontology import Ontology
from memgraph_engine.rules.words import words

_THE_SPEAKER = frozenset({SELF, "the user", "i", "me", "myself", "speaker", "the speaker"})
_THE_LISTENER = frozenset({SELF, "you", "your", "yours"})
_LINKING_TERMS = content_terms("speaker now currently named called")
_CORRECTING_TERMS = content_terms("correction correct actually meant sorry wrong mistake typo oops misspoke not")
_ASSERTED = (Stance.HOLDS, Stance.CHANGED)


class Grounding:
    """For one message. `context` is what people, and not the assistant, said before it."""

    def __init__(
        self, message: Message, context: str, ontology: Ontology, quality: Callable[[str, str], float], floor: float
    ) -> None:
        self._message = message
        self._context = content_terms(f"{context} {message.text}") - {NOT}
        self._always = content_terms(f"{SELF} {message.speaker or ''} {message.project or ''}")
        self._ontology = ontology
        self._quality = quality
        self._floor = floor

    def check(self, fact: ProposedFact) -> Extraction:
        """At most one proposal, and a note of each part that was left out."""
        source = locate(fact.quote, self._message.text)
        if source is None:
            return _refused(fact, "llm_not_in_source")
        checked = self._of_user(fact, source) if self._message.role == "user" else self._of_assistant(fact, source)
        if not checked.proposals:
            return checked
        proposal, role = checked.proposals[0], self._message.role
        quality = self._quality(proposal.text, role)
        if source.sentence.endswith("?"):  # The model's wording may have turned a question into a statement.
            quality = min(quality, self._quality(source.quote, role))
        if quality < self._floor:
            return _refused(fact, "low_quality")
        return Extraction((replace(proposal, quality=quality),), checked.dropped)

    def _of_assistant(self, fact: ProposedFact, source: Source) -> Extraction:
        """Kept only in its own words, and with no claims."""
        about_user = any(claim.subject.lower() in _THE_SPEAKER for claim in fact.claims)
        if about_user or not _THE_LISTENER.isdisjoint(words(fact.text)):
            return _refused(fact, "llm_assistant_about_user")
        return Extraction((Proposal(source.quote, source.span, 0, kind="episodic"),))

    def _of_user(self, fact: ProposedFact, source: Source) -> Extraction:
        undated = self._without_dates(fact, source)
        if undated is None:
            return _refused(fact, "llm_invented_date")
        said = content_terms(source.sentence)
        outcomes = [self._claim(proposed, source, said) for proposed in fact.claims]
        claims = tuple(dict.fromkeys(outcome for outcome in outcomes if isinstance(outcome, Claim)))
        dropped = [outcome for outcome in outcomes if isinstance(outcome, Dropped)]

        stated = content_terms(undated) - self._always - _LINKING_TERMS
        entities = content_terms(" ".join(f"{claim.subject} {claim.object or ''}" for claim in claims))
        borne_out = said | entities | (self._context if source.points_back else set())
        for claim in claims:
            borne_out |= self._wording_of(claim.predicate, said) | ({NOT} if claim.stance is Stance.NEGATED else set())
        added = lacking(stated, borne_out)
        if stated == lacking(stated, said) or (added and not claims):
            return _refused(fact, "llm_invented_fact")
        loses_denial = NOT not in stated and source.denies(stated)
        if loses_denial and not claims:
            return _refused(fact, "llm_contradicts_source")

        # The span is erased with the fact, so it must hold all that the fact took from the sentence.
        reaches_further = ((stated | entities) & said) - content_terms(source.quote)
        span = source.sentence_span if reaches_further or loses_denial else source.span
        text = fact.text
        if added or loses_denial:  # The claims stand, so the speaker's words replace the model's.
            text = source.message[slice(*span)]
            dropped.append(Dropped(fact.text, "llm_invented_wording"))
        correction = fact.correction and not _CORRECTING_TERMS.isdisjoint(content_terms(source.message))
        says_more = bool(lacking(stated - {NOT}, entities | self._wordings(claims))) and bool(claims)
        proposal = Proposal(text, span, 0, fact.kind, claims, correction=correction, says_more=says_more)
        mention = self._date(fact, source, claims)
        if fact.date and mention is None:
            dropped.append(Dropped(fact.date, "llm_invented_date"))
        return Extraction((self._dated(proposal, mention) if mention else proposal,), tuple(dropped))

    def _claim(self, proposed: ProposedClaim, source: Source, said: set[str]) -> Claim | Dropped:
        summary = " ".join(filter(None, (proposed.subject, proposed.predicate, proposed.object)))
        if not proposed.object and proposed.stance is not Stance.NEGATED:
            return Dropped(summary, "llm_invalid_claim")
        subject = self._entity(proposed.subject, source, said | self._context)
        value = proposed.object and self._entity(
            proposed.object, source, said | self._context if source.points_back else said
        )
        if subject is None or (proposed.object and value is None):
            return Dropped(summary, "llm_invented_entity")
        stance = proposed.stance
        if stance in _ASSERTED and source.denies(content_terms(value or "")):
            return Dropped(summary, "llm_contradicts_source")
        # A wrong value of an exclusive predicate would end a true one, so the message must speak of the relation.
        exclusive = self._ontology.is_exclusive(proposed.predicate)
        if stance in _ASSERTED and exclusive and not self._wording_of(proposed.predicate, said):
            stance = Stance.DOUBTFUL
        types = proposed.subject_type or None, proposed.object_type or None
        return Claim(subject, proposed.predicate, value or None, stance, *types)

    def _entity(self, name: str, source: Source, present: set[str]) -> str | None:
        if name.lower() in _THE_SPEAKER:
            return self._message.speaker or SELF
        if wanted := content_terms(name):
            return None if lacking(wanted, present | self._always) else name
        return name if name in source.sentence else None  # "Will" and "The Who" have no terms.

    def _wording_of(self, predicate: str, said: set[str]) -> set[str]:
        """The terms for a predicate, if the sentence has one of them: "moved to" bears out "lives in"."""
        wording = self._terms_for(predicate)
        return wording if wording & said else set()

    def _wordings(self, claims: tuple[Claim, ...]) -> set[str]:
        return {term for claim in claims for term in self._terms_for(claim.predicate)}

    def _terms_for(self, predicate: str) -> set[str]:
        known = self._ontology.predicates.get(self._ontology.canonical(predicate))
        return content_terms(" ".join(known.wordings) if known else predicate) - {NOT}

    def _without_dates(self, fact: ProposedFact, source: Source) -> str | None:
        """The fact's text less its dates, or None if one of them is not a date of the message."""
        today, text = self._message.said_at, fact.text
        told = [*find_dates(source.message, today), *find_dates(source.message, today, prefer="future")]
        for mention in reversed(find_dates(text, today)):
            start, end = mention.span
            copied = text[start:end].lower() in source.message.lower()
            if not (copied or any(mention.start <= each.start and each.end <= mention.end for each in told)):
                return None
            text = f"{text[:start]} {text[end:]}"
        return text

    def _date(self, fact: ProposedFact, source: Source, claims: tuple[Claim, ...]) -> DateMention | None:
        """The model only points at a date; what it means is worked out here."""
        planned = any(claim.stance is Stance.PLANNED for claim in claims)
        pointed = locate(fact.date, source.message) if fact.date else source
        if pointed is None:
            return None
        told = find_dates(source.message, self._message.said_at, prefer="future" if planned else "past")
        return next((each for each in told if each.span[0] < pointed.span[1] and pointed.span[0] < each.span[1]), None)

    def _dated(self, proposal: Proposal, mention: DateMention) -> Proposal:
        said_at, stances = self._message.said_at, {claim.stance for claim in proposal.claims}
        proposal = replace(proposal, event_at=mention.start)
        if mention.start > said_at or Stance.PLANNED in stances:
            return proposal
        over = stances == {Stance.PAST} and mention.end <= said_at
        if mention.relation in ("until", "before"):
            return replace(proposal, valid_to=mention.start) if over else proposal
        ends = mention.end if over and mention.relation == "in" else None
        return replace(proposal, valid_from=mention.start, valid_to=ends)


def _refused(fact: ProposedFact, rule: str) -> Extraction:
    return Extraction(dropped=(Dropped(fact.text, rule),))
