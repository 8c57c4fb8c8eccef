import json

import pytest

from memgraph_engine import Memory
from tests.communities.life import LIFE, clique, groups, holding, store, tell
from tests.scripted_llm import Reply, ScriptedLLM, Status

_STORED = "MATCH (c:MemCommunity {owner: $owner}) RETURN properties(c) AS found"
_ATLAS = [("Atlas", "database", "Postgres"), ("Atlas", "written_in", "Rust"), ("Atlas", "cache", "Redis")]


@pytest.fixture
def llm():
    with ScriptedLLM() as server:
        yield server


@pytest.fixture
def with_llm(neo4j_settings, llm):
    with Memory(neo4j_settings.model_copy(update={"llm_base_url": llm.base_url, "llm_model": "scripted"})) as memory:
        yield memory


def test_both_times_decide_what_is_shown(memory, user):
    tell(memory, user, _ATLAS, valid_from="2020", timestamp="2020")
    tell(memory, user, [("Atlas", "database", "Cockroach")], valid_from="2023", timestamp="2024")
    tell(memory, user, [("Atlas", "uses", "Trialware")], valid_from="2020", timestamp="2020", expiration_date="2021")
    store(memory, user)

    for times, shown, hidden in [
        ({}, "Cockroach", "Postgres"),
        ({"reference_date": "2022"}, "Postgres", "Cockroach"),
        ({"reference_date": "2023-06"}, "Cockroach", "Postgres"),
        ({"reference_date": "2023-06", "known_at": "2023-06"}, "Postgres", "Cockroach"),
    ]:
        found = memory.communities(user_id=user, **times)
        assert groups(found) == {frozenset({"Atlas", "Rust", "Redis", shown})}
        assert shown in found["results"][0]["summary"]
        assert hidden not in json.dumps(found)
    assert memory.communities(user_id=user, reference_date="2019")["results"] == []


def test_a_value_that_was_left_is_no_member(memory, user):
    memory.add("I moved from Lisbon to Berlin last year.", user_id=user)
    assert [found["name"] for found in memory.communities(user_id=user)["results"]] == ["Home: Berlin"]


def test_a_read_shows_only_its_scope(memory, user):
    tell(memory, user, _ATLAS[:2], agent_id=f"{user}-coder", metadata={"topic": "open"})
    tell(memory, user, [("Atlas", "owner", "Zelda"), ("me", "takes", "Warfarin")], agent_id=f"{user}-diary")
    store(memory, user)
    assert "Zelda" in holding(memory.communities(user_id=user), "Atlas")["summary"]
    for scope in ({"agent_id": f"{user}-coder"}, {"user_id": user, "filters": {"topic": "open"}}):
        found = memory.communities(**scope)
        assert groups(found) == {frozenset({"Atlas", "Postgres", "Rust"})}
        assert "Zelda" not in json.dumps(found)


def test_a_models_summary_lasts_only_while_all_that_it_cites_is_visible(with_llm, llm, user, cypher):
    ids = tell(with_llm, user, _ATLAS[:2], run_id="one") | tell(with_llm, user, _ATLAS[2:], run_id="two")
    written = "Atlas is Rust on Postgres and Redis."
    llm.queue(Reply(written))

    def summary(**arguments):
        return with_llm.communities(user_id=user, **arguments)["results"][0]["summary"]

    planned = store(with_llm, user, dry_run=True)
    assert llm.chat_bodies == []
    assert store(with_llm, user) == planned
    assert [change["action"] for change in planned] == ["community_formed", "community_summarised"]
    assert store(with_llm, user) == []
    assert summary() == written
    assert "Redis" not in summary(run_id="one")

    ids |= tell(with_llm, user, [("Atlas", "cache", "Valkey")])
    assert "Redis" not in summary()
    llm.queue(Reply("Atlas now caches in Valkey."))
    assert [change["action"] for change in store(with_llm, user)] == ["community_changed", "community_summarised"]
    assert summary() == "Atlas now caches in Valkey."

    with_llm.delete(ids["Atlas", "cache", "Valkey"])
    (stored,) = cypher(_STORED, owner=f"user:{user}")
    assert stored["found"].keys() == {"uid", "owner", "derived"}
    assert "Valkey" not in summary()


def test_a_failing_model_is_reported_and_the_communities_are_kept(with_llm, llm, user):
    tell(with_llm, user, _ATLAS)
    llm.default = Status(400, "no such model")
    formed, failed = store(with_llm, user)
    assert (formed["action"], failed["action"]) == ("community_formed", "community_summary_failed")
    assert "no such model" in failed["error"]
    assert "Postgres" in with_llm.communities(user_id=user)["results"][0]["summary"]


def test_a_community_goes_with_its_last_member(memory, user, cypher):
    ids = tell(memory, user, [*clique("A1", "A2", "A3"), ("Kit", "knows", "Lou")])
    store(memory, user)
    memory.delete(ids["Kit", "knows", "Lou"])
    assert len(cypher(_STORED, owner=f"user:{user}")) == 1
    assert store(memory, user) == []
    memory.delete_all(user_id=user)
    assert cypher("MATCH (n:MemCommunity|MemOwner {owner: $owner}) RETURN n", owner=f"user:{user}") == []


def test_an_export_leaves_them_out_and_they_come_back_after_reset_and_import(memory, empty_store, cypher, tmp_path):
    tell(memory, "u", LIFE)
    store(memory, "u")
    before = memory.communities(user_id="u")
    memory.transfer.export_file(path := tmp_path / "backup.jsonl")
    assert "MemCommunity" not in path.read_text(encoding="utf-8")
    memory.reset()
    assert cypher(_STORED, owner="user:u") == []
    memory.transfer.import_file(path)
    assert len(store(memory, "u")) == 5
    assert memory.communities(user_id="u") == before
