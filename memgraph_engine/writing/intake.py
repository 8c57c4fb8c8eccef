"""From submissions to proposals with vectors: guard, gate, extraction, embedding. Nothing is written here."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from memgraph_engine.engine import Engine
from memgraph_engine.errors import ModelError
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.reading import keeping
from memgraph_engine.reading.proposals import Dropped, Extraction, Message, Proposal
from memgraph_engine.reading.safety.guard import PLACEHOLDER, Redaction, instruction_rule, redact, redact_json
from memgraph_engine.reading.voices import rated_spans, read_sentences
from memgraph_engine.rules.block import split_recalled
from memgraph_engine.rules.claims import SELF, STATED_FACT, Claim
from memgraph_engine.rules.collections import KNOWLEDGE, collection_of
from memgraph_engine.rules.instants import clock
from memgraph_engine.rules.keys import entity_uid, session_uid
from memgraph_engine.rules.words import terms
from memgraph_engine.writing.background import OwnerBackground
from memgraph_engine.writing.forgetting import Topic, read_topic
from memgraph_engine.writing.submissions import HOST_ROLES, Submission

_SILENT_ROLES = ("system", "developer")


@dataclass(slots=True)
class Reading:
    """A submission, free of secrets and of our own recalled text, and what was made of it."""

    submission: Submission
    redactions: tuple[str, ...] = ()
    quoted: list[str] = field(default_factory=list)
    """Memories that a recall block inside the text quoted."""
    held: tuple[str, str] | None = None
    """The reason and the rule for which it waits in the review queue."""
    proposals: list[Proposal] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)
    vectors: list[list[float]] = field(default_factory=list)
    by_model: bool = False
    """A language model has read it."""
    topic: Topic | None = None
    """What it asks to be forgotten."""

    @property
    def gave_memory(self) -> bool:
        return any(not proposal.passing for proposal in self.proposals)

    @property
    def is_open(self) -> bool:
        return bool(self.submission.text) and self.held is None


def guard(submission: Submission) -> Reading:
    text, quoted = (submission.text, []) if submission.imported else split_recalled(submission.text)
    redaction = redact(text)
    text, rules, claim = redaction.text, redaction.rules, submission.claim
    if claim and claim.object:
        value = _redacted_object(claim, claim.object)
        if value.rules:
            text, rules = text.replace(claim.object, value.text), rules or value.rules
        # The caller's own sentence may be what shows the object to be a secret.
        only_in_text = not value.rules and claim.object in submission.text and claim.object not in text
        claim = replace(claim, subject=redact(claim.subject).text, object=PLACEHOLDER if only_in_text else value.text)
    metadata = redact_json(submission.metadata)
    if metadata != submission.metadata:
        rules += ("secret_in_metadata",)
    clean = replace(submission, text=text, metadata=metadata, claim=claim)
    spoken = f"{clean.text}\n{claim.subject}\n{claim.object}" if claim else clean.text
    rule = None if submission.accepted or submission.role in _SILENT_ROLES else instruction_rule(spoken)
    return Reading(clean, rules, quoted, (rule and ("quarantined", rule)) or None)


def _redacted_object(claim: Claim, value: str) -> Redaction:
    """A secret may show only beside the rest of its claim: ("wifi", "password", "..."), ("my PIN", "is", "...")."""
    predicate = claim.predicate.replace("_", " ")
    for head in (f"{predicate} is ", f"{claim.subject} {predicate} ", ""):
        found = redact(head + value)
        if found.rules and found.text.startswith(head):
            return replace(found, text=found.text.removeprefix(head))
    return Redaction(value)


def no_wait() -> None:
    """No write is under way."""


def understand(
    engine: Engine,
    owner: str,
    readings: Sequence[Reading],
    wait: Callable[[], None] = no_wait,
    background: OwnerBackground | None = None,
) -> None:
    """Fill in each reading's proposals. `wait` returns once the store holds all that was told before them.

    With a `background`, the store is not asked for one.
    """
    unread = []
    for reading in readings:
        submission = reading.submission
        if not reading.is_open:
            continue
        if submission.claim:
            reading.proposals = [Proposal(submission.text, (0, len(submission.text)), 1.0, claims=(submission.claim,))]
        elif collection_of(owner) == KNOWLEDGE:  # One passage of a document never ends another, so it has no claims.
            reading.proposals = [Proposal(submission.text, (0, len(submission.text)), 1.0)]
        elif submission.role in _SILENT_ROLES and not submission.imported:
            reading.dropped = [Dropped(submission.text, "system_text")]
        else:
            unread.append(reading)
    if unread:
        _extract(engine, owner, unread, wait, background)


def embed(engine: Engine, readings: Sequence[Reading]) -> int | None:
    """Fill in each reading's vectors, and give their dimension. An imported relation is an edge, and gets none."""
    for reading in readings:
        reading.topic = read_topic(engine, reading.submission.forgets) if reading.submission.forgets else None
    listed = [reading for reading in readings if reading.submission.listed]
    texts = [proposal.text for reading in listed for proposal in reading.proposals]
    matrix = embed_checked(engine.embedder, texts)
    vectors = iter(matrix.tolist())
    for reading in listed:
        reading.vectors = [next(vectors) for _ in reading.proposals]
    return matrix.shape[1] if texts else None


def _extract(
    engine: Engine,
    owner: str,
    readings: Sequence[Reading],
    wait: Callable[[], None],
    background: OwnerBackground | None,
) -> None:
    now = clock()
    messages = [(session_uid(reading.submission.scope), message_of(reading.submission, now)) for reading in readings]
    # Reading embeds these one by one, and so on one core. They are needed anyway, so no work is added.
    typed = [each.submission.text for each in readings if _is_rated(each.submission)]
    with suppress(ModelError):  # It comes up again where the messages can be kept for another try.
        engine.rater.rate([text[slice(*span)] for text in typed for span in rated_spans(text)[1]])
    wait()
    if background is None:
        background = OwnerBackground()
        engine.database.read(partial(background.load, owner=owner, messages=messages))
    _read_in_order(engine, readings, messages, background)


def _read_in_order(
    engine: Engine, readings: Sequence[Reading], messages: Sequence[tuple[str, Message]], background: OwnerBackground
) -> None:
    from_llm = _ask_llm(engine, readings, messages, background)
    for reading, (session, message) in zip(readings, messages, strict=True):
        known, submission = background.for_session(session), reading.submission
        if submission.infer and not submission.imported:
            found = _combined(message.text, from_llm.get(submission.turn), engine.reader.read(message, known))
            reading.proposals, reading.dropped = list(found.proposals), list(found.dropped)
            if (
                submission.standing and submission.role == "user" and not reading.proposals
            ):  # What is pinned passes the gate.
                reading.proposals, reading.dropped = [engine.reader.verbatim(message, known)], []
        else:
            inferred = from_llm.get(submission.turn) if submission.infer else None
            reading.proposals = [_with_claims_of(inferred, engine.reader.verbatim(message, known))]
        reading.by_model = submission.turn in from_llm
        background.learn(session, message, reading.proposals)
        reading.proposals = with_ratings(engine, submission, reading.proposals)


def with_ratings(engine: Engine, submission: Submission, proposals: Sequence[Proposal]) -> list[Proposal]:
    """The proposals of one message, and after them its remarks."""
    if not _is_rated(submission):
        return list(proposals)
    sentences, owner = read_sentences(submission.text, engine.rater), submission.scope.owner
    is_user = submission.role == "user" and entity_uid(owner, submission.speaker or SELF) == entity_uid(owner, SELF)
    is_user &= submission.memory_id is None  # Another store's row may be anyone's words.
    every = (*proposals, *keeping.remarks(submission.text, sentences, proposals))
    return [keeping.rated(proposal, sentences, may_stand=is_user) for proposal in every]


def _is_rated(submission: Submission) -> bool:
    is_assistant = submission.role == "assistant" and submission.speaker is None
    return not is_assistant and submission.role not in (*HOST_ROLES, STATED_FACT)


def message_of(submission: Submission, now: int) -> Message:
    said_at = now if submission.timestamp is None else submission.timestamp
    return Message(
        submission.text, said_at, submission.role, submission.speaker, submission.project, submission.utc_offset
    )


def _ask_llm(
    engine: Engine, readings: Sequence[Reading], messages: Sequence[tuple[str, Message]], background: OwnerBackground
) -> dict[str, Extraction]:
    """By turn. If the model fails, the turns are marked for another try and local extraction stands."""
    asked = [(reading, message) for reading, (_, message) in zip(readings, messages, strict=True)]
    asked = [(reading, message) for reading, message in asked if reading.submission.infer]
    if not asked or engine.llm_extractor is None:
        return {}
    try:
        found = engine.llm_extractor.extract([m for _, m in asked], background.for_session(messages[0][0]))
    except ModelError as error:
        for reading, _ in asked:
            reading.held = ("llm_failed", str(error))
        return {}
    return {reading.submission.turn: extraction for (reading, _), extraction in zip(asked, found, strict=True)}


def _combined(text: str, from_llm: Extraction | None, local: Extraction) -> Extraction:
    """The model's reading wins where it has one; what it passed over is not lost."""
    if from_llm is None:
        return local
    unread = blanked(text, [found.span for found in from_llm.proposals])
    missed = [proposal for proposal in local.proposals if _was_passed_over(proposal, text, unread)]
    proposals = sorted((*from_llm.proposals, *missed), key=lambda proposal: proposal.span[0])
    return Extraction(tuple(proposals), from_llm.dropped + (() if from_llm.proposals else local.dropped))


def _was_passed_over(proposal: Proposal, text: str, unread: str) -> bool:
    """A local proposal may hold several sentences, of which the model read only one."""
    whole, rest = text[slice(*proposal.span)], unread[slice(*proposal.span)]
    read, left = set(terms(whole)) - set(terms(rest)), set(terms(rest))
    values = [set(terms(claim.object or "")) for claim in proposal.claims if not claim.incidental]
    return rest == whole or len(left) > 2 * len(read) or any(value and value <= left for value in values)


def _with_claims_of(from_llm: Extraction | None, whole: Proposal) -> Proposal:
    """An imported row keeps its words, and takes only its claims from the model."""
    proposals = from_llm.proposals if from_llm else ()
    claims = tuple(dict.fromkeys(claim for proposal in proposals for claim in proposal.claims))
    if not claims:
        return whole
    return replace(whole, claims=claims, says_more=len(proposals) > 1 or proposals[0].says_more)


def overlap(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return max(one[0], other[0]) < min(one[1], other[1])


def blanked(text: str, spans: Iterable[Sequence[int]]) -> str:
    """Spaces keep the places of the spans that remain."""
    for start, end in spans:
        text = text[:start] + " " * len(text[start:end]) + text[end:]
    return text
