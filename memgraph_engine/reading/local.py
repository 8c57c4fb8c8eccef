"""The local reader: from a message to proposals, with no LLM. docs/ideas.md says what it keeps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from memgraph_engine.models.embedders import load_english, load_multilingual
from memgraph_engine.models.parser import load_parser
from memgraph_engine.reading.grammar.claims import ClaimReader
from memgraph_engine.reading.grammar.kinds import Kinds
from memgraph_engine.reading.grammar.noun_phrases import Entities, people_in
from memgraph_engine.reading.grammar.spelling import respelt, with_subject
from memgraph_engine.reading.grammar.statements import read_statement
from memgraph_engine.reading.keeping import STANDING
from memgraph_engine.reading.proposals import Background, Dropped, Extraction, Message, Proposal
from memgraph_engine.reading.rating import Rater
from memgraph_engine.reading.replies import read_reply, reply_quality
from memgraph_engine.reading.sentences import prose_spans
from memgraph_engine.reading.voices import Sentence, read_sentences
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.ontology import Ontology
from memgraph_engine.rules.words import terms
from memgraph_engine.settings import Settings

if TYPE_CHECKING:
    from spacy.tokens import Doc

_LONGEST_MEMORY = 1200
_HOST_RULES = {"system": "system_text", "developer": "system_text", "tool": "tool_output", "function": "tool_output"}
_MOST_PARSED, _LONGEST_PARSED = 60, 400
_FOR_LASTING = 1.4
"""A fact that is missing costs more than a spare one, so the floor is reached before even odds."""
_WORDS_BETWEEN_PEOPLE = 4
_ENGLISH_SHARE = 0.6
_OPENS_WITH_A_VERB = re.compile(r"(?:just |recently |no longer )?([a-z]+) (?!is\b|are\b|was\b|has\b)", re.IGNORECASE)


class LocalReader:
    """Deterministic, and safe across threads."""

    def __init__(self, settings: Settings, ontology: Ontology) -> None:
        self._ontology, self._floor = ontology, settings.quality_floor
        self._parser, self._rater = load_parser(settings), Rater(load_multilingual(settings))
        self._kinds = Kinds(ontology, load_english(settings), settings.cache_dir)
        self._exclusive = {name for name, predicate in ontology.predicates.items() if predicate.exclusive}

    def read(self, message: Message, background: Background) -> Extraction:
        text = message.text
        if rule := _HOST_RULES.get(message.role):
            return Extraction(dropped=(Dropped(text, rule),))
        if not prose_spans(text):
            return Extraction(dropped=(Dropped(text, "code_or_output" if text.strip() else "empty"),))
        if message.role == "assistant" and message.speaker is None:
            return read_reply(text, self._floor)
        sentences = read_sentences(text, self._rater)
        proposals = list(_grouped(text, self._statements(message, sentences, background), _changes_of_voice(sentences)))
        quality = self._quality(message, sentences, proposals)
        if quality < self._floor:
            return Extraction(dropped=(Dropped(text, _why_not_kept(sentences, quality)),))
        # A bare question beside a claim is no memory.
        asides = [one for one in proposals if not one.claims and one.text.endswith("?") and len(proposals) > 1]
        asides = [one for one in asides if not message.speaker and self.quality(one.text) < self._floor]
        return Extraction(tuple(replace(proposal, quality=quality) for proposal in proposals if proposal not in asides))

    def verbatim(self, message: Message, background: Background) -> Proposal:
        """The whole text as one proposal, whatever it is worth, with the claims that can be drawn from it."""
        whole = Proposal(
            message.text, (0, len(message.text)), 1.0, "episodic" if message.role == "assistant" else "semantic"
        )
        if message.role != "user" and message.speaker is None:
            return whole
        parts = self._statements(message, read_sentences(message.text, self._rater), background)
        claiming = [part for part in parts if part.claims]
        if not parts:
            return whole
        is_one = len({part.span for part in parts}) == 1
        return replace(
            (claiming or parts)[-1] if is_one else replace(whole, event_at=parts[0].event_at),
            text=whole.text,
            span=whole.span,
            quality=1.0,
            claims=tuple(dict.fromkeys(claim for part in parts for claim in part.claims)),
            mentions=tuple(dict.fromkeys(name for part in parts for name in part.mentions)),
            same_as=tuple(pair for part in parts for pair in part.same_as),
            says_more=bool(claiming) and any(part.says_more or not part.claims for part in parts),
        )

    def quality(self, text: str, role: str = "user") -> float:
        """How much a text is worth remembering, from 0 to 1."""
        if role in _HOST_RULES or role == "assistant":
            return reply_quality(text) if role == "assistant" else 0
        message, sentences = Message(text, 0), read_sentences(text, self._rater)
        return self._quality(message, sentences, self._statements(message, sentences, Background()))

    def _quality(self, message: Message, sentences: Sequence[Sentence], proposals: Sequence[Proposal]) -> float:
        """With a named speaker it is part of a talk between people, and no request to the agent."""
        is_talk = message.speaker is not None and len(terms(message.text)) >= _WORDS_BETWEEN_PEOPLE
        lasting = (min(_FOR_LASTING * one.lasting, 0.85) for one in sentences)
        return round(max([0.7 * is_talk, *lasting, *(proposal.quality for proposal in proposals)]), 2)

    def _statements(self, message: Message, sentences: Sequence[Sentence], background: Background) -> list[Proposal]:
        parsed = [one for one in sentences if len(one.text) <= _LONGEST_PARSED][:_MOST_PARSED]
        docs = dict(zip(parsed, self._parser.parse([self._plain(one.said) for one in parsed]), strict=True))
        speaker, proposals = message.speaker or SELF, []
        entities = Entities(self._ontology, background.claims, speaker, people_in(background.last_claims, speaker))
        reader = ClaimReader(self._ontology, self._kinds, entities, message.project)
        for sentence in sentences:
            if sentence in docs and self._is_english(docs[sentence]):
                entities.speaker = sentence.speaker or speaker
                proposals += read_statement(sentence, docs[sentence], reader, entities, message.today, self._exclusive)
            else:
                proposals.append(Proposal(sentence.text, sentence.span, 0))
        return proposals

    def _plain(self, sentence: str) -> str:
        """A note that opens with one of the ontology's verbs, as "Lives in Braga" does, is about the speaker."""
        text = respelt(sentence)
        if (opening := _OPENS_WITH_A_VERB.match(text)) and not text.endswith("?"):
            verb, following = opening[1].lower(), text[opening.end() :].partition(" ")[0].lower()
            leads = {terms(f"{verb} x")[0], " ".join([terms(f"{verb} x")[0], following])}
            is_inflected = verb.endswith(("s", "ed", "ing")) or verb in ("quit", "sold", "got")
            if verb in ("is", "has") or (is_inflected and leads & self._verb_stems):
                return (
                    with_subject(text[opening.start(1) :])
                    if "longer" not in opening[0]
                    else f"I {text.lower()[0]}{text[1:]}"
                )
        return text

    @cached_property
    def _verb_stems(self) -> set[str]:
        leads = (*self._ontology.by_verb, "switch to", "quit", "sold", "got", "stay in")
        return {" ".join([terms(f"{verb} x")[0], *rest[:1]]) for verb, *rest in map(str.split, leads)} - {"x"}

    def _is_english(self, doc: "Doc") -> bool:
        common = [token for token in doc if token.is_alpha and token.is_lower and not token.ent_type_]
        known = sum(token.is_stop or token.lemma_ in self._parser.dictionary for token in common)
        return len(doc) > 0 and known >= _ENGLISH_SHARE * len(common)


def _changes_of_voice(sentences: Sequence[Sentence]) -> set[int]:
    """Where a memory must begin, so that a standing rule and pasted text are never one."""
    if not any(one.is_own and one.rating.standing >= STANDING for one in sentences):
        return set()
    return {later.span[0] for earlier, later in pairwise(sentences) if earlier.is_own != later.is_own}


def _grouped(text: str, proposals: Sequence[Proposal], breaks: set[int]) -> Iterator[Proposal]:
    """Sentences that can never end stay together. One with a claim stands alone, so that it can."""
    run: Proposal | None = None
    for proposal in proposals:
        if (
            run
            and not proposal.claims
            and proposal.span[0] not in breaks
            and not text[run.span[1] : proposal.span[0]].strip()
            and proposal.span[1] - run.span[0] <= _LONGEST_MEMORY
        ):
            span, mentions = (run.span[0], proposal.span[1]), tuple(dict.fromkeys((*run.mentions, *proposal.mentions)))
            event_at = proposal.event_at if run.event_at is None else run.event_at
            kind = "episodic" if "episodic" in (run.kind, proposal.kind) and event_at is not None else run.kind
            quality = max(run.quality, proposal.quality)
            run = Proposal(text[slice(*span)], span, quality, kind, mentions=mentions[:12], event_at=event_at)
            continue
        if run:
            yield run
        run = None if proposal.claims else proposal
        if proposal.claims:
            yield proposal
    if run:
        yield run


def _why_not_kept(sentences: Sequence[Sentence], quality: float) -> str:
    if quality >= 0.5:
        return "below_floor"
    return "question" if any(one.text.endswith(("?", "？")) for one in sentences) else "small_talk"
