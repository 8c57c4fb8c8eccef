"""Spans, counters and debug lines. None holds a user's text or id, and none is sent unless the application asks."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import metrics, trace

_NAME = "memgraph_engine"

_tracer, _meter, _log = trace.get_tracer(_NAME), metrics.get_meter(_NAME), logging.getLogger(_NAME)


class Count:
    """A counter for OpenTelemetry that also knows its own total, for the server's /metrics."""

    def __init__(self, name: str, description: str) -> None:
        self.name, self.description, self.total = name, description, 0
        self._counter, self._lock = _meter.create_counter(name, description=description), threading.Lock()

    def add(self, amount: int = 1) -> None:
        self._counter.add(int(amount))
        with self._lock:
            self.total += amount


class Level:
    """A gauge that gives its last known value, so that collecting it never waits for Neo4j."""

    def __init__(self, name: str, description: str) -> None:
        self.name, self.description = name, description
        self.value: int | None = None
        _meter.create_observable_gauge(name, [self._observe], description=description)

    def _observe(self, _: metrics.CallbackOptions) -> list[metrics.Observation]:
        return [] if self.value is None else [metrics.Observation(self.value)]


BLOCKS = Count("mge.blocks", "Blocks that recall gave, empty or not.")
EMPTY_BLOCKS = Count("mge.empty_blocks", "Blocks that had no line.")
LLM_FAILURES = Count("mge.llm_failures", "Calls of a language model that failed or gave no text.")
EMBEDDER_FAILURES = Count("mge.embedder_failures", "Calls of an embedder that failed.")
COUNTS = (BLOCKS, EMPTY_BLOCKS, LLM_FAILURES, EMBEDDER_FAILURES)
UNREAD = Level("mge.unread_messages", "Messages in the store that wait for a language model.")


@contextmanager
def observed(name: str, failures: Count | None = None) -> Iterator[dict[str, int]]:
    """Gives a dictionary for the span's attributes. It also serves as a decorator."""
    sizes: dict[str, int] = {}
    started, outcome = time.perf_counter(), "done"
    # An error's message may quote the user, so only its type is recorded.
    with _tracer.start_as_current_span(f"mge.{name}", record_exception=False, set_status_on_exception=False) as span:
        try:
            yield sizes
        except Exception as error:
            outcome = type(error).__name__
            span.set_attribute("error.type", outcome)
            span.set_status(trace.StatusCode.ERROR)
            if failures:
                failures.add()
            raise
        finally:
            span.set_attributes({f"mge.{what}": size for what, size in sizes.items()})
            _log.debug("%s: %s after %.0f ms %s", name, outcome, 1000 * (time.perf_counter() - started), sizes or "")
