"""Spans, counters and debug lines, as an application with the OpenTelemetry SDK gets them."""

import logging

import pytest
from opentelemetry import metrics, trace
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from prometheus_client import generate_latest

from memgraph_engine import InvalidInputError, Memory, ModelError
from memgraph_engine.adapters.http.monitoring import new_registry
from memgraph_engine.adapters.http.service import Service
from memgraph_engine.observing import LLM_FAILURES, UNREAD
from tests.frameworks.agents_under_test import LangChain
from tests.scripted_llm import Status
from tests.writing.checks import Words


@pytest.fixture(scope="module")
def sdk():
    """A process can set its providers only once, so afterwards they are only silenced."""
    exporter, reader, tracers = InMemorySpanExporter(), InMemoryMetricReader(), TracerProvider()
    tracers.add_span_processor(SimpleSpanProcessor(exporter))
    trace.set_tracer_provider(tracers)
    metrics.set_meter_provider(MeterProvider([reader]))
    yield exporter, reader
    tracers.shutdown()
    logging.getLogger("opentelemetry").setLevel(logging.ERROR)


def totals(reader):
    data = reader.get_metrics_data()
    scopes = [scope for resource in (data.resource_metrics if data else ()) for scope in resource.scope_metrics]
    return {one.name: one.data.data_points[0].value for s in scopes for one in s.metrics if one.name.startswith("mge.")}


def test_calls_are_traced_and_counted_without_the_users_words(sdk, neo4j_settings, server, user, caplog):
    exporter, reader = sdk
    caplog.set_level(logging.DEBUG, "memgraph_engine")
    server.default = Status(400, "wombat")
    settings = neo4j_settings.model_copy(update={"llm_base_url": server.base_url, "llm_model": "scripted"})
    with Memory(settings) as memory, Memory(neo4j_settings, embedder=Words(fails_on="wombat")) as broken:
        memory.recall("Plan my week", user_id=user)
        memory.add("I am allergic to wombat fur.", user_id=user)
        memory.recall("What does my wombat eat?", user_id=user)
        with pytest.raises(InvalidInputError, match="wombat"):
            memory.search("pets", user_id=user, known_at="wombat")
        with pytest.raises(ModelError):
            broken.search("wombat", user_id=user)

    spans = exporter.get_finished_spans()
    (add,), (llm,), recalls, searches = (
        [s for s in spans if s.name == f"mge.{name}"] for name in ("add", "llm", "recall", "search")
    )
    assert dict(add.attributes) == {"mge.messages": 1, "mge.memories": 1}
    assert (llm.parent.span_id, llm.status.is_ok) == (add.context.span_id, False)
    assert [span.attributes["mge.lines"] for span in recalls] == [0, 1]
    assert [span.attributes["error.type"] for span in searches] == ["InvalidInputError", "ModelError"]
    counts = {"mge.blocks": 2, "mge.empty_blocks": 1, "mge.llm_failures": 1, "mge.embedder_failures": 1}
    UNREAD.value = 7
    assert totals(reader) == {**counts, "mge.unread_messages": 7}
    assert "recall: done after" in caplog.text
    everything = caplog.text + "".join(span.to_json() for span in spans)
    assert "wombat" not in everything
    assert user not in everything
    served = generate_latest(new_registry(Service(settings, memory))).decode()
    assert f"mge_llm_failures_total {LLM_FAILURES.total:.1f}" in served


def test_an_adapters_recall_lies_under_the_agents_span(sdk, own_memory, server, user):
    with trace.get_tracer("app").start_as_current_span("turn") as turn:
        LangChain(own_memory, server).say("Hello", user, "chat")
    under = [span.name for span in sdk[0].get_finished_spans() if span.parent == turn.get_span_context()]
    assert under == ["mge.recall"]
