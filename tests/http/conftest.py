from functools import partial

import pytest

from tests.http.harness import Server
from tests.http.outside_programs import Programs


@pytest.fixture(scope="package")
def server(neo4j_settings, memory, tmp_path_factory):
    with Server(neo4j_settings, tmp_path_factory.mktemp("http"), memory) as running:
        yield running


@pytest.fixture
def api(server):
    """With the main key."""
    return server.main


@pytest.fixture
def start_server(neo4j_settings, memory, tmp_path):
    """For a server with options of its own. Those of one test share a home."""
    return partial(Server, settings=neo4j_settings, home=tmp_path, memory=memory)


@pytest.fixture(scope="package")
def description(server):
    return server.anonymous.get("/openapi.json").json()


@pytest.fixture(scope="package")
def programs(neo4j_settings):
    return Programs(neo4j_settings.cache_dir)
