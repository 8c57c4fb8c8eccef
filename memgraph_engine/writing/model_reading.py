"""A language model reads the log, a stretch at a time, and its reading takes the place of the local one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from memgraph_engine.engine import Engine
from memgraph_engine.errors import ModelError
from memgraph_engine.models.llm import complete_checked
from memgraph_engine.models.protocols import LLM
from memgraph_engine.observing import LLM_FAILURES
from memgraph_engine.reading.model.exchange import UnusableReplyError, tokens_in
from memgraph_engine.reading.model.gate import Verdict, judge
from memgraph_engine.reading.model.prompt import SCHEMA, VERSION, Prompter
from memgraph_engine.reading.model.replacing import annotated, check_not_blind, replacing
from memgraph_engine.reading.voices import read_sentences
from memgraph_engine.results import Written
from memgraph_engine.store.facts import Fact
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.warning_codes import warn
from memgraph_engine.writing import intake, rereading
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.intake import Reading
from memgraph_engine.writing.repeats import save_with_comebacks
from memgraph_engine.writing.rereading import Difference
from memgraph_engine.writing.stretches import Stretch, is_only_courtesy, known_before, stretches, turns_before

MOST_FAILURES = 3
"""After so many poor replies a message costs no more tokens, until `review.accept` or `rebuild` asks again."""


@dataclass(slots=True)
class Outcome:
    messages: int = 0
    calls: int = 0
    tokens: int = 0
    """Sent and received, as estimated."""
    differences: list[Difference] = field(default_factory=list)
    written: dict[str, list[Written]] = field(default_factory=dict)
    """By turn, the memories that it now has."""
    read: set[str] = field(default_factory=set)
    failure: ModelError | None = None

    def report_failure(self, result: Any) -> None:
        """A poor reply is a warning, since the rest was read. No reply at all is an error."""
        if isinstance(self.failure, UnusableReplyError):
            warn(result, "llm_failed", str(self.failure))
        elif self.failure:
            raise ModelError(f"{self.failure} The local reading stands. Call again, and it reads what is left.")


def reader_name(engine: Engine, llm: LLM) -> str:
    """A turn notes who has read it, so that `rebuild` spends nothing on it until the model or the prompt changes."""
    return f"{VERSION} {engine.settings.llm_model if llm is engine.llm and engine.settings.llm_model else 'host'}"


def read(
    engine: Engine,
    llm: LLM,
    owner: str,
    uids: Sequence[str],
    *,
    dry_run: bool = False,
    after_each: Callable[[Outcome], None] = lambda _: None,
) -> Outcome:
    """A stretch that fails stays unread. After a poor reply the next is tried; after no reply, none."""
    prompter, outcome, unread = Prompter(engine.ontology, engine.settings.context_tokens), Outcome(), set(uids)
    for stretch in stretches(engine, uids, prompter):
        try:
            _read_stretch(engine, llm, owner, stretch, prompter, unread, outcome, dry_run)
            outcome.read.update(stretch.uids)
        except ModelError as error:
            outcome.failure, is_up = error, isinstance(error, UnusableReplyError)
            LLM_FAILURES.add(is_up)
            failed = [one.turn["uid"] for one in stretch.logged]
            engine.database.write(partial(_note_failure, failed, str(error), is_up))
            if not is_up:
                break
        unread.difference_update(stretch.uids)
        after_each(outcome)
    return outcome


def _note_failure(uids: list[str], cause: str, counts: bool, tx: Transaction) -> None:
    tx.each("note_failed_reading", uids, cause=cause, count=int(counts), most=MOST_FAILURES)


def _read_stretch(
    engine: Engine,
    llm: LLM,
    owner: str,
    stretch: Stretch,
    prompter: Prompter,
    unread: set[str],
    outcome: Outcome,
    dry_run: bool,
) -> None:
    messages, name = stretch.messages, reader_name(engine, llm)
    earlier = turns_before(engine, stretch) if messages else []
    if is_only_courtesy(engine, messages, earlier):
        if not dry_run:
            engine.database.write(lambda tx: tx.each("mark_read", stretch.uids, reader=None))
        return
    prompt, known = prompter.prompt(messages, earlier, known_before(engine, owner, messages, unread))
    outcome.calls += 1
    outcome.tokens += sum(tokens_in(turn["content"]) for turn in prompt)
    if not dry_run:
        reply = complete_checked(llm, prompt, SCHEMA)
        outcome.tokens += tokens_in(reply)
        verdict = judge(reply, messages, known, engine.ontology)
        planned = list(_differences(engine, stretch, verdict, prompter))
        dimension = intake.embed(engine, [difference.reading for difference in planned])
        save = partial(_save, engine, owner, stretch, planned, dimension, verdict, known, name)
        outcome.written |= engine.database.write(save)
        outcome.differences += planned
    outcome.messages += len(messages)


def _differences(engine: Engine, stretch: Stretch, verdict: Verdict, prompter: Prompter) -> Iterator[Difference]:
    """For each message of the user's. What the assistant said keeps its local reading."""
    spoken = [(n, one) for n, one in enumerate(stretch.logged) if one.turn["role"] == "user" or one.turn.get("speaker")]
    sentences = {place: read_sentences(one.turn["text"], engine.rater) for place, one in spoken}
    given = {place: [one.proposal for one in verdict.accepted if one.place == place] for place, _ in spoken}
    check_not_blind([([one.as_proposal() for one in logged.stored], given[place]) for place, logged in spoken])
    for place, logged in spoken:
        submission, local = logged.submission, [one.as_proposal() for one in logged.stored]
        if not intake.is_owners(submission):
            given[place] = [replace(one, standing=False) for one in given[place]]
        is_faulty = any(at == place for at, _ in verdict.refused)
        may_reword = logged.may_be_reworded and not submission.imported and not is_faulty
        if may_reword:
            unseen = prompter.unseen(intake.message_of(submission, 0))
            proposals = replacing(submission.text, sentences[place], given[place], local, unseen)
        else:
            fixed = [one.fact.edited or one.fact.passing for one in logged.stored]
            proposals = [
                one if is_fixed else annotated(one, sentences[place], given[place])
                for one, is_fixed in zip(local, fixed, strict=True)
            ]
        yield Difference(logged, Reading(submission, proposals=proposals), may_reword)


def _save(
    engine: Engine,
    owner: str,
    stretch: Stretch,
    planned: Sequence[Difference],
    dimension: int | None,
    verdict: Verdict,
    known: Mapping[str, str],
    reader: str,
    tx: Transaction,
) -> dict[str, list[Written]]:
    change = Change(tx, owner, engine.ontology)
    applied = rereading.apply_all(engine, change, planned, dimension).differences
    placed = {one.logged.turn["uid"]: one for one in applied}
    ids, links = dict(known), []
    for name, place, proposal, ends, follows_up in verdict.accepted:
        difference = placed.get(stretch.logged[place].turn["uid"])
        fact = difference and change.graph.latest(difference.id_at(proposal.span) or "")
        if not difference or not fact or not fact.believed or fact.edited:
            continue
        ids[name] = fact.id
        ended, followed = ([*_earlier(change, fact, (ids.get(one) for one in names))] for names in (ends, follows_up))
        # What a person has pinned or protected, only a person ends.
        followed += [one for one in ended if one.pinned or one.protected]
        if fresh := [one.id for one in ended if one not in followed and one.id not in fact.statement.supersedes]:
            fact = change.create_version(fact, supersedes=(*fact.statement.supersedes, *fresh))
            for memory_id in fresh:
                scope = difference.reading.submission.scope
                change.log.add("supersession", "by_model", scope, memory_id=memory_id, other_id=fact.id)
        links += [(fact.id, one.id) for one in followed]
    for faulty, rule in verdict.refused:
        logged = stretch.logged[faulty or 0]
        change.log.add("drop", rule, logged.submission.scope, turn=logged.turn["uid"])
    save_with_comebacks(change)
    tx.each("unlink_follow_ups", [memory_id for one in applied for memory_id in one.ids.values()])
    pairs = [[change.graph.latest(memory_id) for memory_id in pair] for pair in dict.fromkeys(links)]
    tx.each("link_follow_ups", [[later.uid, earlier.uid] for later, earlier in pairs if later and earlier])
    changed = {one.logged.turn["uid"] for one in planned} - placed.keys()
    tx.each("mark_read", [uid for uid in stretch.uids if uid not in changed], reader=reader)
    return {uid: _written(change, difference) for uid, difference in placed.items()}


def _earlier(change: Change, new: Fact, ids: Iterator[str | None]) -> Iterator[Fact]:
    for fact in (change.graph.latest(memory_id) for memory_id in ids if memory_id):
        if fact and fact.id != new.id and fact.owner == new.owner and fact.statement.said_at <= new.last_said_at:
            yield fact


def _written(change: Change, difference: Difference) -> list[Written]:
    rows = []
    for fact in (change.graph.latest(memory_id) for _, memory_id in sorted(difference.ids.items())):
        if fact and fact.listed:
            is_new = fact.turn == difference.logged.turn["uid"]
            rows.append(Written(id=fact.id, memory=fact.text, event="ADD" if is_new else "NOOP"))
            ended = (one for one in change.graph.facts.values() if one.latest and fact.id in one.belief.superseded_by)
            if is_new and (previous := next(ended, None)):
                rows[-1]["event"], rows[-1]["previous_memory"] = "UPDATE", previous.text
    return rows
