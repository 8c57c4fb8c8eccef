"""Expiry and the cap on size. Both archive: the memory is hidden from now on, and nothing is deleted."""

from collections.abc import Sequence
from functools import partial

from memgraph_engine.consolidation.steps import Run, Step, batches
from memgraph_engine.consolidation.weighing import standing_records
from memgraph_engine.rules.instants import DAY, OPEN_END, Instant
from memgraph_engine.store.facts import Fact

_PER_TRANSACTION = 500


def expire(step: Step, facts: Sequence[Fact]) -> dict[str, Instant]:
    """Gives, by uid, when to look again at those whose time has not come."""
    lifetime = round(step.run.engine.settings.working_memory_hours * DAY / 24)
    deadlines = {}
    for fact in facts:
        if fact.expires_at != OPEN_END:
            rule, deadline = "expiration_date", fact.expires_at
        else:
            touched_at = max(fact.last_said_at, fact.statement.recorded_at, fact.used_at or 0)
            rule, deadline = "working_memory", touched_at + lifetime
        if deadline > step.now:
            deadlines[fact.uid] = deadline
        elif fact.uid not in step.run.put_away:
            step.archive(fact)
            step.decide("expire", rule, fact)
    return deadlines


def enforce_cap(run: Run, size: int, now: Instant) -> None:
    """Only memories that hold count, and the lightest go first."""
    cap = run.engine.settings.max_memories
    if cap is None or size <= cap or run.read("count_standing", after=0, through=size, **run.parameters(now))[0] <= cap:
        return
    found = run.engine.database.read(lambda tx: standing_records(tx, run.owner, size, now))
    standing = [(uid, record) for uid, record in found if uid not in run.put_away]
    standing.sort(key=lambda one: one[1].weight(now))
    lightest = [uid for uid, record in standing if not record.protected][: max(len(standing) - cap, 0)]
    for uids in batches(lightest, _PER_TRANSACTION):
        run.step(partial(_archive, uids))


def _archive(uids: list[str], step: Step) -> None:
    for fact in filter(step.stands, step.change.graph.with_uids(uids)):
        step.archive(fact)
        step.decide("archive", "max_memories", fact)
