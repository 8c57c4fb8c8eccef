"""The suite's Neo4j, and its distance from the user's own data."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import pytest
import yaml

from memgraph_engine.local_server import LocalServer
from memgraph_engine.local_server.jars import neo4j_version
from memgraph_engine.settings import Settings

pytest_plugins = ["tests.fixtures"]

KEPT_VARIABLES = ("MGE_CACHE_DIR", "MGE_MAVEN_MIRROR", "MGE_CONDA_MIRROR", "MGE_TEST_")

Login = tuple[str, str, str]


def pytest_configure(config: pytest.Config) -> None:
    """Before any test module is imported, hide the user's settings and home."""
    environment = pytest.MonkeyPatch()
    home = tempfile.TemporaryDirectory(prefix="mge-tests-", ignore_cleanup_errors=True)
    config.add_cleanup(environment.undo)
    config.add_cleanup(home.cleanup)
    for name in list(os.environ):
        if name.upper().startswith("MGE_") and not name.upper().startswith(KEPT_VARIABLES):
            environment.delenv(name)
    environment.setenv("MGE_HOME", home.name)
    # The tests' servers are short-lived, and the JVM's optimising compiler would take more time than it saves.
    environment.setenv("MGE_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
    if os.environ.get("MGE_TEST_NEO4J_URI") and config.getoption("numprocesses", None):
        raise pytest.UsageError("Workers would erase each other's data in MGE_TEST_NEO4J_URI: leave out -n.")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """With -n, each worker has a Neo4j of its own and takes whole folders, whose fixtures are costly to set up."""
    from xdist.scheduler import LoadScopeScheduling

    class ByFolder(LoadScopeScheduling):
        def _split_scope(self, nodeid):
            return nodeid.partition("::")[0].rpartition("/")[0]

    return ByFolder(config, log)


@pytest.fixture(scope="session")
def neo4j_settings(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Settings]:
    """Settings for the test Neo4j. Tests may erase anything in it."""
    with choose_neo4j(tmp_path_factory) as (uri, user, password):
        yield Settings(home=tmp_path_factory.mktemp("home"), neo4j_uri=uri, neo4j_user=user, neo4j_password=password)


@pytest.fixture(scope="session")
def neo4j_env(neo4j_settings: Settings) -> dict[str, str]:
    """A whole environment for a subprocess that is to reach the test Neo4j."""
    assert neo4j_settings.neo4j_uri
    assert neo4j_settings.neo4j_password
    return {
        **os.environ,
        "MGE_HOME": str(neo4j_settings.home),
        "MGE_CACHE_DIR": str(neo4j_settings.cache_dir),
        "MGE_NEO4J_URI": neo4j_settings.neo4j_uri,
        "MGE_NEO4J_USER": neo4j_settings.neo4j_user,
        "MGE_NEO4J_PASSWORD": neo4j_settings.neo4j_password.get_secret_value(),
    }


def choose_neo4j(tmp_path_factory: pytest.TempPathFactory) -> AbstractContextManager[Login]:
    if uri := os.environ.get("MGE_TEST_NEO4J_URI"):
        user = os.environ.get("MGE_TEST_NEO4J_USER", "neo4j")
        return nullcontext((uri, user, os.environ.get("MGE_TEST_NEO4J_PASSWORD", "")))
    release, language = os.environ.get("MGE_TEST_NEO4J_RELEASE"), os.environ.get("MGE_TEST_CYPHER")
    if release or language:
        return released_neo4j(release, language, tmp_path_factory.mktemp("server"))
    if docker_answers():
        return container_neo4j()
    return local_neo4j(tmp_path_factory.mktemp("server"))


def docker_answers() -> bool:
    import docker

    try:
        return bool(docker.from_env(timeout=5).info()["OSType"] == "linux")
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def container_neo4j() -> Iterator[Login]:
    from testcontainers.community.neo4j import Neo4jContainer

    container = Neo4jContainer(f"neo4j:{neo4j_version()}", password=os.urandom(16).hex())
    # The settings that keep the compose file's Neo4j from reporting home and announcing itself.
    compose = yaml.safe_load((Path(__file__).parents[1] / "docker" / "compose.yaml").read_bytes())
    for name, value in compose["services"]["neo4j"]["environment"].items():
        if value == "false":
            container.with_env(name, value)
    with container:
        yield container.get_connection_url(), container.username, container.password


@contextmanager
def released_neo4j(release: str | None, language: str | None, home: Path) -> Iterator[Login]:
    from tests.servers.launcher import PINNED, running

    configuration = {"db.query.default_language": f"CYPHER_{language}"} if language else {}
    with running(release or PINNED, home, configuration) as server:
        yield server.uri, "neo4j", server.password


@contextmanager
def local_neo4j(home: Path) -> Iterator[Login]:
    # Held rather than never idle, so that it also stops after a run that was killed.
    server = LocalServer(Settings(home=home, idle_seconds=120))
    hold = server.hold()
    try:
        endpoint = server.start()
        yield endpoint.uri, endpoint.user, endpoint.password
    finally:
        hold.release()
        server.stop()
