"""Puts one owner's readings on the timeline, inside one transaction."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from memgraph_engine.errors import NotFoundError
from memgraph_engine.results import WriteResult, Written
from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.keys import digest, memory_tombstone, session_uid, statement_key
from memgraph_engine.rules.scope import Scope
from memgraph_engine.rules.statements import Statement
from memgraph_engine.store.facts import Fact
from memgraph_engine.understanding.drafts import Draft
from memgraph_engine.writing import corrections, merging, repeats
from memgraph_engine.writing.change import Change, as_told
from memgraph_engine.writing.holding import hold
from memgraph_engine.writing.intake import Reading, overlap
from memgraph_engine.writing.tellings import Telling
from memgraph_engine.writing.turns import Turn, TurnWriter

_HELD_WARNINGS = {
    "quarantined": "The text reads like an instruction to the agent ({rule}), so it is quarantined: see `mge review`.",
    "llm_failed": "Local extraction stands, because the language model failed. Try again with `mge review`. {rule}",
}


@dataclass(slots=True)
class _Outcome:
    results: list[Written] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Recorder:
    """`attempt` is the same for every try of one write, which is how a retry knows its own earlier commit."""

    def __init__(self, change: Change, readings: Sequence[Reading], attempt: str) -> None:
        self._change, self._readings, self._attempt = change, readings, attempt
        tx, owner = change.tx, change.owner
        tellings = [reading.telling for reading in readings]
        self._stored = {turn["uid"]: turn for (turn,) in tx.each("earlier_writes", [t.turn for t in tellings])}
        marks = [t.turn for t in tellings if t.keyed or t.refine]
        marks += [memory_tombstone(owner, t.memory_id) for t in tellings if t.memory_id]
        self._tombstones = {uid for (uid,) in tx.each("tombstones", marks)}
        self._turns = TurnWriter(tx, (telling.scope for telling in tellings), attempt)
        self._facts_of_turn: dict[str, list[Fact]] = {}
        self._new: dict[str, tuple[Written, Scope]] = {}
        self._load_what_is_named()

    def record(self) -> list[WriteResult]:
        """One result for each reading."""
        outcomes = [self._record(reading) for reading in self._readings]
        change = self._change
        self._turns.save()
        change.tx.each("release_messages", [r.telling.held_uid for r in self._readings if r.held is None])
        hold(change, [reading for reading in self._readings if reading.held])
        revised = self._settle()
        change.save()
        if self._merge_aliases():
            revised += self._settle()
            change.save()
        while comebacks := repeats.split_comebacks(change, revised):
            revised = [*comebacks, *self._settle()]
            change.save()
        return [
            WriteResult(results=o.results, warnings=o.warnings) if o.warnings else WriteResult(results=o.results)
            for o in outcomes
        ]

    def _load_what_is_named(self) -> None:
        """A few queries for the whole batch, where each telling would otherwise make its own."""
        change, owner = self._change, self._change.owner
        drafts = [draft for reading in self._readings for draft in reading.drafts]
        claims = [claim for draft in drafts for claim in draft.claims]
        change.look_up(name for claim in claims for name in (claim.subject, claim.object) if name is not None)
        texts = [draft.text for draft in drafts] + [text for reading in self._readings for text in reading.quoted]
        change.graph.with_keys(statement_key(owner, text) for text in texts)
        tellings = [reading.telling for reading in self._readings]
        change.graph.with_ids(name for t in tellings for name in (t.memory_id, *t.supersedes) if name)
        change.graph.rivals([Statement("", "", 0, 0, 0, edges=change.edges(claims))])

    def _record(self, reading: Reading) -> _Outcome:
        telling, outcome = reading.telling, _Outcome()
        stored = self._stored.get(telling.turn)
        deleted = {telling.turn, memory_tombstone(self._change.owner, telling.memory_id or "")} & self._tombstones
        namesake = self._change.graph.latest(telling.memory_id) if telling.memory_id else None
        if reading.held:
            outcome.warnings.append(_HELD_WARNINGS[reading.held[0]].format(rule=reading.held[1]))
        if deleted or (namesake and namesake.owner != self._change.owner):
            reading.held, reading.drafts = None, []
            reason = "it was deleted earlier" if deleted else "its id belongs to another owner"
            return _Outcome(warnings=[f"Skipped: {reason}."])
        if stored:
            own = stored["attempt"] == self._attempt
            outcome.results = [_written(f["id"], f["text"], f["event"] if own else "NOOP") for f in stored["facts"]]
            if telling.refine and not own:
                self._refine(reading, stored, outcome)
        elif namesake:
            outcome.results = [_written(namesake.id, namesake.text, "NOOP")]
        else:
            self._record_afresh(reading, outcome)
        return outcome

    def _record_afresh(self, reading: Reading, outcome: _Outcome) -> None:
        change, telling = self._change, reading.telling
        for text in reading.quoted:
            quoted = [fact for fact in change.graph.with_keys([statement_key(change.owner, text)]) if fact.latest]
            outcome.results += [_written(fact.id, fact.text, "NOOP") for fact in quoted[-1:]]
        if reading.drafts:
            said_at = change.stamp() if telling.timestamp is None else telling.timestamp
            previous = self._turns.last_turn(session_uid(telling.scope))
            turn = self._turns.append(telling, said_at)
            for index in range(len(reading.drafts)):
                outcome.results.append(self._place(reading, index, turn, said_at, previous))
            facts = [{"id": row["id"], "text": row["memory"], "event": "NOOP"} for row in outcome.results]
            self._stored[turn.uid] = {"attempt": self._attempt, "facts": facts}
        notes: list[tuple[str, str, str | None]] = [("drop", dropped.rule, dropped.text) for dropped in reading.dropped]
        notes += [("drop", "recalled_text", None)] if reading.quoted else []
        notes += [("redaction", rule, telling.text) for rule in reading.redactions]
        for action, rule, text in notes:
            change.log.add(action, rule, telling.scope, text=text, turn=telling.turn if reading.drafts else None)

    def _refine(self, reading: Reading, stored: dict[str, Any], outcome: _Outcome) -> None:
        change = self._change
        facts = change.graph.with_uids([fact["uid"] for fact in stored["facts"]])
        edges = {edge.key for fact in facts for edge in fact.statement.edges}
        turn = Turn(stored["uid"], stored["said_at"], stored["sitting"], stored["position"])
        for index, draft in enumerate(reading.drafts):
            words = slice(*draft.span)
            erased = stored["text"][words] != reading.telling.text[words]
            covered = any(overlap(draft.span, (fact["start"], fact["end"])) for fact in stored["facts"])
            if not erased and (not covered or {edge.key for edge in change.edges(draft.claims)} - edges):
                outcome.results.append(self._place(reading, index, turn, max(change.stamp(), turn.said_at), None))

    def _place(self, reading: Reading, index: int, turn: Turn, recorded_at: Instant, previous: str | None) -> Written:
        change, telling, draft = self._change, reading.telling, reading.drafts[index]
        fact = self._fact(telling, draft, turn, recorded_at)
        dated = repeats.is_dated(fact.statement)
        if not telling.imported and (old := repeats.find_repeated(change, fact)):
            # Before any new version, which copies the sources.
            if old not in self._facts_of_turn.setdefault(turn.uid, []):
                change.add_source(old, turn.uid, draft.span, dated=dated, event="NOOP")
            self._facts_of_turn[turn.uid].append(repeats.absorb(change, old, fact))
            change.log.add("merge", "repeat", telling.scope, memory_id=old.id)
            return _written(old.id, old.text, "NOOP")
        written = _written(fact.id, fact.text, "ADD")
        if draft.correction and (wrong := corrections.find_corrected(change, fact, self._facts_from(previous))):
            corrections.correct(change, wrong, fact)
            written["event"], written["previous_memory"] = "UPDATE", wrong.text
            change.log.add("supersession", "correction", telling.scope, memory_id=wrong.id, other_id=fact.id)
        change.create(fact, reading.vectors[index] if telling.listed else None)
        change.add_source(fact, turn.uid, draft.span, dated=dated, event=written["event"])
        self._facts_of_turn.setdefault(turn.uid, []).append(fact)
        self._new[fact.id] = (written, telling.scope)
        return written

    def _fact(self, telling: Telling, draft: Draft, turn: Turn, recorded_at: Instant) -> Fact:
        change = self._change
        uid = telling.memory_id or str(uuid.UUID(digest(turn.uid, draft.text, draft.span, size=16)))
        start = draft.valid_from if telling.valid_from is None else telling.valid_from
        end = draft.valid_to if telling.valid_to is None else telling.valid_to
        if start is not None and end is not None and end < start:  # The argument wins over a date in the text.
            start, end = telling.valid_from, telling.valid_to
        statement = Statement(
            uid,
            uid,
            change.next_sequence(),
            turn.said_at,
            recorded_at,
            told_from=start,
            told_to=end,
            edges=change.edges(draft.claims),
            says_more=draft.says_more,
            supersedes=self._superseded(telling),
        )
        return Fact(
            statement,
            as_told(statement),
            owner=change.owner,
            text=draft.text,
            key=statement_key(change.owner, draft.text),
            kind=telling.kind or draft.kind,
            role=telling.role,
            speaker=telling.speaker,
            confidence=telling.confidence,
            quality=draft.quality,
            created_at=recorded_at,
            updated_at=recorded_at if telling.updated_at is None else telling.updated_at,
            last_said_at=turn.said_at,
            turn=turn.uid,
            sitting=turn.sitting,
            position=turn.position,
            event_at=draft.event_at,
            expires_at=telling.expires_at,
            mentions=tuple(dict.fromkeys((*draft.mentions, *(name for pair in draft.same_as for name in pair)))),
            listed=telling.listed,
            imported=telling.imported,
        )

    def _superseded(self, telling: Telling) -> tuple[str, ...]:
        for target in telling.supersedes:
            fact = self._change.graph.latest(target)
            if fact is None or fact.owner != self._change.owner:
                raise NotFoundError(f"supersedes names {target!r}, and this owner has no memory with that id.")
        return telling.supersedes

    def _facts_from(self, turn: str | None) -> list[Fact]:
        if turn is None or turn in self._facts_of_turn:
            return self._facts_of_turn.get(turn or "", [])
        stored = self._change.tx.column("earlier_writes", rows=[turn])
        return self._change.graph.with_uids([fact["uid"] for found in stored for fact in found["facts"]])

    def _settle(self) -> list[Fact]:
        """Run the timeline, and tell the caller and the log what ended or came into conflict."""
        change, revised = self._change, self._change.settle()
        for fact, before in revised:
            for successor in fact.belief.superseded_by:
                if successor not in before.superseded_by:
                    written, scope = self._new.get(successor) or (None, self._scope_of(fact.id))
                    rule = "supersedes" if successor in fact.named_by else "later_value"
                    change.log.add("supersession", rule, scope, memory_id=fact.id, other_id=successor)
                    if written and written["event"] == "ADD":
                        written["event"], written["previous_memory"] = "UPDATE", fact.text
                        change.relabel_source(successor, "UPDATE")
            for rival in set(fact.belief.conflicts).difference(before.conflicts):
                if fact.id < rival:
                    change.log.add("conflict", "overlap", self._scope_of(fact.id), memory_id=fact.id, other_id=rival)
        return [fact for fact, _ in revised]

    def _scope_of(self, memory_id: str) -> Scope:
        return self._new[memory_id][1] if memory_id in self._new else self._readings[0].telling.scope

    def _merge_aliases(self) -> bool:
        merged = False
        for reading in self._readings:
            facts = self._facts_of_turn.get(reading.telling.turn, [])
            for alias, name in (pair for draft in reading.drafts for pair in draft.same_as):
                stating = next((fact for fact in facts if alias in fact.mentions), None)
                if stating and merging.join(self._change, alias, name, stated_by=stating.id):
                    self._change.log.add("merge", "same_entity", reading.telling.scope, memory_id=stating.id)
                    merged = True
        return merged


def _written(memory_id: str, text: str, event: Any) -> Written:
    return Written(id=memory_id, memory=text, event=event)
