"""What an imported row can say beyond its text: that it was edited, or replaced, in the store that it comes from."""

from collections.abc import Sequence
from dataclasses import replace

from memgraph_engine.results import Standing, Written
from memgraph_engine.rules.instants import clock, to_iso
from memgraph_engine.rules.keys import memory_tombstone, statement_key
from memgraph_engine.store.facts import Fact
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.writing import corrections
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.intake import Reading
from memgraph_engine.writing.placing import take_rating
from memgraph_engine.writing.submissions import Submission


def revise(change: Change, old: Fact, reading: Reading) -> Written:
    """A row whose id is stored is an edit if it was updated later than the memory, here or there."""
    submission = reading.submission
    is_later = submission.updated_at is not None and submission.updated_at > old.updated_at
    proposal = reading.proposals[0] if reading.proposals and old.believed and old.listed and submission.listed else None
    if proposal is None or not is_later:
        return Written(id=old.id, memory=old.text, event="NOOP")
    told = replace(old.statement, edges=change.edges(proposal.claims), says_more=proposal.says_more)
    told = corrections.taking_over(old, replace(told, told_from=proposal.valid_from, told_to=proposal.valid_to))
    kept = {name: getattr(told, name) for name in ("edges", "says_more", "told_from", "told_to")}
    kept["key"] = statement_key(change.owner, proposal.text)
    new = change.create_version(old, submission.updated_at, reading.vectors[0], **kept)
    new.text, new.mentions, new.event_at = proposal.text, proposal.mentions, proposal.event_at
    take_rating(new, proposal)
    new.edited, new.updated_at = True, new.statement.recorded_at
    new.metadata_edits, new.expires_at = submission.metadata or old.metadata_edits, submission.expires_at
    return Written(id=old.id, memory=new.text, event="UPDATE", previous_memory=old.text)


def link_replacements(change: Change, readings: Sequence[Reading]) -> None:
    """A replaced row ends where its successor starts. Until that one is here, it ends at its own last update."""
    for submission in (reading.submission for reading in readings):
        old = change.graph.latest(submission.memory_id) if submission.memory_id and submission.replaced_by else None
        if old is None or old.owner != change.owner or submission.replaced_by in (old.id, *old.named_by):
            continue
        successors = change.graph.with_ids([str(submission.replaced_by)])
        stand_in = max(old.updated_at, old.statement.start + 1)
        if not successors or successors[0].owner != change.owner:
            if old.statement.told_to is None:
                change.restate(old, told_to=stand_in)
            continue
        for version in successors:
            change.restate(version, supersedes=(*version.statement.supersedes, old.id))
        for version in change.graph.with_ids([old.id]):
            version.named_by += (successors[0].id,)
            told_to = version.statement.told_to
            change.restate(version, told_to=None if told_to == stand_in else told_to)


def undelete(tx: Transaction, rows: Sequence[Submission]) -> None:
    wanted = [row for row in rows if not row.deleted]
    memories = [memory_tombstone(row.scope.owner, row.memory_id or "") for row in wanted]
    tx.each("delete_tombstones", [*memories, *(row.turn for row in wanted)])


def standings(tx: Transaction, wanted: Sequence[tuple[str, str]]) -> list[Standing]:
    """For each owner and id. Nothing is told of another owner's memory but that its id is taken."""
    graph, now = Neighbourhood(tx), clock()
    graph.with_ids(memory_id for _, memory_id in wanted)
    return [_standing(graph.latest(memory_id), owner, now) for owner, memory_id in wanted]


def _standing(fact: Fact | None, owner: str, now: int) -> Standing:
    if fact is None or fact.owner != owner:
        return Standing(state="absent" if fact is None else "taken", in_conflict=False, updated_at=None)
    is_over = not fact.believed or fact.belief.interval.end <= now
    return Standing(
        state="superseded" if is_over else "expired" if fact.hidden_from() <= now else "current",
        in_conflict=not is_over and bool(fact.belief.conflicts),
        updated_at=to_iso(fact.updated_at),
    )
