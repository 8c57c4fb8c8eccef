"""Whole runs of Hermes. It exits 0 even when a provider fails to load, so the requests to the model are the proof."""

import json
import socket
import zipfile

import pytest

from memgraph_engine import Memory
from tests.hermes.harness import Driver
from tests.scripted_llm import labelling_all
from tests.store.proxy import CuttingProxy


@pytest.fixture
def silent_database():
    """It takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0), backlog=128) as listener:
        yield f"bolt://127.0.0.1:{listener.getsockname()[1]}"


def home_in(body):
    found = labelling_all(body)
    for one in found["memories"]:
        towns = [town for town in ("Lisbon", "Porto") if town in one["quote"]]
        one["claims"] = [{"subject": "user", "predicate": "lives_in", "object": town} for town in towns]
        if towns == ["Porto"]:
            one["claims"][0]["stance"] = "changed"
    return {"memories": [one for one in found["memories"] if one["claims"]]}


def test_a_move_told_in_one_process_is_current_in_the_next(hermes, model, memory, user):
    model.default = lambda body: "Okay." if body.get("tools") else home_in(body)
    hermes.configure(host_model=True)
    first = hermes.say("I live in Lisbon.")
    hermes.say("I moved to Porto.")
    third = hermes.say("Where do I live?")

    assert first.recalled == ""
    assert "For this request:\n- 20" in third.recalled
    assert "I moved to Porto." in third.recalled
    assert "lives in: Porto" in third.system
    assert "Lisbon" not in third.system + third.recalled.rpartition("Porto")[2], "old news comes only with the new"
    assert "Lisbon" not in str([row["memory"] for row in memory.get_all(user_id=user)["results"]])
    assert hermes.last.stderr == ""
    assert any("Lisbon" in str(body) for body in model.chat_bodies if not body.get("tools")), "extraction at the end"
    assert {row["agent_id"] for row in memory.get_all(user_id=user, include_history=True)["results"]} == {"hermes"}


def test_turns_outlast_a_silent_database_and_a_kill_and_reach_a_first_turn_from_a_stopped_neo4j(
    hermes, silent_database, user, tmp_path
):
    hermes.variables["MGE_NEO4J_URI"] = silent_database
    with Driver(hermes) as doomed:
        doomed("agent", "chat", user, platform="cli")
        doomed.say("chat", "I live in Lisbon. My token is ghp_" + "aB3dE5fG7h" * 3 + "J9kL1m")
        assert doomed.say("chat", "I moved to Porto.").recalled == ""
        (warning,) = doomed("warnings")
    assert "going on without memory" in warning
    waiting = b"".join(path.read_bytes() for path in (hermes.home / "memgraph").rglob("*") if path.is_file())
    assert b"Porto" in waiting
    assert b"aB3dE5fG7h" not in waiting

    del hermes.variables["MGE_NEO4J_URI"], hermes.variables["MGE_NEO4J_PASSWORD"]
    hermes.variables |= {"MGE_HOME": str(tmp_path / "own"), "MGE_IDLE_SECONDS": "120"}
    local = Memory({"home": tmp_path / "own"}).server
    try:
        with Driver(hermes) as next_start:
            next_start("agent", "chat", user, platform="cli")
            prompt = next_start.say("chat", "Where do I live?")
            assert next_start("warnings") == []
            assert local.status()["holds"] == 1
    finally:
        local.stop()
    assert "I moved to Porto." in prompt.recalled
    assert "Lisbon" not in prompt.whole
    assert not any(b"Porto" in path.read_bytes() for path in (hermes.home / "memgraph").rglob("*") if path.is_file())


def test_a_rule_reaches_the_first_prompt_while_the_database_is_down(hermes):
    with CuttingProxy(hermes.variables["MGE_NEO4J_URI"]) as proxy:
        hermes.variables["MGE_NEO4J_URI"] = proxy.uri
        hermes.say("From now on, always answer me in British English.")
    assert "British English" in hermes.say("Draft a note to the plumber.").system


def test_status_names_the_fault(hermes):
    hermes.variables["MGE_NEO4J_PASSWORD"] = "not-the-password"
    shown = hermes.run("memory", "status").stdout
    assert "problem: " in shown
    assert "refused the user or password" in shown
    assert "not-the-password" not in shown


def test_the_commands_use_the_profiles_memory(hermes, memory, user):
    memory.add("I play the oboe.", user_id=user)
    found = json.loads(hermes.run("memgraph", "search", "oboe", "--json").stdout)
    assert [row["memory"] for row in found["results"]] == ["I play the oboe."]
    hermes.run("memgraph", "consolidate", "pause")
    assert [state["paused"] for state in memory.upkeep.status(user_id=user)["results"]] == [True]


def test_a_backup_holds_an_export_that_restores_and_leaves_no_copy(hermes, memory, user, empty_store):
    memory.add("I play the oboe.", user_id=user)
    hermes.run("backup", "--output", hermes.folder / "backup.zip")
    assert list(hermes.folder.glob("memgraph-backup-*")) == []

    memory.reset()
    with zipfile.ZipFile(hermes.folder / "backup.zip") as archive:
        (name,) = [name for name in archive.namelist() if name.endswith("memories.jsonl")]
        memory.transfer.import_file(archive.extract(name, hermes.folder))
    assert [row["memory"] for row in memory.get_all(user_id=user)["results"]] == ["I play the oboe."]
