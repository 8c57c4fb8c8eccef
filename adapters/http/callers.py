"""Who is calling, and what that key may reach. Every route that touches memory goes through a `Caller`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer

from memgraph_engine.adapters.http.events import Event
from memgraph_engine.adapters.http.keys import Key
from memgraph_engine.adapters.http.service import Service, scope_of
from memgraph_engine.errors import NotFoundError
from memgraph_engine.results import Done, HistoryEntry, Row
from memgraph_engine.toolkit import MAX_ID_CHARS, checked_text

if TYPE_CHECKING:
    from memgraph_engine import Memory

PREFIX = "/mge/v1"
"""Of our own routes. mem0 uses /v1, /v2, /v3, /api and bare names."""
NO_KEY = "Send a valid key as `Authorization: Bearer KEY`. `mge keys show` prints the main one."


@dataclass(frozen=True)
class Caller:
    key: Key
    service: Service

    @property
    def user_id(self) -> str | None:
        """The user that the key is tied to. None for the main key."""
        return self.key.user_id

    @property
    def memory(self) -> "Memory":
        """It reaches every owner: pass arguments through `scoped`, and ids through `own`."""
        return self.service.memory

    def scoped(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """A call's keyword arguments, held to the key's user. Filters can only narrow that."""
        if self.user_id is None:
            return dict(arguments)
        filters = arguments.get("filters")
        named = filters.get("user_id") if isinstance(filters, Mapping) else None
        in_filters = named if isinstance(named, str) and named != "*" else None
        if any(other is not None and str(other) != self.user_id for other in (arguments.get("user_id"), in_filters)):
            raise HTTPException(403, f"This key is tied to the user {self.user_id!r}.")
        return {**arguments, "user_id": self.user_id}

    def writing(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """`scoped`, for a call that adds memories."""
        scoped = self.scoped(arguments)
        self.service.tend(scoped)
        return scoped

    def delete_all(self, arguments: Mapping[str, Any]) -> Done:
        """The call itself must name an id: one that was left out by mistake must not mean all of the key's user."""
        scope = self.scoped(scope_of(arguments))
        self.service.events.forget(scope)
        self.service.jobs.cancel(scope)
        return self.memory.delete_all(**scope)

    def history(self, memory_id: str) -> list[HistoryEntry]:
        return self.memory.history(memory_id) if self.user_id is None or self.get(memory_id) else []

    def event(self, event_id: str) -> Event:
        event = self.service.events.get(checked_text(event_id, "id", MAX_ID_CHARS))
        if event is None or self.user_id not in (None, event["user_id"]):
            raise NotFoundError(f"No event has the id {event_id!r:.60}. Events are kept for seven days.")
        return event

    def get(self, memory_id: str) -> Row | None:
        """Another user's memory looks like one that does not exist."""
        row = self.memory.get(memory_id)
        return row if row and self.user_id in (None, row["user_id"]) else None

    def own(self, memory_id: str) -> str:
        """The id, if the key may reach it."""
        if self.user_id is not None and self.get(memory_id) is None:
            raise NotFoundError(f"Memory with id {memory_id} not found.")
        return memory_id

    def own_review_item(self, item_id: str) -> str:
        if self.user_id is None:
            return item_id
        waiting = self.memory.review.list(user_id=self.user_id)["results"]
        return item_id if any(item["id"] == item_id for item in waiting) else self.own(item_id)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Serving = Annotated[Service, Depends(_service)]
"""Checks no key."""

# The guard has read the header. This puts it in the OpenAPI file.
_DOCUMENTED = HTTPBearer(auto_error=False, description="Also taken as `Authorization: Token KEY` and `X-API-Key: KEY`.")


async def calling(request: Request, service: Serving, _: Annotated[object, Depends(_DOCUMENTED)]) -> Caller:
    if (key := request.state.key) is None:
        raise HTTPException(401, NO_KEY, {"WWW-Authenticate": "Bearer"})
    return Caller(key, service)


Calling = Annotated[Caller, Depends(calling)]
"""Any valid key."""


async def calling_with_main_key(caller: Calling) -> Caller:
    if caller.user_id is not None:
        raise HTTPException(403, "This needs the main key, not one that is tied to a user.")
    return caller


MainCalling = Annotated[Caller, Depends(calling_with_main_key)]
"""For what is not about one user."""
