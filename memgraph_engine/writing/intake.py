"""From submissions to proposals with vectors: guard, gate, extraction, embedding. Nothing is written here."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from memgraph_engine.engine import Engine
from memgraph_engine.errors import ModelError
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.reading import keeping
from memgraph_engine.reading.proposals import Dropped, Message, Proposal
from memgraph_engine.reading.safety.guard import PLACEHOLDER, Redaction, instruction_rule, redact, redact_json
from memgraph_engine.reading.voices import rated_spans, read_sentences
from memgraph_engine.rules.block import split_recalled
from memgraph_engine.rules.claims import SELF, STATED_FACT, Claim
from memgraph_engine.rules.collections import KNOWLEDGE, collection_of
from memgraph_engine.rules.instants import clock
from memgraph_engine.rules.keys import entity_uid, session_uid
from memgraph_engine.rules.words import searched_text
from memgraph_engine.writing.background import OwnerBackground
from memgraph_engine.writing.forgetting import Topic, read_topic
from memgraph_engine.writing.submissions import HOST_ROLES, Submission, sentence_of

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
    text, rules, claim = redaction.text, (*submission.redactions, *redaction.rules), submission.claim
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
    if submission.cues is not None or submission.claims:
        clean = _with_reading_redacted(clean, was_changed=bool(rules))
    spoken = f"{clean.text}\n{claim.subject}\n{claim.object}" if claim else clean.text
    rule = None if submission.accepted or submission.role in _SILENT_ROLES else instruction_rule(spoken)
    return Reading(clean, rules, quoted, (rule and ("quarantined", rule)) or None)


def _with_reading_redacted(submission: Submission, *, was_changed: bool) -> Submission:
    """A label or a claim may repeat a secret without the words that give it away, so they go where the text had one."""
    parts = [submission.label or "", submission.cues or "", *map(sentence_of, submission.claims)]
    is_tainted = was_changed or any(redact(part).rules for part in parts)
    return replace(submission, label=None, cues=None, claims=()) if is_tainted else submission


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
    texts = [searched_text(one.text, one.label, one.cues) for reading in listed for one in reading.proposals]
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
    for reading, (session, message) in zip(readings, messages, strict=True):
        known, submission = background.for_session(session), reading.submission
        if submission.infer and not submission.imported:
            found = engine.reader.read(message, known)
            reading.proposals, reading.dropped = list(found.proposals), list(found.dropped)
            if (
                submission.standing and submission.role == "user" and not reading.proposals
            ):  # What is pinned passes the gate.
                reading.proposals, reading.dropped = [engine.reader.verbatim(message, known)], []
        else:
            whole = engine.reader.verbatim(message, known)
            reading.proposals = [replace(whole, claims=submission.claims) if submission.claims else whole]
        background.learn(session, message, reading.proposals)
        reading.proposals = with_ratings(engine, submission, reading.proposals)


def with_ratings(engine: Engine, submission: Submission, proposals: Sequence[Proposal]) -> list[Proposal]:
    """The proposals of one message, and after them its remarks."""
    if not _is_rated(submission):
        return list(proposals)
    sentences = read_sentences(submission.text, engine.rater)
    every = (*proposals, *keeping.remarks(submission.text, sentences, proposals))
    rated = [keeping.rated(proposal, sentences, may_stand=is_owners(submission)) for proposal in every]
    described = {"label": submission.label, "cues": submission.cues, "lasting": 1.0, "quote": None}
    return rated if submission.cues is None else [replace(one, **described) for one in rated]  # type: ignore[arg-type]


def is_owners(submission: Submission) -> bool:
    owner = submission.scope.owner
    return submission.role == "user" and entity_uid(owner, submission.speaker or SELF) == entity_uid(owner, SELF)


def _is_rated(submission: Submission) -> bool:
    is_assistant = submission.role == "assistant" and submission.speaker is None
    return not is_assistant and submission.role not in (*HOST_ROLES, STATED_FACT)


def message_of(submission: Submission, now: int) -> Message:
    said_at = now if submission.timestamp is None else submission.timestamp
    return Message(
        submission.text, said_at, submission.role, submission.speaker, submission.project, submission.utc_offset
    )


def blanked(text: str, spans: Iterable[Sequence[int]]) -> str:
    """Spaces keep the places of the spans that remain."""
    for start, end in spans:
        text = text[:start] + " " * len(text[start:end]) + text[end:]
    return text
