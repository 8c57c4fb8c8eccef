"""A caller's arguments, checked and turned into submissions: one for each message or stated fact."""

import json
import re
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime
from typing import Any

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.rules.claims import STATED_FACT, Claim, Stance
from memgraph_engine.rules.collections import collection_of
from memgraph_engine.rules.instants import (
    DAY,
    OPEN_END,
    Instant,
    TimeLike,
    parse_instant,
    parse_optional,
    utc_offset_of,
)
from memgraph_engine.rules.keys import digest, keyed_turn_prefix
from memgraph_engine.rules.limits import (
    MAX_ID_CHARS,
    MAX_NAME_CHARS,
    checked_flag,
    checked_metadata,
    checked_share,
    checked_text,
)
from memgraph_engine.rules.messages import read_messages
from memgraph_engine.rules.scope import Scope, checked_id
from memgraph_engine.rules.weights import EXPLICIT_CONFIDENCE, EXTRACTED_CONFIDENCE, IMPORTED_CONFIDENCE

KINDS = ("semantic", "episodic", "procedural", "working")

HOST_ROLES = ("system", "developer", "tool", "function")
PRIVATE = "private"
"""What a session notes in the place of a message that is not to be kept."""

# A turn has properties of its own for the text, the scope and the speaker. The rest are of one call only.
_LOGGED = """infer confidence timestamp utc_offset valid_from valid_to expires_at supersedes kind standing claim
    imported memory_id updated_at replaced_by listed accepted label cues follows_up""".split()  # noqa: SIM905
_READING, _MOST_GIVEN = ("label", "cues", "claims", "follows_up"), 12
_DAY_ONLY = re.compile(r"\s*\d{4}-\d{2}-\d{2}\s*")


@dataclass(frozen=True, slots=True)
class Submission:
    turn: str
    scope: Scope
    text: str
    role: str = "user"
    speaker: str | None = None
    metadata: dict[str, Any] | None = None
    infer: bool = True
    confidence: float = EXTRACTED_CONFIDENCE
    timestamp: Instant | None = None
    utc_offset: int = 0
    """That of `timestamp`, by which "yesterday" is read."""
    valid_from: Instant | None = None
    valid_to: Instant | None = None
    expires_at: Instant = OPEN_END
    supersedes: tuple[str, ...] = ()
    kind: str | None = None
    standing: bool | None = None
    claim: Claim | None = None
    """Stated by the caller, so nothing is extracted."""
    keyed: bool = False
    """`turn` comes from the caller's key, so the same submission may arrive again."""
    refine: bool = False
    """If its turn is stored already, a language model still reads it."""
    read_later: bool = False
    """It waits in the log for a language model, which is not asked now."""
    label: str | None = None
    """With the three fields below, what a caller that is itself a model has made of the text."""
    cues: str | None = None
    claims: tuple[Claim, ...] = ()
    follows_up: tuple[str, ...] = ()
    imported: bool = False
    memory_id: str | None = None
    updated_at: Instant | None = None
    replaced_by: str | None = None
    deleted: bool = False
    """The store that it is imported from has deleted it, so it leaves only a tombstone."""
    listed: bool = True
    accepted: bool = False
    """A person has released it from quarantine."""
    held_as: str | None = None
    """Its id in the review queue, if it comes from there."""
    thread: str | None = None
    """A digest of it and the messages before it in its call."""
    private: bool = False
    """It asks that something be not kept or be forgotten, or it replies to that. `text` is what may be kept."""
    forgets: str | None = None
    forgets_last: bool = False
    redactions: Sequence[str] = ()
    """The rules that took a secret out of it because of the messages before it."""

    @property
    def is_spoken(self) -> bool:
        """It is a message of a conversation."""
        return self.role not in (*HOST_ROLES, STATED_FACT) and not self.imported

    @property
    def is_for_a_model(self) -> bool:
        return self.infer and self.claim is None and self.role not in HOST_ROLES

    @property
    def project(self) -> str | None:
        project = (self.metadata or {}).get("project")
        return project if isinstance(project, str) else None

    @property
    def held_uid(self) -> str:
        """Equal when the same input is sent again, so that it is held once, and released when it goes through."""
        content = (self.role, self.speaker, self.text, self.metadata, self.timestamp, self.valid_from, self.memory_id)
        return self.held_as or digest("held", self.scope.as_dict(), *content, self.valid_to, self.claim)

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    def logged_arguments(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        given = {name: value for name in _LOGGED if (value := getattr(self, name)) != getattr(_PLAIN, name)}
        given |= {"claims": list(map(asdict, self.claims))} if self.claims else {}
        return given | ({"claim": asdict(self.claim)} if self.claim else {})

    @classmethod
    def from_json(cls, text: str) -> "Submission":
        values = json.loads(text)
        return cls._of({**values, "scope": Scope(**values["scope"])})

    @classmethod
    def from_log(cls, turn: Mapping[str, Any]) -> "Submission":
        """From a stored turn's properties."""
        scope = Scope(turn.get("user"), turn.get("agent"), turn.get("run"), collection_of(turn["owner"]))
        values = {"turn": turn["uid"], "scope": scope, "metadata": json.loads(turn.get("metadata") or "null")}
        values |= {name: turn.get(name) for name in ("text", "role", "speaker")}
        return cls._of(values | json.loads(turn.get("arguments") or "{}") | {"timestamp": turn["said_at"]})

    @classmethod
    def _of(cls, values: dict[str, Any]) -> "Submission":
        def claim_of(stored: Mapping[str, Any]) -> Claim:
            return Claim(**{**stored, "stance": Stance(stored["stance"])})

        lists = {name: tuple(values.get(name, ())) for name in ("supersedes", "follows_up")}
        lists["claims"] = tuple(map(claim_of, values.get("claims", ())))
        return cls(**{**values, **lists, "claim": values.get("claim") and claim_of(values["claim"])})


_PLAIN = Submission("", Scope(), "")


def from_messages(
    messages: object,
    *,
    infer: bool = True,
    kind: str | None = None,
    memory_type: str | None = None,
    idempotency_key: str | None = None,
    refine: bool = False,
    read_later: bool = False,
    reading: object = None,
    **common: Any,
) -> list[Submission]:
    if memory_type is not None:
        kind = kind or str(memory_type).removesuffix("_memory")
    if kind is not None and kind not in KINDS:
        raise InvalidInputError(f"kind must be one of {', '.join(KINDS)}, not {kind!r:.40}.")
    confidence = EXTRACTED_CONFIDENCE if infer else EXPLICIT_CONFIDENCE
    base = replace(_base(**common), infer=bool(infer), kind=kind, refine=bool(refine), confidence=confidence)
    base = replace(base, read_later=checked_flag(read_later, "read_later"), **_given_reading(reading, infer))
    key = None if idempotency_key is None else checked_text(idempotency_key, "idempotency_key", MAX_ID_CHARS)
    found = read_messages(messages)
    return [
        replace(
            base,
            turn=uuid.uuid4().hex if key is None else f"{keyed_turn_prefix(base.scope.owner, key)}{index}",
            keyed=key is not None,
            text=text,
            role=role,
            speaker=speaker,
            standing=base.standing if role == "user" or len(found) == 1 else None,
        )
        for index, (role, speaker, text) in enumerate(found)
    ]


def _given_reading(reading: object, infer: bool) -> dict[str, Any]:
    if reading is None:
        return {}
    if infer or not isinstance(reading, Mapping) or not set(reading) <= set(_READING):
        raise InvalidInputError(f"reading goes with infer=False, and is a dictionary of {', '.join(_READING)}.")
    cues, claims, followed = (reading.get(name) or () for name in _READING[1:])
    if not all(isinstance(one, list | tuple) and len(one) <= _MOST_GIVEN for one in (cues, claims, followed)):
        raise InvalidInputError(f"cues, claims and follows_up are lists of at most {_MOST_GIVEN}.")
    if not all(isinstance(one, list | tuple) and len(one) == 3 for one in claims):
        raise InvalidInputError("Each of claims is a subject, a predicate and an object.")
    is_described = bool(reading.get("label") or cues)
    return {
        "label": _name(reading["label"], "label") if reading.get("label") else None,
        "cues": "; ".join(_name(cue, "Each of cues") for cue in cues) if is_described else None,
        "claims": tuple(Claim(*(_name(part, "A claim's part") for part in one)) for one in claims),  # type: ignore[arg-type]
        "follows_up": tuple(checked_text(one, "follows_up", MAX_ID_CHARS) for one in followed),
    }


def from_fact(
    subject: object,
    predicate: object,
    object: object,
    *,
    text: str | None = None,
    exclusive: bool | None = None,
    confidence: float | None = None,
    subject_type: str | None = None,
    object_type: str | None = None,
    **common: Any,
) -> Submission:
    if exclusive is not None and not isinstance(exclusive, bool):
        raise InvalidInputError(f"exclusive must be True, False or None, not {exclusive!r:.40}.")
    claim = Claim(
        _name(subject, "subject"),
        _name(predicate, "predicate"),
        _name(object, "object"),
        subject_type=None if subject_type is None else _name(subject_type, "subject_type"),
        object_type=None if object_type is None else _name(object_type, "object_type"),
        exclusive=exclusive,
    )
    return replace(
        _base(**common),
        text=sentence_of(claim) if text is None else checked_text(text, "text"),
        role=STATED_FACT,
        infer=False,
        claim=claim,
        confidence=EXPLICIT_CONFIDENCE if confidence is None else checked_share(confidence, "confidence"),
    )


def from_import(
    memory: object = None,
    *,
    id: object = None,
    relation: Sequence[str] | None = None,
    created_at: TimeLike | None = None,
    updated_at: TimeLike | None = None,
    role: str | None = None,
    actor_id: str | None = None,
    replaced_by: object = None,
    deleted: bool = False,
    infer: bool = False,
    **common: Any,
) -> Submission:
    """A row of another store. Its id, or failing that its content, makes a second import a no-op."""
    if deleted:
        submission = replace(_base(**common), deleted=True)
    elif relation is None:
        message = {"role": role or "user", "name": actor_id, "content": checked_text(memory, "memory")}
        (submission,) = from_messages(message, infer=False, timestamp=created_at, **common)
    else:
        submission = replace(from_fact(*relation, timestamp=created_at, **common), listed=False)
    content = (submission.scope.as_dict(), submission.text, submission.timestamp, submission.metadata)
    memory_id = checked_id(id, "id") or str(uuid.UUID(digest(*content, size=16)))
    return replace(
        submission,
        turn=digest(submission.scope.owner, "import", memory_id),
        keyed=True,
        imported=True,
        infer=bool(infer) and relation is None,
        memory_id=memory_id,
        replaced_by=checked_id(replaced_by, "replaced_by"),
        confidence=IMPORTED_CONFIDENCE,
        updated_at=parse_optional(updated_at, "updated_at"),
    )


def sentence_of(claim: Claim) -> str:
    return f"{claim.subject} {claim.predicate.replace('_', ' ')} {claim.object}"


def parse_expiry(value: TimeLike | None) -> Instant:
    """As in mem0, a memory is shown through the whole of its expiration day."""
    if value is None:
        return OPEN_END
    whole_day = _DAY_ONLY.fullmatch(value) if isinstance(value, str) else type(value) is date
    return parse_instant(value, "expiration_date") + (DAY if whole_day and not isinstance(value, datetime) else 0)


def _base(
    *,
    user_id: object = None,
    agent_id: object = None,
    run_id: object = None,
    metadata: object = None,
    timestamp: TimeLike | None = None,
    valid_from: TimeLike | None = None,
    valid_to: TimeLike | None = None,
    expiration_date: TimeLike | None = None,
    supersedes: object = None,
    standing: object = None,
    **unknown: object,
) -> Submission:
    if unknown:
        raise InvalidInputError(f"Unknown argument {next(iter(unknown))!r:.40}.")
    start, end = parse_optional(valid_from, "valid_from"), parse_optional(valid_to, "valid_to")
    if start is not None and end is not None and end < start:
        raise InvalidInputError(f"valid_to ({valid_to}) is before valid_from ({valid_from}).")
    targets = supersedes if isinstance(supersedes, list | tuple) else [] if supersedes is None else [supersedes]
    return Submission(
        turn=uuid.uuid4().hex,
        scope=Scope.of(user_id, agent_id, run_id),
        text="",
        metadata=checked_metadata(metadata),
        timestamp=parse_optional(timestamp, "timestamp"),
        utc_offset=utc_offset_of(timestamp),
        valid_from=start,
        valid_to=end,
        expires_at=parse_expiry(expiration_date),
        supersedes=tuple(dict.fromkeys(checked_text(target, "supersedes", MAX_ID_CHARS) for target in targets)),
        standing=None if standing is None else checked_flag(standing, "standing"),
    )


def _name(value: object, name: str) -> str:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return checked_text(str(value) if is_number else value, name, MAX_NAME_CHARS)
