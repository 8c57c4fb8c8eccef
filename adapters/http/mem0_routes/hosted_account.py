"""The rest of mem0's hosted service: the ping, entities, events, and what is not supported."""

from typing import Literal, NoReturn

from fastapi import APIRouter, HTTPException, Request

from memgraph_engine.adapters.http.callers import Caller, Calling
from memgraph_engine.adapters.http.events import Event
from memgraph_engine.adapters.http.mem0_routes import calls
from memgraph_engine.adapters.http.mem0_routes.bodies import Answer, Mem0List
from memgraph_engine.adapters.http.mem0_routes.hosted import DEFAULT_PAGE_SIZE, Page, PageSize, erased, paged

router = APIRouter(tags=["mem0, hosted"])

_NOT_SUPPORTED = {
    "/v1/exports/{rest:path}": "Use get_all, or `mge export`.",
    "/v1/summary/": "Use POST /mge/v1/upkeep/summary.",
    "/v2/profiles/{rest:path}": "Use POST /mge/v1/profile.",
    "/v2/entities/user/{user_id}/profile/": "Use POST /mge/v1/profile.",
    "/api/v1/orgs/{rest:path}": "This server has no organisations or projects.",
    "/api/v1/webhooks/{rest:path}": "Start the server with --callback-url.",
    "/configure": "The server is set up by its MGE_* variables.",
}


def _refuse(path: str, remedy: str) -> None:
    async def not_supported(_: Calling) -> NoReturn:
        raise HTTPException(400, f"This part of mem0 is not supported. {remedy}")

    methods = ["GET", "POST", "PUT", "PATCH", "DELETE"]
    router.add_api_route(path, not_supported, methods=methods, response_model=None, include_in_schema=False)


for _path, _remedy in _NOT_SUPPORTED.items():
    _refuse(_path, _remedy)


@router.get("/v1/ping/")
async def ping(_: Calling) -> Answer:
    """The Python clients cannot be constructed without both ids."""
    return {"status": "ok", "org_id": "local", "project_id": "local", "user_email": None}


@router.get("/v1/entities/")
def list_entities(request: Request, caller: Calling, page: Page = None, page_size: PageSize = None) -> Answer:
    """Users, agents and runs. All of them unless a page is named: the clients' `reset` erases only what it is shown."""
    found = [
        {**row, "name": row["id"], "total_memories": row["memories"], "owner": "local", "metadata": None}
        for row in caller.memory.scopes(user_id=caller.user_id)["results"]
    ]
    number, size = page or 1, page_size or (DEFAULT_PAGE_SIZE if page else len(found))
    return paged(request, found[(number - 1) * size : number * size], len(found), number, size)


@router.delete("/v1/entities/{kind}/{name:path}/")
@router.delete("/v2/entities/{kind}/{name:path}/")
def delete_entity(kind: Literal["user", "agent", "app", "run"], name: str, caller: Calling) -> Answer:
    return erased(caller, lambda: calls.delete_selected(caller, Mem0List.model_validate({f"{kind}_id": name})))


@router.get("/v1/event/{event_id}/")
def read_event(event_id: str, caller: Calling) -> Answer:
    event = caller.event(event_id)
    return _event(event) | {"results": _with_text(caller, event)}


@router.get("/v1/events/")
def read_events(request: Request, caller: Calling, page: Page = None, page_size: PageSize = None) -> Answer:
    number, size = page or 1, page_size or DEFAULT_PAGE_SIZE
    events, total = caller.service.events.newest(caller.user_id, (number - 1) * size, size)
    return paged(request, [*map(_event, events)], total, number, size)


def _event(event: Event) -> Answer:
    return {**event, "results": (event["result"] or {}).get("results", [])}


def _with_text(caller: Caller, event: Event) -> list[Answer]:
    """An event holds only ids, so what has been erased since is not shown."""
    found = ((one, caller.get(one["id"])) for one in _event(event)["results"])
    return [{**one, "memory": row["memory"], "data": {"memory": row["memory"]}} for one, row in found if row]
