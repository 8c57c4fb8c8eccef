"""Every format that was ever stored still opens, and gives the same answers."""

import re

import pytest

from memgraph_engine.store import schema
from memgraph_engine.store.queries import migrations
from tests.upgrades import dumps
from tests.upgrades.make_sample import SUMMARY, export_sample, store_sample
from tests.writing.checks import one, texts, years

each_version = pytest.mark.parametrize("version", migrations())


def check_answers(memory):
    def homes(**times):
        return [text for text in texts(memory.get_all(user_id="ola", **times)) if "live in" in text]

    assert [check for check in memory.server.verify()["results"] if not check["ok"]] == []
    rows = {row["memory"]: row for row in memory.get_all(user_id="ola")["results"]}
    assert sorted(rows) == [
        "I am allergic to cashews",
        "I live in Bath",
        "I play cello",
        "I'm driving a van",
        "My sister is Philippa",
        "Philippa works at Acme",
        "Philippa works at Globex",
        "Pippa breeds goats",
        "Quillon is my plumber",
        "The gate code is 4412",
        "The gate code is 9981",
        "The spare key is under the pot",
    ]
    assert homes(reference_date="2021") == homes(known_at="2022-06") == ["I live in Ely"]
    assert (years(rows["I live in Bath"]), rows["I live in Bath"]["agent_id"]) == ((2022, None), "hermes")
    assert rows["My sister is Philippa"]["metadata"] == {"nested": {"名": [1, None, 2**70]}}
    assert [entry["new_memory"] for entry in memory.history(rows["I play cello"]["id"])] == [
        "I play oboe",
        "I play cello",
    ]
    assert [source["run_id"] for source in rows["I'm driving a van"]["sources"]] == ["a", "b"]
    assert {text for text, row in rows.items() if row["conflicts"]} == {t for t in rows if re.search("works|gate", t)}
    assert "I hold a permit" in texts(memory.get_all(user_id="ola", show_expired=True))
    assert "Pippa breeds goats" in texts(memory.timeline("Philippa", user_id="ola"))
    assert texts(memory.search("cashews", user_id="ola"))[0] == "I am allergic to cashews"
    assert "autumn" in one(memory.search("boiler", user_id="ola", collections="knowledge"))["memory"]
    assert "Zanzibar" in one(memory.review.list(user_id="ola"))["text"]
    assert one(memory.lanes.list(user_id="ola"))["persona"] == "Plans meals"
    assert texts(memory.get_all(user_id="o'hara")) == ["I play banjo"]

    # The stored keys must still be those that a write works out.
    replayed = memory.add("Quillon is my plumber", infer=False, user_id="ola", run_id="chat", idempotency_key="first")
    assert (one(replayed)["event"], one(replayed)["memory"]) == ("NOOP", "Quillon is my plumber")
    assert one(memory.add_fact("Pippa", "breeds", "goats", user_id="ola"))["event"] == "NOOP"
    assert one(memory.add_fact("me", "lives_in", "York", user_id="ola"))["previous_memory"] == "I live in Bath"


@each_version
def test_a_stored_sample_opens_whole_with_the_schema_of_a_fresh_install(sampled, cypher, version):
    fresh, rows = dumps.schema_of(cypher), dumps.read(store_sample(version))
    dumps.load_schema(cypher, rows)
    dumps.load_graph(cypher, rows)
    assert sampled.stats()["schema_version"] == schema.current_version()
    assert dumps.shapes(dumps.schema_of(cypher)) == dumps.shapes(fresh)
    assert SUMMARY in [community["summary"] for community in sampled.communities(user_id="ola")["results"]]
    check_answers(sampled)


@each_version
def test_a_rebuild_loses_nothing(sampled, version):
    sampled.transfer.import_file(export_sample(version))
    before = sampled.get_all(user_id="ola", include_history=True)["results"]
    done = sampled.rebuild(user_id="ola")
    assert (done["added"], done["removed"]) == ([], [])
    assert [row["id"] for row in sampled.get_all(user_id="ola", include_history=True)["results"]] == [
        row["id"] for row in before
    ]
    check_answers(sampled)


@each_version
def test_an_exported_sample_imports_whole(sampled, version):
    assert sampled.transfer.import_file(export_sample(version))["owners"] == 3
    check_answers(sampled)


def test_replaying_every_migration_changes_nothing(sampled, cypher):
    dumps.load_graph(cypher, dumps.read(store_sample(schema.current_version())))
    before = dumps.schema_of(cypher), dumps.graph_of(cypher)
    cypher("MATCH (store:MemStore) SET store.schema_version = 0")
    sampled.stats()
    assert (dumps.schema_of(cypher), dumps.graph_of(cypher)) == before


def test_the_latest_sample_has_every_kind_of_record(pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "graph.md").read_text(encoding="utf-8").partition("\n## ")[0]
    described = re.findall(r"\b(Mem[A-Z]\w+)", page) + re.findall(r"(?<=[:|`])([A-Z_]{4,})(?=[]`|])", page)
    rows = dumps.read(store_sample(schema.current_version()))
    assert {row.get("label") or row["edge"] for row in rows if "shape" not in row} == set(described)
