"""Moving memories in and out, and following background jobs. No route opens a path or an address that it is given."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect
from typing_extensions import TypedDict

from memgraph_engine.adapters.http import bodies
from memgraph_engine.adapters.http.callers import PREFIX, Calling, MainCalling
from memgraph_engine.adapters.http.events import Event
from memgraph_engine.adapters.http.jobs import Jobs
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.results import Standing, WriteResult

router = APIRouter(prefix=PREFIX, tags=["moving"])

_BYTES = "application/octet-stream"
_FILE = {"content": {_BYTES: {"schema": {"type": "string", "format": "binary"}}}}
_TAKES_A_FILE = {"requestBody": {**_FILE, "required": True}}
_CHUNK = 1 << 20


class EventRows(TypedDict):
    results: list[Event]
    total: int


@router.post("/transfer/export_file", response_class=StreamingResponse, responses={200: _FILE})
def export_file(body: bodies.ScopeBody, caller: MainCalling) -> StreamingResponse:
    """The file that `mge export` writes: of everything, or of one owner."""
    with ExitStack() as stack:
        path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mge-export-"))) / "export"
        caller.memory.transfer.export_file(path, **body.arguments())
        size, file = path.stat().st_size, stack.enter_context(path.open("rb"))
        if os.name == "posix":  # It can still be read, and no way of ending leaves it behind.
            path.unlink()
        cleanup = stack.pop_all()

    def chunks() -> Iterator[bytes]:
        with cleanup:
            yield from iter(lambda: file.read(_CHUNK), b"")

    return StreamingResponse(chunks(), media_type=_BYTES, headers={"Content-Length": str(size)})


@router.post("/transfer/import_file", status_code=202, openapi_extra=_TAKES_A_FILE)
async def import_file(request: Request, caller: MainCalling, restore_deleted: bool = False) -> Event:
    """Restore an export, in the background. The body is the file."""
    jobs, options = caller.service.jobs, {"restore_deleted": restore_deleted}
    return await run_in_threadpool(jobs.submit, await _receive(request, jobs), "IMPORT", {}, options)


@router.post("/transfer/import_mem0", status_code=202, openapi_extra=_TAKES_A_FILE)
async def import_mem0(
    request: Request,
    caller: MainCalling,
    user_id: str | None = None,
    default_user_id: str | None = None,
    infer: bool = False,
    dry_run: bool = False,
    restore_deleted: bool = False,
) -> Event:
    """`mge import-mem0`, in the background. The body is the file, and the event's result the report."""
    options = {"user_id": user_id, "default_user_id": default_user_id, "infer": infer, "dry_run": dry_run}
    options["restore_deleted"] = restore_deleted
    if unknown := [name for name in request.query_params if name not in options]:
        raise InvalidInputError(f"Unknown argument {unknown[0]!r:.40}.")
    jobs = caller.service.jobs
    return await run_in_threadpool(jobs.submit, await _receive(request, jobs), "IMPORT_MEM0", {}, options)


@router.post("/transfer/import_rows")
def import_rows(body: bodies.ImportRowsBody, caller: MainCalling) -> list[WriteResult]:
    """Store rows of another memory word for word, under their own ids."""
    rows = [row.arguments() for row in body.rows]
    return caller.memory.transfer.import_rows(rows, dry_run=body.dry_run, restore_deleted=body.restore_deleted)


@router.post("/transfer/standings")
def standings(body: bodies.RowsBody, caller: MainCalling) -> list[Standing]:
    """What has become of each row here, by its id and scope."""
    return caller.memory.transfer.standings([row.arguments() for row in body.rows])


@router.post("/transfer/reembed", status_code=202)
def reembed(caller: MainCalling) -> Event:
    """Change the store to the server's embedder, in the background."""
    return caller.service.jobs.submit(caller.service.jobs.reserve(), "REEMBED", {})


@router.post("/events/get")
def get_event(body: bodies.ItemBody, caller: Calling) -> Event:
    """How a background job stands."""
    return caller.event(body.id)


@router.post("/events/list")
def list_events(body: bodies.EventsBody, caller: Calling) -> EventRows:
    """The events of the last seven days, newest first."""
    events, total = caller.service.events.newest(caller.user_id, body.offset, body.top_k)
    return EventRows(results=events, total=total)


async def _receive(request: Request, jobs: Jobs) -> str:
    """Gives the id of the job whose input it is."""
    event_id = await run_in_threadpool(jobs.reserve)
    path = jobs.input_of(event_id)
    with ExitStack() as unless_whole:
        unless_whole.callback(path.unlink, missing_ok=True)
        try:
            with path.open("xb") as file:
                async for chunk in request.stream():
                    await run_in_threadpool(file.write, chunk)
                if not file.tell():
                    raise InvalidInputError("The body is empty. Send the file itself, as `curl --data-binary` does.")
                file.flush()
                await run_in_threadpool(os.fsync, file.fileno())
        except ClientDisconnect:
            raise HTTPException(400, "The upload was cut off.") from None
        unless_whole.pop_all()
    return event_id
