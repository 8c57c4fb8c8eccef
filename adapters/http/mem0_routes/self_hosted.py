"""The routes of mem0's own REST server. They answer as its library does."""

from typing import Literal

from fastapi import APIRouter, Request

from memgraph_engine.adapters.http.callers import Calling, MainCalling
from memgraph_engine.adapters.http.mem0_routes import bodies, calls, selecting
from memgraph_engine.adapters.http.mem0_routes.bodies import Answer
from memgraph_engine.results import Done, HistoryEntry, Row, Rows, WriteResult
from memgraph_engine.toolkit import SCOPE_KEYS

router = APIRouter(tags=["mem0, self-hosted"])

_DEFAULT_TOP_K = 20
_DEFAULT_LIST_SIZE = 1_000


@router.post("/memories")
def add_memories(body: bodies.Mem0Add, caller: Calling) -> WriteResult:
    return calls.add(caller, body)[0]


@router.get("/memories")
def list_memories(request: Request, caller: Calling) -> Rows:
    """Takes ids, `top_k` and `show_expired` in the query string. With no id, it lists all that the key reaches."""
    body = selecting.from_query(request.query_params)
    if not body.given(*SCOPE_KEYS, "filters") and caller.user_id is None:
        if (anyone := selecting.everyone(caller)) is None:
            return Rows(results=[])
        body.filters = anyone
    size = next(size for size in (body.top_k, body.limit, _DEFAULT_LIST_SIZE) if size is not None)
    return calls.listed(caller, body, ((body.page or 1) - 1) * size, size)


@router.post("/search")
def search_memories(body: bodies.Mem0Search, caller: Calling) -> Rows:
    return Rows(results=calls.search(caller, body, _DEFAULT_TOP_K))


@router.get("/memories/{memory_id:path}/history")
def memory_history(memory_id: str, caller: Calling) -> list[HistoryEntry]:
    return caller.history(memory_id)


@router.get("/memories/{memory_id:path}")
def get_memory(memory_id: str, caller: Calling) -> Row | None:
    return caller.get(memory_id)


@router.put("/memories/{memory_id:path}")
def put_memory(memory_id: str, body: bodies.Mem0Update, caller: Calling) -> Done:
    return calls.update(caller, memory_id, body)


@router.delete("/memories/{memory_id:path}")
def erase_memory(memory_id: str, caller: Calling) -> Done:
    return caller.memory.delete(caller.own(memory_id))


@router.delete("/memories")
def erase_memories(request: Request, caller: Calling) -> Done:
    """Takes ids in the query string, and needs at least one."""
    return calls.delete_selected(caller, selecting.from_query(request.query_params))


@router.post("/reset")
def reset_memories(caller: MainCalling) -> Done:
    caller.service.reset()
    return Done(message="All memories reset")


@router.get("/entities")
def get_entities(caller: Calling) -> list[Answer]:
    rows = caller.memory.scopes(user_id=caller.user_id)["results"]
    return [{**row, "total_memories": row["memories"]} for row in rows]


@router.delete("/entities/{kind}/{name:path}")
def erase_entity(kind: Literal["user", "agent", "run"], name: str, caller: Calling) -> Done:
    return caller.delete_all({f"{kind}_id": name})
