"""Where each owner's consolidation stands, and pausing it."""

from collections.abc import Mapping, Sequence
from typing import Any

from memgraph_engine.consolidation.lease import holder_in_words, is_abandoned
from memgraph_engine.recall.view import owners_of
from memgraph_engine.results import UpkeepStatus, UpkeepStatuses
from memgraph_engine.rules.collections import MEMORY, collection_of
from memgraph_engine.rules.instants import clock, to_iso
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.transaction import Transaction


def owners_in(tx: Transaction, scope: Scope | None) -> list[str]:
    """With no scope, every owner. Knowledge is replaced by its source, and never consolidated."""
    owners = tx.column("all_owners") if scope is None else owners_of(tx, [scope])
    return [owner for owner in owners if collection_of(owner) == MEMORY]


def states(tx: Transaction, owners: Sequence[str]) -> tuple[bool, list[dict[str, Any]]]:
    """Whether the whole store is paused, and a state for each owner that has anything stored."""
    paused, found = tx.one("upkeep_states", owners=list(owners), now=clock())
    return paused, found


def new_memories(state: Mapping[str, Any]) -> int:
    return int(max(state["sequence"] - state["finished"], 0))


def is_pending(state: Mapping[str, Any]) -> bool:
    return bool(new_memories(state) or state["has_due"])


def status(tx: Transaction, scope: Scope | None) -> UpkeepStatuses:
    paused, found = states(tx, owners_in(tx, scope))
    results = [
        UpkeepStatus(
            owner=state["owner"],
            paused=paused or state["paused"],
            running=holder_in_words(lease) if (lease := state["lease"]) and not is_abandoned(lease) else None,
            new_memories=new_memories(state),
            pending=is_pending(state),
            last_run_at=to_iso(state["consolidated_at"]),
            last_changes=state["last_changes"],
        )
        for state in found
    ]
    return UpkeepStatuses(paused=paused, results=results)


def set_paused(tx: Transaction, scope: Scope | None, paused: bool) -> None:
    """Resuming the whole store also resumes each owner."""
    if scope is None:
        tx.run("pause_store", paused=paused or None)
    for owner in owners_in(tx, scope) if scope or not paused else ():
        if paused:  # The pause needs a node, even before the first memory.
            tx.run("lock_owner", owner=owner, sessions=[])
        tx.run("set_upkeep_state", owner=owner, state={"upkeep_paused": paused or None})
