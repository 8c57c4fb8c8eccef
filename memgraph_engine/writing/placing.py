"""From one proposal to its place on the timeline: a new fact, a correction, or one more source of a stored fact."""

import uuid
from collections import defaultdict

from memgraph_engine.reading.proposals import Proposal
from memgraph_engine.results import Written
from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.keys import digest, statement_key
from memgraph_engine.rules.scope import Scope
from memgraph_engine.rules.statements import Statement
from memgraph_engine.store.facts import Fact
from memgraph_engine.writing import corrections, repeats
from memgraph_engine.writing.change import Change, as_told
from memgraph_engine.writing.follow_ups import News
from memgraph_engine.writing.intake import Reading
from memgraph_engine.writing.submissions import Submission
from memgraph_engine.writing.turns import Turn


class Placer:
    def __init__(self, change: Change) -> None:
        self._change = change
        self.facts_of_turn: dict[str, list[Fact]] = defaultdict(list)
        self.added: dict[str, tuple[Written, Scope]] = {}
        """By id: what the caller will be told of each new fact, and its scope."""
        self.news: list[News] = []
        self.outgrown: list[tuple[str, str]] = []
        """The turn and the id of each memory or remark that a message no longer gives."""

    def place(self, reading: Reading, index: int, turn: Turn, recorded_at: Instant, previous: str | None) -> Written:
        """`previous` is the turn before, which a correction may be about."""
        change, submission, proposal = self._change, reading.submission, reading.proposals[index]
        fact = _fact(change, submission, proposal, turn, recorded_at)
        dated, of_turn = repeats.is_dated(fact.statement), self.facts_of_turn[turn.uid]
        if not submission.imported and (old := repeats.find_repeated(change, fact)):
            # Before any new version, which copies the sources.
            if all(other.id != old.id for other in of_turn):
                change.add_source(old, turn.uid, proposal.span, dated=dated)
            of_turn.append(repeats.absorb(change, old, fact))
            if not proposal.passing:
                change.log.add("merge", "repeat", submission.scope, memory_id=old.id)
            return Written(id=old.id, memory=old.text, event="NOOP")
        written = Written(id=fact.id, memory=fact.text, event="ADD")
        if proposal.correction and (wrong := corrections.find_corrected(change, fact, self._facts_from(previous))):
            corrections.correct(change, wrong, fact)
            written["event"], written["previous_memory"] = "UPDATE", wrong.text
            change.log.add("supersession", "correction", submission.scope, memory_id=wrong.id, other_id=fact.id)
        change.create(fact, reading.vectors[index] if submission.listed else None)
        change.add_source(fact, turn.uid, proposal.span, dated=dated)
        of_turn.append(fact)
        self.added[fact.id] = (written, submission.scope)
        self.news += [News(fact, reading.vectors[index])] if submission.listed else []
        return written

    def _facts_from(self, turn: str | None) -> list[Fact]:
        if turn is None or turn in self.facts_of_turn:
            return [fact for fact in self.facts_of_turn.get(turn or "", []) if fact.listed]
        stored = self._change.tx.column("earlier_writes", rows=[turn])
        return self._change.graph.with_uids(
            [fact["uid"] for found in stored for fact in found["facts"] if not fact["passing"]]
        )


def _fact(change: Change, submission: Submission, proposal: Proposal, turn: Turn, recorded_at: Instant) -> Fact:
    uid = submission.memory_id or str(
        uuid.UUID(digest(turn.uid, proposal.text, proposal.span, proposal.passing, size=16))
    )
    start, end = dates_of(submission, proposal)
    statement = Statement(
        uid,
        uid,
        change.next_sequence(),
        turn.said_at,
        recorded_at,
        told_from=start,
        told_to=end,
        edges=change.edges(proposal.claims),
        says_more=proposal.says_more,
        supersedes=() if proposal.passing else submission.supersedes,
        key=statement_key(change.owner, proposal.text),
    )
    fact = Fact(
        statement,
        as_told(statement),
        owner=change.owner,
        text=proposal.text,
        kind=submission.kind or proposal.kind,
        role=submission.role,
        speaker=submission.speaker,
        confidence=submission.confidence,
        quality=proposal.quality,
        created_at=turn.said_at,
        updated_at=recorded_at if submission.updated_at is None else submission.updated_at,
        last_said_at=turn.said_at,
        turn=turn.uid,
        sitting=turn.sitting,
        position=turn.position,
        event_at=proposal.event_at,
        expires_at=submission.expires_at,
        mentions=tuple(dict.fromkeys((*proposal.mentions, *(name for pair in proposal.same_as for name in pair)))),
        listed=submission.listed and not proposal.passing,
        imported=submission.imported,
        passing=proposal.passing,
        pinned=None if proposal.passing else submission.standing,
    )
    take_rating(fact, proposal)
    return fact


def dates_of(submission: Submission, proposal: Proposal) -> tuple[Instant | None, Instant | None]:
    start = proposal.valid_from if submission.valid_from is None else submission.valid_from
    end = proposal.valid_to if submission.valid_to is None else submission.valid_to
    if start is not None and end is not None and end < start:  # The argument wins over a date in the text.
        return submission.valid_from, submission.valid_to
    return start, end


def take_rating(fact: Fact, proposal: Proposal) -> None:
    fact.lasting, fact.change = proposal.lasting, proposal.change
    fact.label, fact.cues, fact.pasted = proposal.label, proposal.cues, proposal.pasted
    fact.quote = proposal.quote if fact.pinned is None else None
    fact.standing = proposal.standing if fact.pinned is None else fact.pinned
