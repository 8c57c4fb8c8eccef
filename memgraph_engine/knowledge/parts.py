"""The parts of one source: submission the new from the stored, and writing the difference in one transaction."""

import json
import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.results import KnowledgeResult, Written
from memgraph_engine.rules.claims import STATED_FACT, Claim
from memgraph_engine.rules.instants import OPEN_END, Instant
from memgraph_engine.rules.keys import digest, session_uid
from memgraph_engine.rules.scope import Scope
from memgraph_engine.rules.weights import EXPLICIT_CONFIDENCE
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.warning_codes import pass_on_warnings, warn
from memgraph_engine.writing import intake
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.intake import Reading
from memgraph_engine.writing.recorder import Recorder
from memgraph_engine.writing.submissions import Submission

MAX_PARTS = 20_000
_DOCUMENT = "document"


class Part(NamedTuple):
    text: str
    metadata: dict[str, Any] | None
    claim: Claim | None = None


class StoredPart(NamedTuple):
    turn: str
    metadata: dict[str, Any]
    uid: str
    id: str
    valid_from: Instant
    valid_to: Instant


class HeldPart(NamedTuple):
    turn: str
    uid: str
    metadata: dict[str, Any]


@dataclass(slots=True)
class Difference:
    """Between what a source says now and what is stored of it."""

    fresh: list[Reading] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)
    """By content, the ids of the parts that are stored already."""
    gone: list[StoredPart] = field(default_factory=list)
    stored: list[StoredPart] = field(default_factory=list)
    """With those that have ended."""
    gone_from_quarantine: list[HeldPart] = field(default_factory=list)


Retire = Callable[[Change, Difference], None]
"""Does away with the parts that are gone. It may amend the difference."""


class Source:
    """A file, a text or a catalogue, in one scope."""

    def __init__(self, scope: Scope, name: Sequence[str], parts: Sequence[Part]) -> None:
        if len(parts) > MAX_PARTS:
            raise InvalidInputError(f"{name[-1]:.200} has {len(parts):,} parts; the limit is {MAX_PARTS:,}.")
        self._scope, self._prefix = scope, f"{digest(session_uid(scope), *name)}-"
        self.readings = {_content(reading.submission.turn): reading for reading in map(self._guarded, parts)}

    def write(self, engine: Engine, retire: Retire) -> KnowledgeResult:
        """A part that is stored already is neither embedded nor written again."""
        self._prepare(engine, engine.database.read(self._difference).fresh)
        return engine.database.write(lambda tx: self._write(tx, engine, retire))

    def _guarded(self, part: Part) -> Reading:
        # As an import: word for word, in no conversation, and never merged with the same words of another source.
        submission = Submission(
            "", self._scope, part.text, STATED_FACT if part.claim else _DOCUMENT, None, part.metadata
        )
        reading = intake.guard(
            replace(submission, infer=False, imported=True, claim=part.claim, confidence=EXPLICIT_CONFIDENCE)
        )
        clean = reading.submission
        content = digest(clean.text, json.dumps(clean.metadata, sort_keys=True), clean.claim)
        # The random end gives a part that comes back an id of its own.
        reading.submission = replace(clean, turn=f"{self._prefix}{content}-{uuid.uuid4().hex[:8]}")
        return reading

    def _prepare(self, engine: Engine, readings: Sequence[Reading]) -> None:
        unread = [reading for reading in readings if reading.is_open and not reading.vectors]
        intake.understand(engine, self._scope.owner, unread)
        intake.embed(engine, unread)

    def _difference(self, tx: Transaction) -> Difference:
        record = tx.one("parts_of_source", owner=self._scope.owner, prefix=self._prefix)
        stored = [StoredPart(turn, json.loads(metadata or "{}"), *rest) for turn, metadata, *rest in record["stored"]]
        held = [HeldPart(turn, uid, json.loads(told)["metadata"] or {}) for turn, uid, told in record["held"]]
        current = {_content(part.turn): part for part in stored if part.valid_to == OPEN_END}
        here = current.keys() | {_content(part.turn) for part in held}
        return Difference(
            fresh=[reading for content, reading in self.readings.items() if content not in here],
            kept={content: part.id for content, part in current.items() if content in self.readings},
            gone=[part for content, part in current.items() if content not in self.readings],
            stored=stored,
            gone_from_quarantine=[part for part in held if _content(part.turn) not in self.readings],
        )

    def _write(self, tx: Transaction, engine: Engine, retire: Retire) -> KnowledgeResult:
        owner = self._scope.owner
        change = Change(tx, owner, engine.ontology, [session_uid(self._scope)])
        difference = self._difference(tx)
        self._prepare(engine, difference.fresh)  # Nothing, unless another writer has changed this source meanwhile.
        retire(change, difference)
        if released := [part.uid for part in difference.gone_from_quarantine]:
            tx.each("release_messages", released, owner=owner)
            tx.run("delete_notes_about", owner=owner, ids=[], turns=released)
        if vector := next((reading.vectors[0] for reading in difference.fresh if reading.vectors), None):
            change.use_embedder(engine.embedder.name, len(vector))
        written = Recorder(engine, change, difference.fresh, uuid.uuid4().hex[:12]).record() if difference.fresh else []
        tx.run("delete_owner_if_empty", owner=owner)
        pairs = zip(difference.fresh, written, strict=True)
        added = {_content(reading.submission.turn): row for reading, result in pairs for row in result["results"]}
        return self._result(added, difference)

    def _result(self, added: dict[str, Written], difference: Difference) -> KnowledgeResult:
        result = KnowledgeResult(results=[], removed=len(difference.gone), held=0)
        for content, reading in self.readings.items():
            text = reading.submission.text
            if content in difference.kept:
                result["results"].append(Written(id=difference.kept[content], memory=text, event="NOOP"))
            elif content in added:
                result["results"].append(added[content])
            elif reading.held:
                result["held"] += 1
                warn(result, "quarantined", f"{reading.held[1]}, in {text!r:.80}")
        return result


def combined(results: Iterable[KnowledgeResult]) -> KnowledgeResult:
    total = KnowledgeResult(results=[], removed=0, held=0)
    for result in results:
        total["results"] += result["results"]
        total["removed"] += result["removed"]
        total["held"] += result["held"]
        pass_on_warnings(result, total)
    return total


def _content(turn: str) -> str:
    return turn.split("-")[1]
