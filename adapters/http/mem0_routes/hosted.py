"""The memory routes of mem0's hosted service, which `MemoryClient` calls in Python and Node."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request

from memgraph_engine.adapters.http.callers import Caller, Calling
from memgraph_engine.adapters.http.events import without_text
from memgraph_engine.adapters.http.limits import MAX_PAGE
from memgraph_engine.adapters.http.mem0_routes import bodies, calls, selecting
from memgraph_engine.adapters.http.mem0_routes.bodies import Answer
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.results import Done, Row

router = APIRouter(tags=["mem0, hosted"])

Page = Annotated[int | None, Query(ge=1, le=10**9)]
PageSize = Annotated[int | None, Query(ge=1, le=MAX_PAGE)]

DEFAULT_PAGE_SIZE = 100
_DEFAULT_TOP_K = 10


@router.post("/v3/memories/add/")
def add_v3(body: bodies.Mem0Add, caller: Calling) -> Answer:
    """Indexed by the time that it answers."""
    written, arguments = calls.add(caller, body)
    event_id = caller.service.events.record("ADD", arguments, without_text(written))
    results = [{**one, "data": {"memory": one["memory"]}} for one in written["results"]]
    return {**written, "status": "SUCCEEDED", "event_id": event_id, "message": "Done.", "results": results}


@router.post("/v1/memories/")
def add_v1(body: bodies.Mem0Add, caller: Calling) -> Answer | list[Answer]:
    answer = add_v3(body, caller)
    return answer if _wraps(body) else list(answer["results"])


@router.post("/v3/memories/search/")
def search_v3(body: bodies.Mem0Search, caller: Calling) -> Answer:
    return {"results": _rows(calls.search(caller, body, _DEFAULT_TOP_K), body.fields)}


@router.post("/v1/memories/search/")
@router.post("/v2/memories/search/")
def search_before_v3(body: bodies.Mem0Search, caller: Calling) -> Answer | list[Answer]:
    answer = search_v3(body, caller)
    return answer if _wraps(body) else list(answer["results"])


@router.post("/v3/memories/")
def list_v3(
    request: Request, body: bodies.Mem0List, caller: Calling, page: Page = None, page_size: PageSize = None
) -> Answer:
    number = page or body.page or 1
    size = page_size or body.page_size or body.top_k or body.limit or DEFAULT_PAGE_SIZE
    offset = (number - 1) * size
    found = calls.listed(caller, body, offset, size)
    is_last = "next_offset" not in found and (found["results"] or not offset)
    total = offset + len(found["results"]) if is_last else calls.count(caller, body)
    return paged(request, _rows(found["results"], body.fields), total, number, size)


@router.post("/v2/memories/")
def list_v2(
    request: Request, body: bodies.Mem0List, caller: Calling, page: Page = None, page_size: PageSize = None
) -> Answer | list[Answer]:
    """Paged only if a page is named."""
    if page or page_size or body.page or body.page_size:
        return list_v3(request, body, caller, page, page_size)
    size = body.limit if body.top_k is None else body.top_k
    found = calls.listed(caller, body, 0, MAX_PAGE if size is None else size)
    if size is None and "next_offset" in found:
        raise InvalidInputError(f"There are more than {MAX_PAGE:,} memories. Ask for them by page and page_size.")
    rows = _rows(found["results"], body.fields)
    return {"results": rows} if _wraps(body) else rows


@router.get("/v1/memories/")
def list_v1(request: Request, caller: Calling) -> Answer | list[Answer]:
    """Takes the fields of `POST /v2/memories/` in the query string."""
    return list_v2(request, selecting.from_query(request.query_params), caller)


@router.delete("/v1/memories/")
def delete_selected(request: Request, caller: Calling) -> Answer:
    """Takes ids, `filters` and `metadata` in the query string. At least one id is needed, and `*` is refused."""
    return erased(caller, lambda: calls.delete_selected(caller, selecting.from_query(request.query_params)))


@router.get("/v1/memories/{memory_id:path}/history/")
def read_history(memory_id: str, caller: Calling) -> list[Answer]:
    row = calls.existing(caller, memory_id)
    ids = {"user_id": row["user_id"], "agent_id": row["agent_id"], "run_id": row["run_id"]}
    told = [{"role": source["role"], "content": source["text"]} for source in row["sources"]]
    return [
        {**entry, **ids, "metadata": row["metadata"], "input": told if entry["memory_id"] == row["id"] else None}
        for entry in caller.memory.history(memory_id)
    ]


@router.get("/v1/memories/{memory_id:path}/")
def read_memory(memory_id: str, caller: Calling) -> Answer:
    return _row(calls.existing(caller, memory_id))


@router.put("/v1/memories/{memory_id:path}/")
def update_memory(memory_id: str, body: bodies.Mem0Update, caller: Calling) -> Answer:
    calls.update(caller, memory_id, body)
    row = read_memory(memory_id, caller)
    warnings = {} if body.timestamp is None else {"warnings": ["Not honoured: timestamp."]}
    return {**row, "text": row["memory"], **warnings}


@router.delete("/v1/memories/{memory_id:path}/")
def delete_memory(memory_id: str, caller: Calling, delete_linked: bool = False) -> Done:
    """With `delete_linked`, the memories that it superseded go too."""
    chain = [entry["memory_id"] for entry in caller.history(memory_id)] if delete_linked else []
    done = caller.memory.delete(caller.own(memory_id))
    calls.delete_each(caller, chain[: chain.index(memory_id)] if memory_id in chain else [])
    return done


@router.put("/v1/batch/")
def update_batch(body: bodies.Mem0Batch, caller: Calling) -> Done:
    """Nothing is changed if an id is unknown."""
    for item in body.memories:
        calls.existing(caller, item.memory_id)
    for done, item in enumerate(body.memories):
        try:
            calls.update(caller, item.memory_id, item)
        except InvalidInputError as error:
            raise type(error)(f"Item {done}: {error} The {done:,} before it were updated.") from None
    return Done(message=f"Successfully updated {len(body.memories)} memories")


@router.delete("/v1/batch/")
def delete_batch(body: bodies.Mem0Batch, caller: Calling) -> Done:
    """Nothing is erased if an id is unknown."""
    ids = list({calls.existing(caller, item.memory_id)["id"]: None for item in body.memories})
    calls.delete_each(caller, ids)
    return Done(message=f"Successfully deleted {len(ids)} memories")


@router.post("/v1/feedback/")
def give_feedback(body: bodies.Mem0Feedback, caller: Calling) -> Answer:
    """It is kept in the memory's metadata, and changes no ranking."""
    given = {"feedback": body.feedback, "feedback_reason": body.feedback_reason}
    caller.memory.update(caller.own(body.memory_id), metadata=given)
    return {"id": body.memory_id, **given}


def paged(request: Request, results: Sequence[Any], total: int, number: int, size: int) -> Answer:
    def link(to: int) -> str:
        return str(request.url.include_query_params(page=to, page_size=size))

    following, previous = link(number + 1) if number * size < total else None, link(number - 1) if number > 1 else None
    return {"count": total, "next": following, "previous": previous, "results": results}


def erased(caller: Caller, erase: Callable[[], Done]) -> Answer:
    done = erase()
    return {**done, "event_id": caller.service.events.record("DELETE", {"user_id": caller.user_id}, {"results": []})}


def _wraps(body: bodies.Mem0Scope) -> bool:
    """The oldest clients hand on the answer as it is, to callers who expect a bare list."""
    return body.output_format == "v1.1"


def _rows(rows: Sequence[Row], fields: Sequence[str] | None) -> list[Answer]:
    whole = [_row(row) for row in rows]
    return [{name: row[name] for name in row if name == "id" or name in fields} for row in whole] if fields else whole


def _row(row: Row) -> Answer:
    """Ours, with the hosted service's fields beside it."""
    metadata = dict(row["metadata"] or {})
    categories = metadata.get("categories")
    return {
        **row,
        "app_id": metadata.pop("app_id", None),
        "metadata": metadata if row["metadata"] is not None else None,
        "session_id": row["run_id"],
        "categories": categories if isinstance(categories, list) else [],
        "replaced_by": next(iter(row["superseded_by"]), None),
    }
