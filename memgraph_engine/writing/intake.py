"""From tellings to drafts with vectors: guard, gate, extraction, embedding. Nothing is written here."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from memgraph_engine.engine import Engine
from memgraph_engine.errors import ModelError
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.reading import keeping
from memgraph_engine.reading.drafts import Draft, Dropped, Extraction, Message
from memgraph_engine.reading.guard import PLACEHOLDER, Redaction, instruction_rule, redact, redact_json
from memgraph_engine.reading.voices import rated_spans, read_sentences
from memgraph_engine.rules.block import split_recalled
from memgraph_engine.rules.claims import SELF, STATED_FACT, Claim
from memgraph_engine.rules.collections import KNOWLEDGE, collection_of
from memgraph_engine.rules.instants import clock
from memgraph_engine.rules.keys import entity_uid, session_uid
from memgraph_engine.rules.words import terms
from memgraph_engine.writing.background import OwnerBackground
from memgraph_engine.writing.forgetting import Topic, read_topic
from memgraph_engine.writing.tellings import HOST_ROLES, Telling

_SILENT_ROLES = ("system", "developer")


@dataclass(slots=True)
class Reading:
    """A telling, free of secrets and of our own recalled text, and what was made of it."""

    telling: Telling
    redactions: tuple[str, ...] = ()
    quoted: list[str] = field(default_factory=list)
    """Memories that a recall block inside the text quoted."""
    held: tuple[str, str] | None = None
    """The reason and the rule for which it waits in the review queue."""
    drafts: list[Draft] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)
    vectors: list[list[float]] = field(default_factory=list)
    by_model: bool = False
    """A language model has read it."""
    topic: Topic | None = None
    """What it asks to be forgotten."""

    @property
    def gave_memory(self) -> bool:
        return any(not draft.passing for draft in self.drafts)

    @property
    def is_open(self) -> bool:
        return bool(self.telling.text) and self.held is None


def guard(telling: Telling) -> Reading:
    text, quoted = (telling.text, []) if telling.imported else split_recalled(telling.text)
    redaction = redact(text)
    text, rules, claim = redaction.text, redaction.rules, telling.claim
    if claim and claim.object:
        value = _redacted_object(claim, claim.object)
        if value.rules:
            text, rules = text.replace(claim.object, value.text), rules or value.rules
        # The caller's own sentence may be what shows the object to be a secret.
        only_in_text = not value.rules and claim.object in telling.text and claim.object not in text
        claim = replace(claim, subject=redact(claim.subject).text, object=PLACEHOLDER if only_in_text else value.text)
    metadata = redact_json(telling.metadata)
    if metadata != telling.metadata:
        rules += ("secret_in_metadata",)
    clean = replace(telling, text=text, metadata=metadata, claim=claim)
    spoken = f"{clean.text}\n{claim.subject}\n{claim.object}" if claim else clean.text
    rule = None if telling.accepted or telling.role in _SILENT_ROLES else instruction_rule(spoken)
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
    """Fill in each reading's drafts. `wait` returns once the store holds all that was told before them.

    With a `background`, the store is not asked for one.
    """
    unread = []
    for reading in readings:
        telling = reading.telling
        if not reading.is_open:
            continue
        if telling.claim:
            reading.drafts = [Draft(telling.text, (0, len(telling.text)), 1.0, claims=(telling.claim,))]
        elif collection_of(owner) == KNOWLEDGE:  # One passage of a document never ends another, so it has no claims.
            reading.drafts = [Draft(telling.text, (0, len(telling.text)), 1.0)]
        elif telling.role in _SILENT_ROLES and not telling.imported:
            reading.dropped = [Dropped(telling.text, "system_text")]
        else:
            unread.append(reading)
    if unread:
        _extract(engine, owner, unread, wait, background)


def embed(engine: Engine, readings: Sequence[Reading]) -> int | None:
    """Fill in each reading's vectors, and give their dimension. An imported relation is an edge, and gets none."""
    for reading in readings:
        reading.topic = read_topic(engine, reading.telling.forgets) if reading.telling.forgets else None
    listed = [reading for reading in readings if reading.telling.listed]
    texts = [draft.text for reading in listed for draft in reading.drafts]
    matrix = embed_checked(engine.embedder, texts)
    vectors = iter(matrix.tolist())
    for reading in listed:
        reading.vectors = [next(vectors) for _ in reading.drafts]
    return matrix.shape[1] if texts else None


def _extract(
    engine: Engine,
    owner: str,
    readings: Sequence[Reading],
    wait: Callable[[], None],
    background: OwnerBackground | None,
) -> None:
    now = clock()
    messages = [(session_uid(reading.telling.scope), message_of(reading.telling, now)) for reading in readings]
    # Reading embeds these one by one, and so on one core. They are needed anyway, so no work is added.
    typed = [each.telling.text for each in readings if _is_rated(each.telling)]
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
        known, telling = background.for_session(session), reading.telling
        if telling.infer and not telling.imported:
            found = _combined(message.text, from_llm.get(telling.turn), engine.reader.read(message, known))
            reading.drafts, reading.dropped = list(found.drafts), list(found.dropped)
            if telling.standing and telling.role == "user" and not reading.drafts:  # What is pinned passes the gate.
                reading.drafts, reading.dropped = [engine.reader.verbatim(message, known)], []
        else:
            inferred = from_llm.get(telling.turn) if telling.infer else None
            reading.drafts = [_with_claims_of(inferred, engine.reader.verbatim(message, known))]
        reading.by_model = telling.turn in from_llm
        background.learn(session, message, reading.drafts)
        reading.drafts = with_ratings(engine, telling, reading.drafts)


def with_ratings(engine: Engine, telling: Telling, drafts: Sequence[Draft]) -> list[Draft]:
    """The drafts of one message, and after them its remarks."""
    if not _is_rated(telling):
        return list(drafts)
    sentences, owner = read_sentences(telling.text, engine.rater), telling.scope.owner
    is_user = telling.role == "user" and entity_uid(owner, telling.speaker or SELF) == entity_uid(owner, SELF)
    every = (*drafts, *keeping.remarks(telling.text, sentences, drafts))
    return [keeping.rated(draft, sentences, may_stand=is_user) for draft in every]


def _is_rated(telling: Telling) -> bool:
    is_assistant = telling.role == "assistant" and telling.speaker is None
    return not is_assistant and telling.role not in (*HOST_ROLES, STATED_FACT)


def message_of(telling: Telling, now: int) -> Message:
    said_at = now if telling.timestamp is None else telling.timestamp
    return Message(telling.text, said_at, telling.role, telling.speaker, telling.project, telling.utc_offset)


def _ask_llm(
    engine: Engine, readings: Sequence[Reading], messages: Sequence[tuple[str, Message]], background: OwnerBackground
) -> dict[str, Extraction]:
    """By turn. If the model fails, the turns are marked for another try and local extraction stands."""
    asked = [(reading, message) for reading, (_, message) in zip(readings, messages, strict=True)]
    asked = [(reading, message) for reading, message in asked if reading.telling.infer]
    if not asked or engine.llm_extractor is None:
        return {}
    try:
        found = engine.llm_extractor.extract([m for _, m in asked], background.for_session(messages[0][0]))
    except ModelError as error:
        for reading, _ in asked:
            reading.held = ("llm_failed", str(error))
        return {}
    return {reading.telling.turn: extraction for (reading, _), extraction in zip(asked, found, strict=True)}


def _combined(text: str, from_llm: Extraction | None, local: Extraction) -> Extraction:
    """The model's reading wins where it has one; what it passed over is not lost."""
    if from_llm is None:
        return local
    unread = blanked(text, [found.span for found in from_llm.drafts])
    missed = [draft for draft in local.drafts if _was_passed_over(draft, text, unread)]
    drafts = sorted((*from_llm.drafts, *missed), key=lambda draft: draft.span[0])
    return Extraction(tuple(drafts), from_llm.dropped + (() if from_llm.drafts else local.dropped))


def _was_passed_over(draft: Draft, text: str, unread: str) -> bool:
    """A local draft may hold several sentences, of which the model read only one."""
    whole, rest = text[slice(*draft.span)], unread[slice(*draft.span)]
    read, left = set(terms(whole)) - set(terms(rest)), set(terms(rest))
    values = [set(terms(claim.object or "")) for claim in draft.claims if not claim.incidental]
    return rest == whole or len(left) > 2 * len(read) or any(value and value <= left for value in values)


def _with_claims_of(from_llm: Extraction | None, whole: Draft) -> Draft:
    """An imported row keeps its words, and takes only its claims from the model."""
    drafts = from_llm.drafts if from_llm else ()
    claims = tuple(dict.fromkeys(claim for draft in drafts for claim in draft.claims))
    if not claims:
        return whole
    return replace(whole, claims=claims, says_more=len(drafts) > 1 or drafts[0].says_more)


def overlap(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return max(one[0], other[0]) < min(one[1], other[1])


def blanked(text: str, spans: Iterable[Sequence[int]]) -> str:
    """Spaces keep the places of the spans that remain."""
    for start, end in spans:
        text = text[:start] + " " * len(text[start:end]) + text[end:]
    return text
