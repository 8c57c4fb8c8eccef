"""Repeats: when a submission is one more source of a stored fact, and when a value has come back instead."""

import uuid
from dataclasses import replace
from typing import Any

from memgraph_engine.rules.claims import STATED_FACT, Stance
from memgraph_engine.rules.instants import OPEN_END, UNKNOWN_START, Instant
from memgraph_engine.rules.keys import digest
from memgraph_engine.rules.statements import Interval, Statement
from memgraph_engine.rules.timeline import is_exclusive
from memgraph_engine.store.facts import WORKING, Fact
from memgraph_engine.store.findings import duplicates_of
from memgraph_engine.writing import lifetimes
from memgraph_engine.writing.change import Change, as_told
from memgraph_engine.writing.lifetimes import Lifetime


def is_dated(statement: Statement) -> bool:
    return statement.told_from is not None or statement.told_to is not None


def find_repeated(change: Change, new: Fact) -> Fact | None:
    """The stored fact that `new` only says again."""
    for old in change.graph.with_keys([new.key]):
        is_alike = old.passing if new.passing else old.listed
        if (
            old.believed
            and is_alike
            and old.forgotten_at is None
            and _says_the_same(old, new)
            and Lifetime.of(old).joined(Lifetime.of(new))
            and _covers(change, old, new)
        ):
            return old
    return None


def absorb(change: Change, old: Fact, new: Fact) -> Fact:
    """Fold a repeat into the stored fact. If it brings an instruction, the fact gets a version that carries it."""
    told, stored = new.statement, old.statement
    if _is_plain(old) and told.recorded_at < stored.recorded_at:
        old.created_at = old.updated_at = told.recorded_at
        old.turn, old.sitting, old.position = new.turn, new.sitting, new.position
        change.restate(old, said_at=told.said_at, recorded_at=told.recorded_at)
    if not is_dated(told) and told.said_at > old.last_said_at:
        old.last_said_at = told.said_at
        change.restate(old)
    supersedes = tuple(target for target in told.supersedes if target not in (old.id, *stored.supersedes))
    redeclares = _changes_exclusivity(change, new)
    lifetime = Lifetime.of(old).joined(Lifetime.of(new)) or Lifetime.of(old)
    revives = old.archived_at is not None and old.archived_at <= told.recorded_at
    pinned = old.pinned if new.pinned is None else new.pinned
    standing = old.standing or new.standing if pinned is None else pinned
    is_as_before = (lifetime, pinned, standing) == (Lifetime.of(old), old.pinned, old.standing)
    if is_as_before and not (supersedes or redeclares or revives):
        return old
    edges = told.edges if redeclares else stored.edges
    version = change.create_version(old, told.recorded_at, supersedes=stored.supersedes + supersedes, edges=edges)
    version.expires_at, version.pinned, version.standing = lifetime.expires_at, pinned, standing
    version.kind = new.kind if old.kind == WORKING else old.kind
    version.pasted = old.pasted and new.pasted
    change.restate(version)
    return version


def split_comebacks(change: Change, facts: list[Fact]) -> list[Fact]:
    """A late statement can end a fact between two of its submissions. The later ones then start a fact of their own.

    The change must be saved first. Gives the new facts.
    """
    comebacks = _outliving_duplicates(change, facts)
    for fact in facts:
        if not fact.believed or fact.named_by or not (turns := _told_while_out(change, fact)):
            continue
        first, uid = turns[0], str(uuid.UUID(digest(fact.id, turns[0]["uid"], size=16)))
        at = first["said_at"]
        statement = Statement(uid, uid, change.next_sequence(), at, at, edges=fact.statement.edges, key=fact.key)
        comeback = replace(fact, statement=statement, belief=as_told(statement), version=1, edited=False, corrects=())
        comeback.created_at = comeback.updated_at = at
        comeback.turn, comeback.sitting, comeback.position = first["uid"], first["sitting"], first["position"]
        fact.last_said_at = min(at, fact.belief.interval.end + 1) - 1
        change.restate(fact)
        comebacks.append(change.create(comeback, like=fact))
        change.move_sources(fact, comeback, moved := [turn["uid"] for turn in turns])
        lifetimes.share_out(change, fact, comeback, set(moved))
    return comebacks


def _told_while_out(change: Change, fact: Fact) -> list[Any]:
    """Its undated tellings, from the first that fell in a pause or after its end."""
    if fact.last_said_at <= fact.statement.said_at:
        return []
    for out in (*fact.belief.pauses, Interval(fact.belief.interval.end, OPEN_END)):
        if fact.last_said_at >= out.start:
            turns = change.tx.column("tellings_since", fact=fact.uid, since=_first_time_back(change, fact, out))
            if turns and turns[0]["said_at"] < out.end:
                return turns
    return []


def save_with_comebacks(change: Change) -> None:
    """Save a change that may have ended facts, though it added none."""
    revised = [fact for fact, _ in change.settle()]
    change.save()
    while comebacks := split_comebacks(change, revised):
        revised = [*comebacks, *(fact for fact, _ in change.settle())]
        change.save()


def _outliving_duplicates(change: Change, facts: list[Fact]) -> list[Fact]:
    """The same for a submission that consolidation merged: it is a memory of its own again."""
    revived = []
    for fact in (fact for fact in facts if fact.believed and not fact.named_by):
        for duplicate in change.graph.with_uids([one.uid for one in duplicates_of(change.tx, [fact])]):
            if duplicate.believed and duplicate.belief.interval.end > fact.belief.interval.end:
                revived.append(change.create_version(duplicate))
    return revived


def _first_time_back(change: Change, fact: Fact, out: Interval) -> Instant:
    """From when a submission of an ended or paused fact means that it holds again."""
    end = out.start
    if out.end == OPEN_END:
        rivals = change.graph.with_ids(fact.belief.superseded_by)
    else:
        rivals = [
            one for one in change.graph.rivals([fact.statement]) if one.statement.start == end and one is not fact
        ]
    enders = [ender.statement for ender in rivals if ender.believed]
    # At the very instant, what was said later wins. A change that says so overrules whatever was said before it.
    since = end + 1 if enders and all(ender.said_at >= end for ender in enders) else end
    return max([since, *(ender.said_at + 1 for ender in enders if _reports_a_change(ender))])


def _reports_a_change(statement: Statement) -> bool:
    return any(edge.claim.stance in (Stance.CHANGED, Stance.NEGATED) for edge in statement.edges)


def _is_plain(fact: Fact) -> bool:
    return fact.version == 1 and not fact.corrects and not fact.imported


def _says_the_same(old: Fact, new: Fact) -> bool:
    if (old.speaker, old.role == "assistant") != (new.speaker, new.role == "assistant"):
        return False
    if old.event_at != new.event_at:
        return False
    stored, told = old.statement.edges, new.statement.edges
    if new.role == STATED_FACT:
        return {edge.key for edge in told} <= {edge.key for edge in stored}
    # The same words can be about someone else: "she", or "the database" of another project.
    return not stored or not told or bool({edge.subject for edge in stored} & {edge.subject for edge in told})


def _covers(change: Change, old: Fact, new: Fact) -> bool:
    stored, told = old.statement, new.statement
    same_dates = (stored.told_from, stored.told_to) == (told.told_from, told.told_to)
    if is_dated(told) or (stored.edges and all(edge.claim.stance is Stance.PAST for edge in stored.edges)):
        return same_dates
    if old.expires_at <= told.said_at and not old.protected:
        return False
    if stored.lapses_at is not None and stored.lapses_at <= told.said_at and old.is_state:  # It gave its slot back.
        return False
    # A pin or a rebuild gives a fact a later version of the same words.
    if (stored.recorded_at if old.edited else stored.said_at) <= told.recorded_at:
        return change.graph.beliefs([stored])[stored.uid].holds_at(told.said_at)
    # An earlier submission has arrived late: it is the same fact if nothing came between.
    if not same_dates or not _is_plain(old) or _overrides(stored) != _overrides(told):
        return False
    if new.expires_at <= stored.said_at:
        return False
    beliefs = change.graph.beliefs([replace(told, lapses_at=new.lapses_at()), stored])
    if any(pause.covers(stored.said_at) for pause in beliefs[told.uid].pauses):
        return False
    return beliefs[told.uid].interval.end > stored.said_at and beliefs[stored.uid].interval.start != UNKNOWN_START


def _overrides(statement: Statement) -> set[bool]:
    return {edge.claim.exclusive for edge in statement.edges if edge.claim.exclusive is not None}


def _changes_exclusivity(change: Change, new: Fact) -> bool:
    if new.role != STATED_FACT or (edge := new.statement.edges[0]).claim.exclusive is None:
        return False
    rivals = [fact.statement for fact in change.graph.rivals([new.statement]) if fact.believed]
    slot = [(rival, other) for rival in rivals for other in rival.edges if other.slot == edge.slot]
    return is_exclusive(slot) != edge.claim.exclusive
