"""Corrections: the old version is retracted, and the new one takes over its interval."""

from dataclasses import replace

from memgraph_engine.rules.claims import Stance
from memgraph_engine.rules.instants import OPEN_END, Instant
from memgraph_engine.rules.statements import Statement
from memgraph_engine.rules.words import terms
from memgraph_engine.store.facts import Fact
from memgraph_engine.store.findings import duplicates_of
from memgraph_engine.writing.change import Change, as_told


def find_corrected(change: Change, new: Fact, previous: list[Fact]) -> Fact | None:
    """What "correction: ..." is about: the last value told for its slot, else a like fact of the turn before."""
    told = new.statement
    edges = [edge for edge in told.edges if not edge.claim.incidental]
    denied = {edge.key for edge in edges if edge.claim.stance is Stance.NEGATED}
    slots = {edge.slot for edge in edges if edge.exclusive}

    def is_contradicted(fact: Fact) -> bool:
        affirmed = [edge for edge in fact.statement.edges if edge.claim.stance not in (Stance.NEGATED, Stance.PAST)]
        return any(edge.slot in slots or edge.key in denied for edge in affirmed if not edge.claim.incidental)

    def is_alike(fact: Fact) -> bool:
        earlier = set(terms(fact.text))
        return 2 * len(earlier.intersection(terms(new.text))) >= len(earlier) > 0

    for candidates in (filter(is_contradicted, change.graph.rivals([told])), filter(is_alike, previous)):
        known = [
            fact
            for fact in candidates
            if fact.believed
            and fact.statement.recorded_at <= told.recorded_at
            and fact.turn != new.turn
            and not fact.statement.says_more
        ]
        if known:
            return max(known, key=lambda fact: (fact.statement.recorded_at, fact.statement.sequence))
    return None


def correct(change: Change, old: Fact, new: Fact) -> None:
    """Call before `new` is created."""
    new.statement = taking_over(old, new.statement)
    new.belief, new.corrects = as_told(new.statement), (old.id,)
    change.restate(old, retracted_at=new.statement.recorded_at)
    retract_duplicates(change, old, new.statement.recorded_at)


def retract_duplicates(change: Change, wrong: Fact, at: Instant) -> None:
    """What consolidation merged into a memory was wrong with it, and must not go on ending other values unseen."""
    for duplicate in change.graph.with_uids([one.uid for one in duplicates_of(change.tx, [wrong])]):
        if duplicate.believed:
            change.restate(duplicate, retracted_at=max(at, duplicate.statement.recorded_at))


def taking_over(old: Fact, new: Statement) -> Statement:
    """`new` in the place of `old` on the timeline, except where it gives dates of its own."""
    stored = old.statement
    changed = {edge.slot for edge in stored.edges if edge.claim.stance is Stance.CHANGED}
    edges = tuple(
        replace(edge, claim=replace(edge.claim, stance=Stance.CHANGED))
        if edge.slot in changed and edge.claim.stance is Stance.HOLDS
        else edge
        for edge in new.edges
    )
    told_to = stored.told_to if new.told_to is None else new.told_to
    slots = {edge.slot for edge in edges if not edge.claim.incidental}
    keeps_its_slots = not new.says_more and slots >= {edge.slot for edge in stored.edges if not edge.claim.incidental}
    if told_to is None and not keeps_its_slots and old.belief.interval.end != OPEN_END:
        told_to = old.belief.interval.end
    return replace(
        new,
        edges=edges,
        said_at=stored.said_at,
        told_from=stored.told_from if new.told_from is None else new.told_from,
        told_to=told_to,
        supersedes=tuple(dict.fromkeys((*stored.supersedes, *new.supersedes))),
    )
