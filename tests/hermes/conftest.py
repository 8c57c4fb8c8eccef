"""Hermes 0.19.0, into which `mge install hermes` has put the current source."""

import shutil
from types import SimpleNamespace

import pytest
from filelock import FileLock

from tests.hermes.harness import Driver, Environment, Hermes
from tests.scripted_llm import ScriptedLLM


@pytest.fixture(scope="package")
def shared_model():
    with ScriptedLLM(default="Okay.") as server:
        yield server


@pytest.fixture
def model(shared_model):
    shared_model.requests.clear()
    shared_model.steps.clear()
    shared_model.default = "Okay."
    return shared_model


@pytest.fixture(scope="package")
def engine_variables(neo4j_env):
    return {name: value for name, value in neo4j_env.items() if name.startswith("MGE_") and "_TEST_" not in name}


@pytest.fixture(scope="package")
def installed(neo4j_settings, engine_variables, shared_model, tmp_path_factory):
    environment = Environment(neo4j_settings.cache_dir / "hermes-tests")
    environment.folder.mkdir(parents=True, exist_ok=True)
    with FileLock(environment.folder / "lock"):
        environment.build()
        before = environment.versions()
        hermes = Hermes(environment, tmp_path_factory.mktemp("installed"), shared_model, **engine_variables)
        hermes.write_home(hermes.home, "holographic")
        output = hermes.install().stdout
        plugin = shutil.copytree(hermes.home / "plugins" / "memgraph", hermes.folder / "plugin")
        yield SimpleNamespace(hermes=hermes, environment=environment, before=before, output=output, plugin=plugin)


@pytest.fixture
def hermes(installed, engine_variables, model, user, tmp_path):
    """A new HERMES_HOME with the plugin, for a user of its own."""
    fresh = Hermes(installed.environment, tmp_path, model, **engine_variables, MGE_USER_ID=user)
    fresh.adopt_plugin(installed.plugin)
    return fresh


@pytest.fixture(scope="package")
def shared_driver(installed, engine_variables, shared_model, tmp_path_factory):
    hermes = Hermes(installed.environment, tmp_path_factory.mktemp("driver"), shared_model, **engine_variables)
    hermes.adopt_plugin(installed.plugin)
    with Driver(hermes) as driver:
        yield driver


@pytest.fixture
def driver(shared_driver, model):
    shared_driver.hermes.configure()
    shared_driver("warnings")
    return shared_driver
