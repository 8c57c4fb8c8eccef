"""Submission, correcting and erasing."""

from collections.abc import Callable, Sequence
from typing import Any

from fastapi import APIRouter

from memgraph_engine.adapters.http import bodies
from memgraph_engine.adapters.http.callers import PREFIX, Caller, Calling, MainCalling
from memgraph_engine.adapters.http.events import Event
from memgraph_engine.adapters.http.service import owner_of
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.results import Done, KnowledgeResult, WriteResult
from memgraph_engine.toolkit import MAX_ID_CHARS, check_nesting, checked_text

router = APIRouter(prefix=PREFIX, tags=["writing"])


@router.post("/add")
def add(body: bodies.AddCall, caller: Calling) -> WriteResult:
    """Remember what is worth keeping of some messages; with `infer` false, each word for word."""
    return caller.memory.add(**caller.writing(body.arguments()))


@router.post("/add_in_background", status_code=202)
def add_in_background(body: bodies.AddCall, caller: Calling) -> Event:
    """`add`, answered as soon as it is on disk. Its event, and the callback, say when it has been indexed."""
    call = caller.writing(body.arguments())
    _check(caller, call)
    return caller.service.jobs.add(call)


@router.post("/add_fact")
def add_fact(body: bodies.FactCall, caller: Calling) -> WriteResult:
    """Remember one claim as it is given."""
    return caller.memory.add_fact(**caller.writing(body.arguments()))


@router.post("/add_many")
def add_many(body: bodies.AddManyBody, caller: Calling) -> list[WriteResult]:
    """`add` for each call. All are checked before any is written."""
    return _batch(caller, caller.memory.add_many, body.calls)


@router.post("/add_facts")
def add_facts(body: bodies.AddFactsBody, caller: Calling) -> list[WriteResult]:
    """`add_fact` for each call. All are checked before any is written."""
    return _batch(caller, caller.memory.add_facts, body.calls)


@router.post("/add_knowledge")
def add_knowledge(body: bodies.KnowledgeBody, caller: Calling) -> KnowledgeResult:
    """Keep a text beside memory. It replaces the same source's old parts."""
    return caller.memory.add_knowledge(**caller.scoped(body.arguments()))


@router.post("/update")
def update(body: bodies.UpdateBody, caller: Calling) -> Done:
    """Correct, pin or unpin a memory under the same id. Metadata is merged."""
    expiry = body.expiration_date if "expiration_date" in body.model_fields_set else ...
    return caller.memory.update(caller.own(body.memory_id), body.text, body.metadata, expiry, standing=body.standing)


@router.post("/merge_entities")
def merge_entities(body: bodies.MergeBody, caller: Calling) -> Done:
    """Say that `alias` is another name of `name`."""
    return caller.memory.merge_entities(**caller.scoped(body.arguments()))


@router.post("/withdraw")
def withdraw(body: bodies.WithdrawBody, caller: Calling) -> Done:
    """Take back the `add` that had this key."""
    arguments = caller.scoped(body.arguments())
    caller.service.jobs.cancel(owner_of(arguments), body.idempotency_key)
    return caller.memory.withdraw(**arguments)


@router.post("/delete")
def delete(body: bodies.IdBody, caller: Calling) -> Done:
    """Erase every version of a memory, with the words that it came from."""
    return caller.memory.delete(caller.own(body.memory_id))


@router.post("/delete_all")
def delete_all(body: bodies.ScopeBody, caller: Calling) -> Done:
    """Erase a scope. Even a key that is tied to a user has to name one."""
    return caller.delete_all(body.arguments())


@router.post("/reset")
def reset(caller: MainCalling) -> Done:
    """Erase everything of every owner."""
    caller.service.reset()
    return Done(message="Everything is erased.")


def _batch(
    caller: Caller, write: Callable[[Any], list[WriteResult]], calls: Sequence[bodies.Body]
) -> list[WriteResult]:
    scoped = [caller.scoped(call.arguments()) for call in calls]
    results = write(scoped)
    for call in scoped:
        caller.writing(call)
    return results


def _check(caller: Caller, call: dict[str, Any]) -> None:
    """What can be refused without Neo4j is refused now, while the caller is listening."""
    if "reading" in call:  # It would wait on disk, where neither the guard nor an erasure looks at it.
        raise InvalidInputError("reading is not taken in the background. Use add, which then waits for no model.")
    given = call["messages"]
    messages = given if isinstance(given, list) else [given]
    check_nesting(messages, "messages")
    contents = [message if isinstance(message, str) else message.get("content") for message in messages]
    if not any(content.strip() if isinstance(content, str) else content for content in contents):
        raise InvalidInputError("The text is empty: there is nothing to remember.")
    for content in contents:
        if isinstance(content, str) and content.strip():
            checked_text(content, "The text")
    if "idempotency_key" in call:
        checked_text(call["idempotency_key"], "idempotency_key", MAX_ID_CHARS)
    shared = {name: value for name, value in call.items() if name in bodies.WriteBody.model_fields}
    row = {"memory": "Are the arguments usable?", "created_at": shared.pop("timestamp", None), **shared}
    try:
        caller.memory.transfer.import_rows([row], dry_run=True)
    except InvalidInputError as error:
        raise InvalidInputError(error.cause_in_call or str(error)) from None
