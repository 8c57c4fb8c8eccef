"""One run over one owner, from taking the lease to noting how far it came."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from memgraph_engine import communities
from memgraph_engine.consolidation import archiving, entities, links, progress, summaries
from memgraph_engine.consolidation.examining import Examiner
from memgraph_engine.consolidation.lease import LEASE_SECONDS, Lease, Stopped, holder_in_words
from memgraph_engine.consolidation.steps import Run, batches, spans
from memgraph_engine.engine import Engine
from memgraph_engine.errors import MemoryEngineError, StoreUnavailableError
from memgraph_engine.results import Adjustment, Consolidated
from memgraph_engine.rules.instants import clock
from memgraph_engine.writing.erasure import prune_log

_FACTS_PER_TRANSACTION = 2_000
_LONGEST_WAIT_SECONDS = 2 * LEASE_SECONDS
_COMMUNITY_SECONDS = 600


def consolidate(engine: Engine, owner: str, *, dry_run: bool) -> Consolidated:
    """Asked for by name, so it waits for another run to end, and a pause does not hold it back."""
    lease, deadline = Lease(engine.database, owner), time.monotonic() + _LONGEST_WAIT_SECONDS
    while not lease.take():
        if lease.holder is None:
            return Consolidated(results=[], examined=0, dry_run=dry_run)
        if time.monotonic() > deadline:
            raise StoreUnavailableError(f"{owner} is being consolidated by {holder_in_words(lease.holder)}. Try again.")
        time.sleep(0.25)
    return _under_lease(Run(engine, owner, lease, dry_run, must_stop=lambda paused: False))


def consolidate_if_free(engine: Engine, owner: str, is_closing: Callable[[], bool]) -> None:
    lease = Lease(engine.database, owner)
    if lease.take():
        with suppress(Stopped):
            _under_lease(Run(engine, owner, lease, False, must_stop=lambda paused: paused or is_closing()))


def _under_lease(run: Run) -> Consolidated:
    try:
        states = run.engine.database.read(lambda tx: progress.states(tx, [run.owner]))[1]
        examined = sum(_work(run, state) for state in states)
    finally:
        with suppress(MemoryEngineError):  # It runs out by itself, and an earlier error says more.
            run.lease.release()
    return Consolidated(results=run.adjustments, examined=examined, dry_run=run.dry_run)


def _work(run: Run, state: Mapping[str, Any]) -> int:
    size = state["sequence"]

    def now() -> int:
        return max(clock(), int(run.read("owner_clock", owner=run.owner)[0]))

    new = {"after": state["finished"], "through": size}
    for span in spans(state["finished"], size, 10 * _FACTS_PER_TRANSACTION):
        (names,) = run.read("names_to_compare", owner=run.owner, also=[], **span)
        entities.merge_spellings(run, names, both_ways=state["finished"] > 0)
    examiner = Examiner(resumes=state["examined"] > 0)
    for span in spans(state["examined"], size, _FACTS_PER_TRANSACTION):
        run.step(partial(examiner.examine_new, span))
    due = run.read("uids_of_due_facts", owner=run.owner, now=now())
    for uids in batches([uid for uid in due if uid not in examiner.examined], _FACTS_PER_TRANSACTION):
        run.step(partial(examiner.examine_again, uids))
    if not run.dry_run:
        prune_log(run.engine, run.owner)
    archiving.enforce_cap(run, size, now())
    links.review_links(run, now())
    links.link_isolated(run, new, now())
    summaries.renew(run, new, [*due, *run.put_away], now())
    _refresh_communities(run)
    done = {
        "consolidated_through": size,
        "consolidated_at": clock(),
        "last_changes": len(run.adjustments),
    }
    run.step(lambda step: step.tx.run("set_upkeep_state", owner=run.owner, state=done))
    return len(examiner.examined)


def _refresh_communities(run: Run) -> None:
    """It has transactions of its own, and may wait for a language model, so the lease is lengthened first."""
    run.engine.database.write(lambda tx: run.lease.renew(tx, _COMMUNITY_SECONDS))
    for entry in communities.refresh(run.engine, run.owner, dry_run=run.dry_run):
        moves = [f"{entry[name]} {name}" for name in ("joined", "left") if entry.get(name)]
        moves += [entry["error"]] if "error" in entry else []
        text, rule = ", ".join([entry["community"], *moves]), entry["action"].removeprefix("community_")
        run.adjustments.append(Adjustment(action="community", rule=rule, text=text, memory_ids=[]))
