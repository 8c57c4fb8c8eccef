"""Conflicts, the review queue, consolidation and the health of the store."""

from fastapi import APIRouter

from memgraph_engine import results
from memgraph_engine.adapters.http import bodies
from memgraph_engine.adapters.http.callers import PREFIX, Calling, MainCalling

router = APIRouter(prefix=PREFIX, tags=["tending"])


@router.post("/conflicts")
def conflicts(body: bodies.ScopeBody, caller: Calling) -> results.Rows:
    """The memories on both sides of each open conflict."""
    return caller.memory.conflicts(**caller.scoped(body.arguments()))


@router.post("/decisions")
def decisions(body: bodies.TopBody, caller: Calling) -> results.Decisions:
    """What was dropped, merged, superseded, redacted or quarantined, and by which rule."""
    return caller.memory.decisions(**caller.scoped(body.arguments()))


@router.post("/review/list")
def list_review(body: bodies.ScopeBody, caller: Calling) -> results.ReviewItems:
    """What waits for a person's word."""
    return caller.memory.review.list(**caller.scoped(body.arguments()))


@router.post("/review/accept")
def accept(body: bodies.ItemBody, caller: Calling) -> results.WriteResult:
    """Store quarantined text, try a failed message again, let a doubtful change win, or erase what is forgotten."""
    return caller.memory.review.accept(caller.own_review_item(body.id))


@router.post("/review/reject")
def reject(body: bodies.ItemBody, caller: Calling) -> results.Done:
    """Erase held text, retract a doubtful change, or keep what was to be forgotten."""
    return caller.memory.review.reject(caller.own_review_item(body.id))


@router.post("/review/settle")
def settle(body: bodies.SettleBody, caller: Calling) -> results.Done:
    """Let this memory win its conflicts."""
    return caller.memory.review.settle(caller.own(body.memory_id), keep_both=body.keep_both)


@router.post("/review/reopen")
def reopen(body: bodies.IdBody, caller: Calling) -> results.Done:
    """Let a memory that was wrongly ended hold again."""
    return caller.memory.review.reopen(caller.own(body.memory_id))


@router.post("/review/split")
def split(body: bodies.SplitBody, caller: Calling) -> results.Done:
    """In these memories, a name means a namesake."""
    return caller.memory.review.split(**caller.scoped(body.arguments()))


@router.post("/review/why")
def why(body: bodies.WhyBody, caller: Calling) -> results.Why:
    """Why something is not remembered."""
    return caller.memory.review.why(**caller.scoped(body.arguments()))


@router.post("/consolidate")
def consolidate(body: bodies.ConsolidateBody, caller: Calling) -> results.Consolidated:
    """Tidy the memory of each owner in scope, and report each change."""
    return caller.memory.consolidate(**caller.scoped(body.arguments()))


@router.post("/upkeep/weights")
def weights(body: bodies.TopBody, caller: Calling) -> results.Weighed:
    """What is strong, and what is fading."""
    return caller.memory.upkeep.weights(**caller.scoped(body.arguments()))


@router.post("/upkeep/protect")
def protect(body: bodies.ProtectBody, caller: Calling) -> results.Done:
    """Keep a memory from fading, expiring or being archived."""
    return caller.memory.upkeep.protect(caller.own(body.memory_id), undo=body.undo)


@router.post("/upkeep/summary")
def summary(body: bodies.SummaryBody, caller: Calling) -> results.Summary:
    """What consolidation says of the owner, or of a busy entity."""
    return caller.memory.upkeep.summary(**caller.scoped(body.arguments()))


@router.post("/upkeep/pause")
def pause(body: bodies.ScopeBody, caller: Calling) -> results.Done:
    """Hold back background consolidation."""
    return caller.memory.upkeep.pause(**caller.scoped(body.arguments()))


@router.post("/upkeep/resume")
def resume(body: bodies.ScopeBody, caller: Calling) -> results.Done:
    """Let background consolidation go on."""
    return caller.memory.upkeep.resume(**caller.scoped(body.arguments()))


@router.post("/upkeep/status")
def upkeep_status(body: bodies.ScopeBody, caller: Calling) -> results.UpkeepStatuses:
    """Where background consolidation stands."""
    return caller.memory.upkeep.status(**caller.scoped(body.arguments()))


@router.post("/server/status")
def server_status(caller: MainCalling) -> results.ServerStatus:
    """The state of the local Neo4j."""
    return caller.memory.server.status()


@router.post("/server/checks")
def checks(caller: MainCalling) -> results.Checks:
    """The checks of `mge doctor`."""
    return caller.memory.server.checks()
