import pytest

from memgraph_engine import Memory
from tests.cli.runner import mge  # noqa: F401
from tests.upgrades.make_sample import SampleEmbedder


@pytest.fixture
def sampled(neo4j_settings, empty_store):
    """A Memory for the samples. It has not connected yet, so its first use migrates."""
    with Memory(neo4j_settings, embedder=SampleEmbedder()) as memory:
        yield memory
