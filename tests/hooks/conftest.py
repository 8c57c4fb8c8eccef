"""One shared process, on a thread here, where the models are loaded already."""

import threading

import pytest

from memgraph_engine.adapters.hosting import address
from memgraph_engine.adapters.http import running
from memgraph_engine.adapters.http.service import Service
from tests.cli.runner import mge, mge_alone  # noqa: F401
from tests.hooks.harness import ClaudeSession, wait_until


@pytest.fixture(scope="package")
def home(neo4j_settings, tmp_path_factory):
    folder, stop = tmp_path_factory.mktemp("hooks"), threading.Event()
    service = Service(neo4j_settings.model_copy(update={"home": folder}))
    thread = threading.Thread(target=running.serve, args=(service,), kwargs={"port": 0, "stop": stop}, daemon=True)
    thread.start()
    wait_until(lambda: address.find(folder) and service.state() == "ok")
    yield folder
    stop.set()
    thread.join()


@pytest.fixture
def claude(home, user, tmp_path):
    """Opens a session in a folder of this name."""
    return lambda name, **variables: ClaudeSession(home, user, tmp_path / name, **variables)
