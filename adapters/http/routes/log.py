"""The log, and deriving the memories from it again."""

from fastapi import APIRouter

from memgraph_engine import results
from memgraph_engine.adapters.http import bodies
from memgraph_engine.adapters.http.callers import PREFIX, Calling

router = APIRouter(prefix=PREFIX, tags=["log"])


@router.post("/log/list")
def list_log(body: bodies.LogBody, caller: Calling) -> results.LogEntries:
    """Every message and every action of a person's, newest first."""
    return caller.memory.log.list(**caller.scoped(body.arguments()))


@router.post("/log/read")
def read_log(body: bodies.LogReadBody, caller: Calling) -> results.LogRead:
    """Have the server's language model read what was added with `read_later`, or what it failed on."""
    return caller.memory.log.read(**caller.scoped(body.arguments()))


@router.post("/log/erase")
def erase_entry(body: bodies.EntryBody, caller: Calling) -> results.Done:
    """Erase an entry, with the memories that were told nowhere else."""
    return caller.memory.log.erase(**caller.scoped(body.arguments()))


@router.post("/rebuild")
def rebuild(body: bodies.ConsolidateBody, caller: Calling) -> results.Rebuilt:
    """Derive the memories from the log again. If it is cut off, call it again."""
    return caller.memory.rebuild(**caller.scoped(body.arguments()))
