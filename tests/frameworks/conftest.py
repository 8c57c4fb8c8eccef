import os

import pytest

from memgraph_engine import Memory
from tests.scripted_llm import ScriptedLLM

REPLY = "Very well, that is noted."


@pytest.fixture(autouse=True)
def no_outside_services(monkeypatch):
    """The frameworks take their hosts, keys and tracing from the environment."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "LANGSMITH_", "LANGCHAIN_", "LOGFIRE_", "GOOGLE_")):
            monkeypatch.delenv(name)


@pytest.fixture
def server():
    with ScriptedLLM(default=REPLY) as scripted:
        yield scripted


@pytest.fixture
def own_memory(neo4j_settings, memory, tmp_path):
    """One that the test may close, with an inbox of its own."""
    memory.stats()
    memory.server.load_models()
    with Memory(neo4j_settings.model_copy(update={"home": tmp_path})) as opened:
        yield opened
