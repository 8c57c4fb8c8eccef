"""Storing a host's past conversations."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TYPE_CHECKING

from memgraph_engine.adapters.inbox import Call
from memgraph_engine.errors import ModelError
from memgraph_engine.results import WriteResult

if TYPE_CHECKING:
    from memgraph_engine import Memory

_CALLS_PER_BATCH = 32


def store_calls(memory: "Memory", calls: Iterable[Call | None], progress: Callable[[int], None]) -> int:
    """Gives the number of new memories. Each batch is committed, and a call that is stored already adds nothing."""
    added = done = 0
    left = iter(calls)
    while batch := list(islice(left, _CALLS_PER_BATCH)):
        for result in memory.add_many([call for call in batch if call]):
            added += sum(written["event"] != "NOOP" for written in result["results"])
            if failure := model_failure(result):
                raise ModelError(f"{failure} The backfill has stopped; run it again to go on.")
        done += len(batch)
        progress(done)
    return added


def model_failure(result: WriteResult) -> str | None:
    warned = dict(zip(result.get("warning_codes", ()), result.get("warnings", ()), strict=True))
    return warned.get("llm_failed")
