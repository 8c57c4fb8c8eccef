"""`mge recall` and `mge search` beside the shared process."""

import pytest

from memgraph_engine.adapters.cli import warm


@pytest.fixture
def beside(mge, home, monkeypatch):
    monkeypatch.setenv("MGE_HOME", str(home))
    return mge


@pytest.mark.parametrize("command", ["recall", "search"])
def test_the_server_gives_what_the_command_would(beside, memory, user, monkeypatch, command):
    memory.add("I live in Évora.", user_id=user)
    with monkeypatch.context() as patch:
        patch.setattr(warm, "open_memory", lambda: pytest.fail("It loaded an engine of its own."))
        served = beside.json(command, "Where do I live?")
    monkeypatch.setattr(warm, "_from_the_server", lambda *_: None)
    own = beside.json(command, "Where do I live?")
    assert [row["memory"] for row in served["results"]] == ["I live in Évora."]
    assert [row | {"score": 0} for row in served["results"]] == [row | {"score": 0} for row in own["results"]]


def test_a_server_with_other_settings_is_not_asked(beside, monkeypatch):
    monkeypatch.setenv("MGE_NEO4J_PASSWORD", "wrong")
    assert "refused the user or password" in beside("recall", "Where do I live?").error


def test_a_refusal_reads_as_it_does_with_no_server(beside):
    assert "reference_date" in beside("recall", "Where do I live?", "--as-of", "whenever").error
