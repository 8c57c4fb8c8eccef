"""Storing a host's past conversations."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TYPE_CHECKING

from memgraph_engine.adapters.hosting.wording import poor_reply
from memgraph_engine.adapters.inbox import Call
from memgraph_engine.errors import ModelError

if TYPE_CHECKING:
    from memgraph_engine import Memory

_CALLS_PER_BATCH = 32
# Several calls' worth, since the last call of each reading is only part full.
_MESSAGES_PER_READING = 200


def store_calls(memory: "Memory", calls: Iterable[Call | None], progress: Callable[[int], None]) -> int:
    """Gives the number of new memories. Each batch is committed, and a call that is stored already adds nothing.

    If `memory` has a language model, it reads the turns that no model has read, stored earlier or now.
    """
    added = done = 0
    left, unread = iter(calls), set[tuple[str, str | None]]()
    marks: Call = {"read_later": True, "refine": True} if memory.llm else {}
    while batch := list(islice(left, _CALLS_PER_BATCH)):
        given = [call | marks for call in batch if call]
        for result in memory.add_many(given):
            added += sum(written["event"] != "NOOP" for written in result["results"])
        scopes = {(call["user_id"], call.get("agent_id")) for call in given if marks and call.get("infer", True)}
        _read(memory, scopes, _MESSAGES_PER_READING)
        unread |= scopes
        done += len(batch)
        progress(done)
    _read(memory, unread, 1)
    return added


def _read(memory: "Memory", scopes: Iterable[tuple[str, str | None]], at_least: int) -> None:
    try:
        for user_id, agent_id in scopes:
            report = memory.log.read(at_least=at_least, user_id=user_id, agent_id=agent_id)
            # While the model reads most of it, what it failed on is tried again with the next.
            if (failure := poor_reply(report)) and (at_least == 1 or not report["messages"]):
                raise ModelError(failure)
    except ModelError as error:
        raise ModelError(f"{error} What is stored stays, and the same command goes on from here.") from error
