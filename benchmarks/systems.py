"""Opening any of the compared systems on a store in a folder."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import cast

from benchmarks.peers.environments import REQUIREMENTS, python_of
from benchmarks.peers.interface import Setup
from benchmarks.peers.remote import PeerMemory
from benchmarks.scratch import scratch_memory
from memgraph_engine import Memory, Settings
from memgraph_engine.local_server import LocalServer
from memgraph_engine.models import embedders, parser

OURS = "memgraph-engine"
SYSTEMS = (OURS, *REQUIREMENTS)


@contextmanager
def open_system(system: str, folder: Path, *, vectors: Path | None = None, chains: bool = False) -> Iterator[Memory]:
    """Nothing is left running afterwards. `vectors` and `chains` are for peers: see `Setup`."""
    folder.mkdir(parents=True, exist_ok=True)
    settings = Settings(home=folder, neo4j_uri=None)
    with ExitStack() as stack:
        if system == OURS:
            stack.callback(LocalServer(settings).stop)
            yield stack.enter_context(scratch_memory(folder))
            return
        python_of(system)
        embedders.install(settings)
        setup = Setup(
            folder=str(folder),
            cache_dir=str(settings.cache_dir),
            parser=str(parser.install(settings)),
            vectors=str(vectors) if vectors else None,
            chains=chains,
            neo4j=stack.enter_context(_neo4j(settings)) if system == "graphiti" else None,
        )
        yield cast(Memory, stack.enter_context(closing(PeerMemory(system, setup))))


@contextmanager
def _neo4j(settings: Settings) -> Iterator[tuple[str, str, str]]:
    """An empty one, of the version and with the settings of ours."""
    server = LocalServer(settings)
    hold = server.hold()
    try:
        endpoint = server.start()
        yield endpoint.uri, endpoint.user, endpoint.password
    finally:
        hold.release()
        server.stop()
