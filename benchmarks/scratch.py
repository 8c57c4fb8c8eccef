"""A store of the benchmarks' own, so that they never touch a user's data."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from memgraph_engine import Memory, Settings
from memgraph_engine.local_server import LocalServer
from memgraph_engine.models.protocols import Embedder


@contextmanager
def scratch_memory(home: Path | None = None, embedder: Embedder | None = None, **changes: Any) -> Iterator[Memory]:
    """Default settings on a local Neo4j. With no `home`, a temporary one that is stopped and removed afterwards."""
    with ExitStack() as stack:
        folder = home or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mge-benchmark-")))
        settings = Settings(home=folder, neo4j_uri=None, **{"llm_base_url": None, **changes})
        if home is None:
            stack.callback(LocalServer(settings).stop)
        yield stack.enter_context(Memory(settings, embedder=embedder))
