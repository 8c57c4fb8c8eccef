"""Slow tests, which only `pytest tests/programs` collects. The first run downloads about 1 GB."""

import os

import pytest

from tests.hermes.conftest import engine_variables, hermes, installed, model, shared_model  # noqa: F401
from tests.hooks.harness import SECONDS, run_hook, stop_server
from tests.programs.harness import ClaudeCode, OpenClaw, install_programs


@pytest.fixture(scope="package")
def programs(neo4j_settings):
    return install_programs(neo4j_settings)


@pytest.fixture(scope="package")
def home(engine_variables, tmp_path_factory):  # noqa: F811
    """A hook has started its shared process, so that no test depends on how long that takes."""
    folder = tmp_path_factory.mktemp("engine")
    try:
        event = {"hook_event_name": "SessionStart"}
        answer, _ = run_hook({**os.environ, **engine_variables}, event, "claude-code", SECONDS, folder)
        assert list(answer) == ["hookSpecificOutput"], answer
        yield folder
    finally:
        stop_server(folder)


@pytest.fixture
def variables(engine_variables, home, user):  # noqa: F811
    return {**engine_variables, "MGE_HOME": str(home), "MGE_USER_ID": user}


@pytest.fixture
def claude(programs, tmp_path, model, variables):  # noqa: F811
    return ClaudeCode(programs, tmp_path / "claude", model, variables)


@pytest.fixture
def openclaw(programs, tmp_path, model, variables):  # noqa: F811
    return OpenClaw(programs, tmp_path / "openclaw", model, variables)
