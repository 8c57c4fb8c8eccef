"""Puts one owner's readings on the timeline, inside one transaction."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from memgraph_engine.engine import Engine
from memgraph_engine.errors import NotFoundError
from memgraph_engine.results import WriteResult, Written
from memgraph_engine.rules.keys import memory_tombstone, session_uid, statement_key
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.facts import Fact
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.warning_codes import warn
from memgraph_engine.writing import follow_ups, forgetting, importing, merging, repeats, reused_keys
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.forgetting import Wish
from memgraph_engine.writing.holding import hold, release
from memgraph_engine.writing.intake import Reading
from memgraph_engine.writing.placing import Placer
from memgraph_engine.writing.submissions import HOST_ROLES, Submission

_WAY_BACK = {True: "restore_deleted brings it back", False: "a new message needs a new idempotency_key"}


class Recorder:
    """`attempt` marks the turns that it writes, which is how a retry knows its own earlier commit."""

    def __init__(self, engine: Engine, change: Change, readings: Sequence[Reading], attempt: str) -> None:
        self._engine, self._change, self._readings, self._attempt = engine, change, readings, attempt
        self._wishes: list[tuple[Wish, WriteResult]] = []
        self._placer = Placer(change)
        self._skipped: set[str] = set()
        in_doubt = reused_keys.tell_apart(change.tx, readings)
        again = [t for reading in readings if (t := reading.submission).keyed or t.held_as]
        turns = [submission.turn for submission in again]
        self._stored: dict[str, Any] = {turn["uid"]: turn for (turn,) in change.tx.each("earlier_writes", turns)}
        marks = turns + [memory_tombstone(change.owner, t.memory_id) for t in again if t.memory_id]
        self._tombstones = {uid for (uid,) in change.tx.each("tombstones", marks)} | in_doubt
        self._load_what_is_named()

    def record(self) -> list[WriteResult]:
        """One result for each reading."""
        change = self._change
        results = [self._record(reading) for reading in self._readings]
        importing.link_replacements(change, self._readings)
        held = [reading for reading in self._readings if reading.held and reading.submission.turn not in self._skipped]
        release(change, [r for r in self._readings if not r.held or r.submission.turn in self._skipped])
        hold(change, held)
        revised = self._settle()
        change.save()
        if self._merge_aliases():
            revised += self._settle()
            change.save()
        while comebacks := repeats.split_comebacks(change, revised):
            revised = [*comebacks, *self._settle()]
            change.save()
        follow_ups.link(self._engine, change, self._placer.news)
        for reading in self._readings:
            later = self._placer.facts_of_turn.get(reading.submission.turn, [])[:1]
            earlier = [fact for fact in change.graph.with_ids(reading.submission.follows_up) if fact.latest]
            change.tx.each("link_follow_ups", [[one.uid, other.uid] for one in later for other in earlier])
        for wish, result in self._wishes:
            if forgotten := forgetting.grant(change, wish):
                result["forgotten"] = forgotten
            if forgotten or wish.topic:
                warn(result, "forgotten" if forgotten else "nothing_to_forget")
        return results

    def _load_what_is_named(self) -> None:
        """A few queries for the whole batch, where each submission would otherwise make its own."""
        change = self._change
        proposals = [proposal for reading in self._readings for proposal in reading.proposals]
        claims = [claim for proposal in proposals for claim in proposal.claims]
        change.look_up(name for claim in claims for name in (claim.subject, claim.object) if name is not None)
        texts = [proposal.text for proposal in proposals] + [
            text for reading in self._readings for text in reading.quoted
        ]
        change.graph.load_related((statement_key(change.owner, text) for text in texts), change.edges(claims))
        submissions = [reading.submission for reading in self._readings]
        change.graph.with_ids(name for t in submissions for name in (t.memory_id, *t.supersedes) if name)

    def _record(self, reading: Reading) -> WriteResult:
        change, session = self._change, session_uid(reading.submission.scope)
        is_new_reply = reading.submission.role == "assistant" and reading.submission.turn not in self._stored
        if is_new_reply and reading.submission.is_spoken and change.turns.follows_private(session):
            self._skipped.add(reading.submission.turn)
            reading = Reading(replace(reading.submission, text="", private=True))
        submission, wish = reading.submission, None
        deleted = {submission.turn, memory_tombstone(change.owner, submission.memory_id or "")} & self._tombstones
        namesake = change.graph.latest(submission.memory_id) if submission.memory_id else None
        result = WriteResult(results=[])
        if deleted or (namesake and namesake.owner != change.owner):
            self._skipped.add(submission.turn)
            warn(result, "deleted_earlier" if deleted else "id_taken", _WAY_BACK[submission.imported])
            return result
        if reading.held:
            warn(result, *reading.held)
        results: list[Written] = []
        if namesake:
            results = [importing.revise(change, namesake, reading)]
        elif submission.deleted:
            change.tx.each("create_tombstones", [memory_tombstone(change.owner, submission.memory_id or "")])
        elif stored := self._stored.get(submission.turn):
            if stored.get("text", submission.text) != submission.text:
                self._skipped.add(
                    submission.turn
                )  # Holding it for another try would bring back words that were erased.
            memories = (fact for fact in stored["facts"] if not fact.get("passing"))
            results = [Written(id=fact["id"], memory=fact["text"], event="NOOP") for fact in memories]
            if submission.refine and submission.read_later and "text" in stored:
                change.tx.each("mark_unread", [submission.turn], reader=None)
        else:
            check_superseded(change.graph, submission)
            if reading.topic or submission.forgets_last:
                turns = change.turns.last_exchange(session) if submission.forgets_last else []
                wish = Wish(submission, reading.topic, turns, change.sequence)
            results = self._record_afresh(reading)
            if submission.private and submission.role == "user" and not reading.topic:
                warn(result, "not_kept")
            if submission.supersedes and not (reading.gave_memory or reading.held):
                warn(result, "nothing_superseded")
        result["results"] = results
        self._wishes += [(wish, result)] if wish else []
        return result

    def _record_afresh(self, reading: Reading) -> list[Written]:
        change, submission = self._change, reading.submission
        results = []
        for text in reading.quoted:
            quoted = change.graph.with_keys([statement_key(change.owner, text)])
            results += [_unchanged(fact) for fact in quoted if fact.latest and fact.listed][-1:]
        if submission.is_spoken:
            change.turns.hear(submission)
        from_host = submission.role in HOST_ROLES
        is_logged = bool(reading.proposals or (reading.is_open and not from_host))
        if is_logged:
            results += self._log(reading)
        elif submission.private and submission.keyed:  # A replay must not grant the wish again.
            change.tx.each("create_tombstones", [submission.turn])
        shown = None if from_host else submission.text
        notes: list[tuple[str, str, str | None]] = [
            ("drop", dropped.rule, shown and dropped.text) for dropped in reading.dropped
        ]
        notes += [("drop", "recalled_text", None)] if reading.quoted else []
        notes += [("drop", "asked_not_to", None)] if submission.private else []
        notes += [("redaction", rule, shown) for rule in reading.redactions]
        goes_with = submission.turn if is_logged else submission.held_uid if reading.held else None
        for action, rule, excerpt in notes:
            change.log.add(action, rule, submission.scope, text=excerpt, turn=goes_with)
        return results

    def _log(self, reading: Reading) -> list[Written]:
        """Append the message, and place what was made of it."""
        change, submission, logged_at = self._change, reading.submission, self._change.stamp()
        said_at = logged_at if submission.timestamp is None else submission.timestamp
        previous = change.turns.last_turn(session_uid(submission.scope))
        waits = submission.read_later or self._engine.llm is not None
        marks = {"attempt": self._attempt, "unread": (waits and submission.is_for_a_model) or None}
        turn = change.turns.append(submission, said_at, logged_at, gave_memory=reading.gave_memory, **marks)
        placed = [
            self._placer.place(reading, index, turn, said_at, previous) for index in range(len(reading.proposals))
        ]
        results = [row for row, proposal in zip(placed, reading.proposals, strict=True) if not proposal.passing]
        # The same key may come again in this batch.
        self._stored[turn.uid] = {"facts": [{"id": row["id"], "text": row["memory"]} for row in results]}
        return results

    def _settle(self) -> list[Fact]:
        """Run the timeline, and tell the caller and the log what ended or came into conflict."""
        change, revised = self._change, self._change.settle()
        for fact, before in revised:
            for successor in fact.belief.superseded_by:
                if successor not in before.superseded_by:
                    written, scope = self._placer.added.get(successor) or (None, self._scope_of(fact.id))
                    rule = "supersedes" if successor in fact.named_by else "later_value"
                    change.log.add("supersession", rule, scope, memory_id=fact.id, other_id=successor)
                    if written and written["event"] == "ADD" and self._came_before(fact, successor):
                        written["event"], written["previous_memory"] = "UPDATE", fact.text
            for rival in fact.belief.conflicts:
                if fact.id < rival and rival not in before.conflicts:
                    scope = self._scope_of(rival if rival in self._placer.added else fact.id)
                    change.log.add("conflict", "overlap", scope, memory_id=fact.id, other_id=rival)
        return [fact for fact, _ in revised]

    def _came_before(self, fact: Fact, successor: str) -> bool:
        """Told one by one, a call could not have updated what a later call of its batch says."""
        return fact.statement.sequence < self._change.graph.facts[successor].statement.sequence

    def _scope_of(self, memory_id: str) -> Scope:
        added = self._placer.added.get(memory_id)
        return added[1] if added else self._readings[0].submission.scope

    def _merge_aliases(self) -> bool:
        merged = False
        for reading in self._readings:
            facts = self._placer.facts_of_turn.get(reading.submission.turn, [])
            for alias, name in (pair for proposal in reading.proposals for pair in proposal.same_as):
                stating = next((fact for fact in facts if alias in fact.mentions and name in fact.mentions), None)
                if stating and merging.join(self._change, alias, name, stated_by=stating.id):
                    self._change.log.add("merge", "same_entity", reading.submission.scope, memory_id=stating.id)
                    merged = True
        return merged


def check_superseded(graph: Neighbourhood, submission: Submission) -> None:
    for target in (*submission.supersedes, *submission.follows_up):
        fact = graph.latest(target)
        if fact is None or fact.owner != submission.scope.owner:
            argument = "supersedes" if target in submission.supersedes else "follows_up"
            raise NotFoundError(f"{argument} names {target!r}, and this owner has no memory with that id.")


def _unchanged(fact: Fact) -> Written:
    return Written(id=fact.id, memory=fact.text, event="NOOP")
