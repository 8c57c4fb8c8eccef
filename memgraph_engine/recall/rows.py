"""A fact as the public API shows it."""

from collections.abc import Sequence
from hashlib import md5
from typing import Any

from memgraph_engine.recall.view import ReadOptions, Seen
from memgraph_engine.results import ClaimRow, Hop, Row, SourceRow
from memgraph_engine.rules.claims import Claim
from memgraph_engine.rules.collections import collection_of
from memgraph_engine.rules.instants import DAY, OPEN_END, Instant, to_iso
from memgraph_engine.store.facts import Fact, Source


def to_row(seen: Seen, options: ReadOptions, score: float | None = None, path: Sequence[Hop] = ()) -> Row:
    fact, first = seen.fact, seen.sources[0]
    statement, belief = fact.statement, fact.belief
    believed = statement.is_believed(options.known_at)
    row = Row(
        id=fact.id,
        memory=fact.text,
        hash=md5(fact.text.encode(), usedforsecurity=False).hexdigest(),
        score=score,
        user_id=first.scope.user_id,
        agent_id=first.scope.agent_id,
        run_id=first.scope.run_id,
        metadata=_metadata(fact, first),
        collection=collection_of(fact.owner),
        kind=fact.kind,
        role=first.role,
        actor_id=first.speaker,
        confidence=fact.confidence,
        quality=fact.quality,
        created_at=to_iso(fact.created_at),
        updated_at=to_iso(fact.updated_at),
        valid_from=to_iso(belief.interval.start),
        valid_to=to_iso(belief.interval.end),
        recorded_at=to_iso(statement.recorded_at),
        retracted_at=None if believed else to_iso(statement.retracted_at),
        event_at=to_iso(fact.event_at),
        expiration_date=None if fact.protected else _expiration(fact.expires_at),
        claims=[_claim_row(edge.claim) for edge in statement.edges],
        sources=[_source_row(fact, source) for source in seen.sources],
        superseded_by=list(belief.superseded_by if believed else fact.named_by),
        conflicts=list(belief.conflicts) if believed else [],
        path=list(path),
        standing=fact.standing,
        label=fact.label,
    )
    if fact.passing:
        row["remark"] = True
    if fact.forgotten_at is not None:
        row["forgotten_at"] = to_iso(fact.forgotten_at)
    if belief.pauses:
        row["paused"] = [[to_iso(instant) for instant in pause] for pause in belief.pauses]
    if fact.protected:
        row["protected"] = True
    if fact.archived_at is not None and options.reaches(fact.archived_at):
        row["archived_at"] = to_iso(fact.archived_at)
    return row


def _metadata(fact: Fact, source: Source) -> dict[str, Any] | None:
    return {**(source.metadata or {}), **fact.metadata_edits} if fact.metadata_edits else source.metadata


def _expiration(expires_at: Instant) -> str | None:
    """The last day on which it is shown, or the instant if that is not a midnight."""
    if expires_at == OPEN_END or expires_at % DAY:
        return to_iso(expires_at)
    last_day = to_iso(expires_at - DAY)
    return last_day and last_day[:10]


def _claim_row(claim: Claim) -> ClaimRow:
    return ClaimRow(
        subject=claim.subject,
        predicate=claim.predicate,
        object=claim.object,
        stance=claim.stance.value,
        subject_type=claim.subject_type,
        object_type=claim.object_type,
    )


def _source_row(fact: Fact, source: Source) -> SourceRow:
    return SourceRow(
        id=source.turn,
        text=source.text,
        role=source.role,
        actor_id=source.speaker,
        user_id=source.scope.user_id,
        agent_id=source.scope.agent_id,
        run_id=source.scope.run_id,
        metadata=_metadata(fact, source),
        created_at=to_iso(source.said_at),
    )
