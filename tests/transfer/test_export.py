import json
import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from memgraph_engine import InvalidInputError
from memgraph_engine.adapters.cli.app import run


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_a_round_trip_gives_the_same_graph_and_the_same_file(memory, story, graph, empty_store, tmp_path):
    kinds = {record.get("label") or record.get("type") or record["record"] for record in records(story["path"])}
    assert kinds >= {"MemHeld", "MemDecision", "NEXT", "SAME_AS", "SUPERSEDES", "CONFLICTS_WITH", "tombstone"}
    result = memory.transfer.import_file(story["path"])
    assert (result["owners"], result["reembedded"]) == (3, False)
    assert result["memories"] == memory.stats()["memories"]
    assert graph() == story["graph"]
    assert memory.transfer.export_file(tmp_path / "again")["memories"] == result["memories"]
    assert (tmp_path / "again").read_bytes() == story["path"].read_bytes()


def test_a_restored_store_answers_and_goes_on(memory, story, restored):
    def home(**times):
        return memory.search("Where do I live?", user_id="ola", **times)["results"][0]["id"]

    assert home() == story["bath"]
    assert home(reference_date="2021") == home(known_at="2022-06") == story["ely"]
    assert [entry["new_memory"] for entry in memory.history(story["oboe"])] == ["me plays oboe", "me plays cello"]
    (moved,) = memory.add_fact("me", "lives_in", "York", user_id="ola")["results"]
    assert moved["previous_memory"] == "me lives in Bath"
    assert memory.get_all(user_id="ola")["results"][-1]["id"] == moved["id"]


def test_one_owner(memory, restored, tmp_path):
    assert memory.transfer.export_file(tmp_path / "one", user_id="o'hara")["memories"] == 1
    assert "Philippa" not in (tmp_path / "one").read_text(encoding="utf-8")
    assert "user:nobody" in memory.transfer.export_file(tmp_path / "none", user_id="nobody")["warnings"][0]
    with pytest.raises(InvalidInputError, match="whole owner"):
        memory.transfer.export_file(tmp_path / "part", user_id="ola", agent_id="hermes")
    memory.reset()
    assert memory.transfer.import_file(tmp_path / "none")["owners"] == 0
    memory.transfer.import_file(tmp_path / "one")
    assert (memory.stats()["owners"], memory.get_all(user_id="o'hara")["results"][0]["memory"]) == (1, "me plays banjo")


def test_new_properties_and_links_are_copied_and_other_tools_data_is_not(memory, cypher, graph, restored, tmp_path):
    entity = "MATCH (e:MemEntity {name: 'Ely'})"
    cypher(f"{entity} SET e.weights = [1.0, 0.25] CREATE (e)-[:NEAR {{weight: 2.0}}]->(e)")
    ours = graph()
    try:
        cypher(f"{entity} CREATE (e)-[:KNOWS]->(:Member {{uid: 'm', owner: e.owner}})")
        memory.transfer.export_file(tmp_path / "file")
    finally:
        cypher("MATCH (n:Member) DETACH DELETE n")
    memory.reset()
    memory.transfer.import_file(tmp_path / "file")
    assert graph() == ours


def test_a_write_during_the_export_is_wholly_in_or_wholly_out(memory, graph, restored, tmp_path):
    """The first write lands between the nodes and the links. The second comes while the export holds the lock."""
    states, later = [], []

    def interfere(count):
        if count == 1 and not states:
            memory.add_fact("me", "lives_in", "York", user_id="ola")
            states.append([row for row in graph() if "user:ola" in row])
        elif count == 1:
            later.append(pool.submit(memory.add_fact, "me", "lives_in", "Hove", user_id="ola"))
            with pytest.raises(TimeoutError):
                later[0].result(timeout=0.5)

    with ThreadPoolExecutor() as pool:
        memory.transfer.export_file(tmp_path / "file", user_id="ola", progress=interfere)
    assert later[0].result()["results"][0]["previous_memory"] == "me lives in York"
    memory.reset()
    memory.transfer.import_file(tmp_path / "file")
    assert [row for row in graph() if "user:ola" in row] == states[0]


def test_the_file_is_private_and_replaced_only_when_complete(memory, restored, tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    path = tmp_path / "backup"
    path.write_text("last week's")
    with pytest.raises(KeyboardInterrupt):
        memory.transfer.export_file(path, progress=interrupt)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "last week's")
    memory.transfer.export_file(path)
    assert list(tmp_path.iterdir()) == [path]
    assert os.name == "nt" or stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_path_that_cannot_be_used_is_named(memory, tmp_path):
    for move in (memory.transfer.export_file, memory.transfer.import_file):
        for path, message in ((tmp_path, "not an ordinary file"), (tmp_path / "no" / "file", "cannot be"), (7, "path")):
            with pytest.raises(InvalidInputError, match=message):
                move(path)


def test_the_commands(memory, story, neo4j_env, empty_store, tmp_path, monkeypatch, capsys):
    for name, value in neo4j_env.items():
        monkeypatch.setenv(name, value)

    def mge(*arguments):
        assert run(list(map(str, arguments))) == 0
        return capsys.readouterr().out

    assert mge("import", story["path"]) == f"Imported {memory.stats()['memories']} memories of 3 owners.\n"
    assert mge("export", tmp_path / "one", "--user-id", "o'hara").startswith("Exported 1 memory of 1 owner to ")
    assert json.loads(mge("reembed", "--json"))["embedded"] == 0
