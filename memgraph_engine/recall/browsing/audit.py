"""Reading what the engine decided: the log, the review queue, and why something is not remembered."""

import json

from rapidfuzz import fuzz

from memgraph_engine.engine import Engine
from memgraph_engine.recall.browsing import listing
from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.view import ReadOptions, owners_of
from memgraph_engine.results import Decision, ReviewItem, ReviewItems, Row, Why
from memgraph_engine.rules.claims import Stance
from memgraph_engine.rules.collections import BOTH
from memgraph_engine.rules.filters import select
from memgraph_engine.rules.instants import clock, to_iso
from memgraph_engine.rules.prose import shortened
from memgraph_engine.rules.scope import Scope
from memgraph_engine.rules.words import fold
from memgraph_engine.store.transaction import Transaction

_ALIKE = 80
_SHOWN = 5
_COMPARED_CHARS = 300
_REASONS = {
    "drop": "It was not kept as a memory (rule: {rule}). infer=False, or `mge add --raw`, stores it as it is.",
    "quarantine": "It is quarantined, because it may hide an instruction to the agent (rule: {rule}).",
    "redaction": "A secret in it was redacted (rule: {rule}).",
}


def decisions(tx: Transaction, scope: Scope) -> list[Decision]:
    """Newest first."""
    owners, ids = owners_of(tx, [scope], thorough=True, collections=BOTH), scope.as_properties()
    stored = [row for owner in owners for row in tx.column("decisions_of_owner", owner=owner, **ids)]
    return [
        Decision(
            action=row["action"],
            rule=row["rule"],
            text=row["text"] or row["memory"],
            memory_id=row["memory_id"],
            other_id=row["other_id"],
            at=to_iso(row["at"]),
            count=row["count"],
        )
        for row in sorted(stored, key=lambda row: (-row["at"], -row["sequence"]))
    ]


def review_items(tx: Transaction, scope: Scope, options: ReadOptions) -> ReviewItems:
    owners = owners_of(tx, [scope], thorough=True, collections=BOTH)
    items = [
        ReviewItem(
            id=held["uid"],
            reason=held["reason"],
            rule=held["rule"],
            text=json.loads(held["telling"])["text"],
            at=to_iso(held["at"]),
        )
        for owner in owners
        for held in tx.column("held_of_owner", owner=owner, **scope.as_properties())
    ]
    items += [
        ReviewItem(id=memory_id, reason="forget", rule="asked_to_forget", text=text, at=to_iso(at))
        for owner in owners
        for memory_id, text, at in tx.run("forgotten_facts", owner=owner, **scope.as_properties())
    ]
    items += [
        ReviewItem(
            id=turn["uid"], reason="llm_failed", rule=turn["failure"], text=turn["text"], at=to_iso(turn["logged_at"])
        )
        for owner in owners
        for turn in tx.run("unread_turns", owner=owner, **scope.as_properties())
        if turn["text"]
    ]
    for fact, _ in listing.conflicts(tx, options):
        if any(edge.claim.stance is Stance.DOUBTFUL for edge in fact.statement.edges):
            at = to_iso(fact.statement.recorded_at)
            items.append(ReviewItem(id=fact.id, reason="doubtful", rule="doubtful_change", text=fact.text, at=at))
    return ReviewItems(results=items)


def why(engine: Engine, text: str, scope: Scope) -> Why:
    options = ReadOptions(select(**scope.as_dict()), show_expired=True)  # type: ignore[arg-type]

    def work(tx: Transaction) -> Why:
        logged = [entry for entry in decisions(tx, scope) if _likeness(text, entry["text"]) >= _ALIKE][:_SHOWN]
        held = [i for i in review_items(tx, scope, options)["results"] if _likeness(text, i["text"]) >= _ALIKE]
        likeness = ((_likeness(text, seen.fact.text), seen) for seen in listing.in_order(tx, options, history=True))
        alike = sorted((pair for pair in likeness if pair[0] >= _ALIKE), key=lambda pair: -pair[0])
        rows = [to_row(seen, options) for _, seen in alike[:_SHOWN]]
        reasons = [lapse(row) or f"It is remembered, as {shortened(row['memory'], 80)!r}." for row in rows[:1]]
        reasons += [_REASONS[entry["action"]].format(**entry) for entry in logged if entry["action"] in _REASONS]
        reasons += [f"It waits in `mge review` ({item['reason']})." for item in held[:1]]
        nothing = "Nothing like it is on record in this scope: it was never told, or it was deleted."
        return Why(answer=" ".join(dict.fromkeys(reasons)) or nothing, results=rows, decisions=logged)

    return engine.database.read(work)


def lapse(row: Row) -> str | None:
    """Why it does not hold now."""
    now = to_iso(clock()) or ""
    if row["retracted_at"]:
        return f"It was corrected on {row['retracted_at'][:10]}. Its history shows the correction."
    if row["valid_to"] and row["valid_to"] <= now:
        cause = ", superseded by a later memory" if row["superseded_by"] else ""
        return f"It is remembered, but it ended on {row['valid_to'][:10]}{cause}. A question about the past finds it."
    if row["valid_from"] and row["valid_from"] > now:
        return f"It is remembered, but holds only from {row['valid_from'][:10]}."
    for start, end in row.get("paused", ()):
        if end and (start or "") <= now < end:
            return f"It is remembered, but a temporary value takes its place until {end[:10]}."
    if row["expiration_date"] and row["expiration_date"] < now[: len(row["expiration_date"])]:
        return f"It expired after {row['expiration_date']}."
    if archived_at := row.get("archived_at"):
        return f"Consolidation merged or archived it on {archived_at[:10]}. `mge protect {row['id']}` brings it back."
    return None


def _likeness(text: str, other: str | None) -> float:
    one, two = fold(text[:_COMPARED_CHARS]), fold(other or "")
    # A part of a long text counts, but a stray short word inside one does not.
    partial = fuzz.partial_ratio(one, two) - 1 if min(len(one), len(two)) >= 12 else 0
    return max(fuzz.ratio(one, two), partial)
