"""The application. To add routes, put an `APIRouter` in `ROUTERS`:

    router = APIRouter(prefix=f"{PREFIX}/mine")

    @router.post("/find")
    def find(body: Question, caller: Calling) -> Rows:      # `def`, not `async def`: the engine blocks
        return caller.memory.search(body.query, **caller.scoped({"user_id": body.user_id}))

`PREFIX`, `Calling` (any key) and `MainCalling` are in callers.py. `caller.user_id` is the user that the key is tied to;
`caller.scoped` holds arguments to that user, and `caller.own` an id. The engine's errors become `{"detail"}` answers.
Host, Origin, rate and size are checked before any route. Only a GET can arrive without a key.

Each call of the Python API is `POST /mge/v1/<its name>` (`get_all`, `review/accept`), with its arguments as JSON.

To sign a browser in, put a ticket (`service.keys.ticket()`, or POST /mge/v1/keys/ticket) in the link's fragment. The
page sends it as its bearer key to POST /mge/v1/keys/session, and uses the `key` in the answer. There are no cookies:
a browser would share them with every other port.

`running.serve` runs the server, and `address.find` finds one that runs.
"""

from collections.abc import Iterable
from importlib import metadata

from fastapi import FastAPI

from memgraph_engine.adapters.http import monitoring
from memgraph_engine.adapters.http.guard import Guard
from memgraph_engine.adapters.http.limits import REQUESTS_PER_SECOND
from memgraph_engine.adapters.http.mem0_routes import hosted, hosted_account, self_hosted
from memgraph_engine.adapters.http.refusals import Refusal, answer_failures
from memgraph_engine.adapters.http.routes import (
    explorer,
    exploring,
    hooks,
    keys,
    lanes,
    log,
    moving,
    reading,
    tending,
    writing,
)
from memgraph_engine.adapters.http.service import Service

ROUTERS = [
    monitoring.router,
    hooks.router,
    keys.router,
    writing.router,
    reading.router,
    lanes.router,
    log.router,
    exploring.router,
    tending.router,
    moving.router,
    explorer.router,
    hosted.router,
    hosted_account.router,
    self_hosted.router,
]


def create_app(service: Service, *, hosts: Iterable[str] = (), rate: float = REQUESTS_PER_SECOND) -> FastAPI:
    """`hosts` are names to answer to beside loopback's."""
    app = FastAPI(
        title="memgraph-engine",
        version=metadata.version("memgraph-engine"),
        # FastAPI's pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # Or a variable in the environment could send requests' details to a collector.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        responses={"4XX": {"model": Refusal}, "5XX": {"model": Refusal}},
    )
    app.state.service, app.state.metrics = service, monitoring.new_registry(service)
    for router in ROUTERS:
        app.include_router(router)
    answer_failures(app)
    app.add_middleware(Guard, service, tuple(hosts), rate)
    app.add_middleware(monitoring.Measuring, app.state.metrics)
    return app
