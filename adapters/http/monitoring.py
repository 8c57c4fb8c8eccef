"""/health and /metrics. Neither waits for Neo4j, and no label holds a user or an id."""

import time
from collections.abc import Iterator
from http import HTTPMethod

from fastapi import APIRouter, Request, Response
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from typing_extensions import TypedDict

from memgraph_engine.adapters.http.callers import MainCalling, Serving
from memgraph_engine.adapters.http.service import Service, State
from memgraph_engine.observing import COUNTS, UNREAD

router = APIRouter(tags=["monitoring"])


class Health(TypedDict):
    status: State


@router.get("/health")
async def health(service: Serving) -> Health:
    """Always 200, and needs no key."""
    return Health(status=service.state())


@router.get("/health/ready", responses={503: {"model": Health}})
async def ready(service: Serving, response: Response) -> Health:
    """200 once Neo4j answers and the models are loaded, else 503. It needs no key."""
    status = service.state()
    response.status_code = 200 if status == "ok" else 503
    return Health(status=status)


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(request: Request, _: MainCalling) -> Response:
    """For Prometheus."""
    return Response(generate_latest(request.app.state.metrics), media_type="text/plain; version=0.0.4")


class _EngineCounts(Collector):
    def collect(self) -> Iterator[Metric]:
        if UNREAD.value is not None:
            yield GaugeMetricFamily(UNREAD.name.replace(".", "_"), UNREAD.description, UNREAD.value)
        yield from (CounterMetricFamily(one.name.replace(".", "_"), one.description, one.total) for one in COUNTS)


def new_registry(service: Service) -> CollectorRegistry:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_EngineCounts())
    Gauge("mge_ready", "1 if Neo4j answers and the models are loaded.", registry=registry).set_function(
        lambda: service.state() == "ok"
    )
    return registry


class Measuring:
    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        self._count = Counter("mge_http_requests", "Requests.", ["method", "route", "status"], registry=registry)
        self._seconds = Histogram("mge_http_request_seconds", "Time to answer.", ["method", "route"], registry=registry)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 500

        async def sending(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, sending)
        finally:
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
            route = getattr(scope.get("route"), "path", "none")
            self._count.labels(method, route, status).inc()
            self._seconds.labels(method, route).observe(time.perf_counter() - started)
