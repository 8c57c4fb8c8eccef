"""Accepting or rejecting what is in the review queue."""

from dataclasses import replace
from typing import Any

from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.results import WriteResult, Written
from memgraph_engine.warning_codes import warn
from memgraph_engine.writing import edits, erasure, model_reading, writer
from memgraph_engine.writing.submissions import Submission


def accept(engine: Engine, item_id: str) -> WriteResult:
    held, owner = _held(engine, item_id), _owner_of_unread(engine, item_id)
    if (owner or (held and held["reason"] == "llm_failed")) and engine.llm is None:
        raise InvalidInputError("This message waits for a language model: set MGE_LLM_BASE_URL, or reject it.")
    if owner and engine.llm:
        outcome = model_reading.read(engine, engine.llm, owner, [item_id])
        result = WriteResult(results=outcome.written.get(item_id, []))
        if outcome.failure:
            warn(result, "llm_failed", str(outcome.failure))
        return result
    if held is None and edits.find(engine, item_id)[0].forgotten_at is not None:
        erasure.delete(engine, item_id)
        return WriteResult(results=[])
    if held is None:
        edits.settle(engine, item_id)
        fact, _ = edits.find(engine, item_id)
        return WriteResult(results=[Written(id=fact.id, memory=fact.text, event="UPDATE")])
    refine = held["reason"] == "llm_failed"
    submission = replace(Submission.from_json(held["telling"]), accepted=True, refine=refine, held_as=item_id)
    if held["reason"] == "quarantined":  # The gate would drop an instruction, and a person has said to keep it.
        submission = replace(submission, infer=False)
    return writer.write(engine, [[submission]])[0]


def reject(engine: Engine, item_id: str) -> None:
    if _owner_of_unread(engine, item_id):
        engine.database.write(lambda tx: tx.each("mark_read", [item_id], reader=None))
        return
    held = _held(engine, item_id)
    if held is None:
        doubtful, _ = edits.find(engine, item_id)
        if doubtful.forgotten_at is not None:
            edits.keep(engine, item_id)
            return
        if not doubtful.belief.conflicts:
            raise InvalidInputError("That memory is not waiting for review. It may have been decided already.")
        edits.settle(engine, doubtful.belief.conflicts[0], against=item_id)
        return
    engine.database.write(lambda tx: tx.each("release_messages", [item_id], owner=held["owner"]))


def _held(engine: Engine, item_id: str) -> Any:
    return next(iter(engine.database.read(lambda tx: tx.column("held_by_uid", uid=item_id))), None)


def _owner_of_unread(engine: Engine, item_id: str) -> str | None:
    turns = engine.database.read(lambda tx: tx.each("logged_turns", [item_id]))
    return next((turn["owner"] for turn, _ in turns if turn.get("unread")), None)
