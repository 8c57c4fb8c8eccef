"""From one draft to its place on the timeline: a new fact, a correction, or one more source of a stored fact."""

import uuid
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from memgraph_engine.reading.drafts import Draft
from memgraph_engine.results import Written
from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.keys import digest, statement_key
from memgraph_engine.rules.scope import Scope
from memgraph_engine.rules.statements import Statement
from memgraph_engine.store.facts import Fact
from memgraph_engine.writing import corrections, repeats
from memgraph_engine.writing.change import Change, as_told
from memgraph_engine.writing.follow_ups import News
from memgraph_engine.writing.intake import Reading, overlap
from memgraph_engine.writing.tellings import Telling
from memgraph_engine.writing.turns import Turn


class Placer:
    def __init__(self, change: Change) -> None:
        self._change = change
        self.facts_of_turn: dict[str, list[Fact]] = defaultdict(list)
        self.added: dict[str, tuple[Written, Scope]] = {}
        """By id: what the caller will be told of each new fact, and its scope."""
        self.news: list[News] = []
        self.outgrown: list[tuple[str, str]] = []
        """The turn and the id of each remark that a memory has taken the place of."""

    def place(self, reading: Reading, index: int, turn: Turn, recorded_at: Instant, previous: str | None) -> Written:
        """`previous` is the turn before, which a correction may be about."""
        change, telling, draft = self._change, reading.telling, reading.drafts[index]
        fact = _fact(change, telling, draft, turn, recorded_at)
        dated, of_turn = repeats.is_dated(fact.statement), self.facts_of_turn[turn.uid]
        if not telling.imported and (old := repeats.find_repeated(change, fact)):
            # Before any new version, which copies the sources.
            if all(other.id != old.id for other in of_turn):
                change.add_source(old, turn.uid, draft.span, dated=dated)
            of_turn.append(repeats.absorb(change, old, fact))
            if not draft.passing:
                change.log.add("merge", "repeat", telling.scope, memory_id=old.id)
            return Written(id=old.id, memory=old.text, event="NOOP")
        written = Written(id=fact.id, memory=fact.text, event="ADD")
        if draft.correction and (wrong := corrections.find_corrected(change, fact, self._facts_from(previous))):
            corrections.correct(change, wrong, fact)
            written["event"], written["previous_memory"] = "UPDATE", wrong.text
            change.log.add("supersession", "correction", telling.scope, memory_id=wrong.id, other_id=fact.id)
        change.create(fact, reading.vectors[index] if telling.listed else None)
        change.add_source(fact, turn.uid, draft.span, dated=dated)
        of_turn.append(fact)
        self.added[fact.id] = (written, telling.scope)
        self.news += [News(fact, reading.vectors[index])] if telling.listed else []
        return written

    def refine(self, reading: Reading, stored: Mapping[str, Any]) -> list[Written]:
        """Add what a second reading of a stored turn finds. Words that were erased or corrected since stay so."""
        change = self._change
        sources = {one["uid"]: (one["start"], one["end"]) for one in stored["facts"] if not one["passing"]}
        remarks = change.graph.with_uids([one["uid"] for one in stored["facts"] if one["passing"]])
        spans = {one["uid"]: (one["start"], one["end"]) for one in stored["facts"]}
        facts = self.facts_of_turn[stored["uid"]] = change.graph.with_uids(list(sources))
        known = {edge.key for fact in facts for edge in fact.statement.edges}
        turn = Turn(stored["uid"], stored["said_at"], stored["sitting"], stored["position"])
        added = []
        for index, draft in enumerate(reading.drafts):
            words = slice(*draft.span)
            covering = [fact for fact in facts if fact.uid in sources and overlap(draft.span, sources[fact.uid])]
            fresh = tuple(edge for edge in change.edges(draft.claims) if edge.key not in known)
            replaced = [remark for remark in remarks if overlap(draft.span, spans[remark.uid])]
            untouched = all(one.believed and not (one.edited or one.forgotten_at) for one in covering + replaced)
            if draft.passing:
                continue
            if stored["text"][words] != reading.telling.text[words] or not untouched or (covering and not fresh):
                continue
            known.update(edge.key for edge in fresh)
            at, key = max(change.stamp(), turn.said_at), statement_key(change.owner, draft.text)
            if same := next((fact for fact in covering if fact.key == key), None):
                says_more = draft.says_more and (same.statement.says_more or not same.statement.edges)
                edges = same.statement.edges + fresh
                change.create_version(same, at, reading.vectors[index], edges=edges, says_more=says_more)
            else:
                added.append(self.place(reading, index, turn, at, None))
                self.outgrown += [(turn.uid, remark.id) for remark in replaced if remark.text in draft.text]
        marks = {"uid": turn.uid, "by_model": reading.by_model or None} | ({"passing_since": None} if added else {})
        change.tx.each("mark_turns", [marks])
        return added

    def _facts_from(self, turn: str | None) -> list[Fact]:
        if turn is None or turn in self.facts_of_turn:
            return [fact for fact in self.facts_of_turn.get(turn or "", []) if fact.listed]
        stored = self._change.tx.column("earlier_writes", rows=[turn])
        return self._change.graph.with_uids(
            [fact["uid"] for found in stored for fact in found["facts"] if not fact["passing"]]
        )


def _fact(change: Change, telling: Telling, draft: Draft, turn: Turn, recorded_at: Instant) -> Fact:
    uid = telling.memory_id or str(uuid.UUID(digest(turn.uid, draft.text, draft.span, draft.passing, size=16)))
    start, end = dates_of(telling, draft)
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
        supersedes=() if draft.passing else telling.supersedes,
        key=statement_key(change.owner, draft.text),
    )
    fact = Fact(
        statement,
        as_told(statement),
        owner=change.owner,
        text=draft.text,
        kind=telling.kind or draft.kind,
        role=telling.role,
        speaker=telling.speaker,
        confidence=telling.confidence,
        quality=draft.quality,
        created_at=turn.said_at,
        updated_at=recorded_at if telling.updated_at is None else telling.updated_at,
        last_said_at=turn.said_at,
        turn=turn.uid,
        sitting=turn.sitting,
        position=turn.position,
        event_at=draft.event_at,
        expires_at=telling.expires_at,
        mentions=tuple(dict.fromkeys((*draft.mentions, *(name for pair in draft.same_as for name in pair)))),
        listed=telling.listed and not draft.passing,
        imported=telling.imported,
        passing=draft.passing,
        pinned=None if draft.passing else telling.standing,
    )
    take_rating(fact, draft)
    return fact


def dates_of(telling: Telling, draft: Draft) -> tuple[Instant | None, Instant | None]:
    start = draft.valid_from if telling.valid_from is None else telling.valid_from
    end = draft.valid_to if telling.valid_to is None else telling.valid_to
    if start is not None and end is not None and end < start:  # The argument wins over a date in the text.
        return telling.valid_from, telling.valid_to
    return start, end


def take_rating(fact: Fact, draft: Draft) -> None:
    fact.lasting, fact.change, fact.label = draft.lasting, draft.change, draft.label
    fact.quote = draft.quote if fact.pinned is None else None
    fact.standing = draft.standing if fact.pinned is None else fact.pinned
