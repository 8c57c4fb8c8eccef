"""Where `mge serve` takes the hooks' events."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, BackgroundTasks, FastAPI, Request
from pydantic import BaseModel, Field

from memgraph_engine.adapters.hooks.client import ROUTE, Letter
from memgraph_engine.adapters.hooks.folder import Folder
from memgraph_engine.adapters.hosting.patience import in_background
from memgraph_engine.adapters.http.callers import MainCalling
from memgraph_engine.adapters.http.service import Service

if TYPE_CHECKING:
    from memgraph_engine.adapters.hooks.desk import Desk

_opening = threading.Lock()


class Posted(BaseModel):
    host: str
    event: dict[str, Any]
    at: float = Field(allow_inf_nan=False)
    seconds: float = Field(ge=0, le=600)
    variables: dict[str, str]


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    """The hook that started this server may be gone, and have left a prompt in the inbox."""
    service: Service = app.state.service
    folder = Folder(service.settings.home)
    if folder.root.is_dir():
        folder.starting.unlink(missing_ok=True)
        in_background(lambda: _desk(app).open(service.settings.user_id))
    yield


router = APIRouter(lifespan=_lifespan, include_in_schema=False)


@router.post(ROUTE, response_model=None)
def take_event(body: Posted, request: Request, _: MainCalling, afterwards: BackgroundTasks) -> dict[str, Any]:
    desk = _desk(request.app)
    afterwards.add_task(desk.store)  # Storing a prompt would slow down its own recall.
    return desk.handle(Letter(**dict(body)))


def _desk(app: FastAPI) -> "Desk":
    with _opening:
        if not hasattr(app.state, "desk"):
            from memgraph_engine.adapters.hooks.desk import Desk

            app.state.desk = Desk(app.state.service.memory, app.state.service.settings)
            app.state.service.other_work.append(app.state.desk.is_busy)
        desk: Desk = app.state.desk
        return desk
