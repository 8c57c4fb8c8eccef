"""Programs as they are written for mem0, with only the import changed."""

import asyncio

import pytest
from pydantic import BaseModel

from memgraph_engine import AsyncMemory, InvalidInputError, Memory
from memgraph_engine.api.mem0_config import read_config
from tests.scripted_llm import ScriptedLLM, labelling_all

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "I live in Porto.", "name": "Ana"},
    {"role": "assistant", "content": "Noted."},
]


@pytest.fixture
def graph_store(neo4j_settings):
    login = {"username": neo4j_settings.neo4j_user, "password": neo4j_settings.neo4j_password.get_secret_value()}
    return {"graph_store": {"provider": "neo4j", "config": {"url": neo4j_settings.neo4j_uri, **login}}}


def test_a_program_for_1_x(graph_store, memory, user):
    with Memory.from_config({**graph_store, "version": "v1.1"}) as m:
        added = m.add(
            [{"role": "user", "content": "I work at Harbour Books."}], user_id=user, metadata={"topic": "job"}
        )
        edge = {"source": user, "relationship": "works_at"}
        assert added["relations"]["added_entities"] == [[edge | {"target": "harbour_books"}]]
        found = m.search(query="Where do I work?", user_id=user, limit=3, filters={"topic": "job"}, rerank=True)
        assert found["relations"] == [edge | {"destination": "harbour_books"}]
        assert m.get_all(user_id=user, limit=100)["relations"] == [edge | {"target": "harbour_books"}]
        memory_id = found["results"][0]["id"]
        assert memory.get(memory_id)["user_id"] == user
        assert m.update(memory_id=memory_id, data="I work at Dock Books.") == {
            "message": "Memory updated successfully!"
        }
        assert [entry["event"] for entry in m.history(memory_id=memory_id)] == ["ADD", "UPDATE"]
        assert m.delete_all(user) == {"message": "Memories deleted successfully!"}
        assert (m.get(memory_id), m.history(memory_id)) == (None, [])


def test_a_program_for_2_x(memory, user):
    added = memory.add(CHAT, user_id=user, infer=False, expiration_date="2020-01-01", prompt=None, memory_type=None)
    assert [(one["role"], one["actor_id"]) for one in added["results"]] == [("user", "Ana"), ("assistant", None)]
    assert memory.get_all(filters={"user_id": user}, top_k=20) == {"results": []}
    found = memory.search("Porto", filters={"user_id": user}, top_k=1, threshold=0.1, explain=True, show_expired=True)
    (row,) = found["results"]
    assert row.keys() >= {"id", "memory", "hash", "metadata", "created_at", "updated_at", "score", "score_details"}
    memory.update(row["id"], expiration_date=None)
    assert len(memory.get_all(filters={"user_id": user})["results"]) == 1
    with pytest.raises(ValueError, match="not found"):
        memory.delete("no-such-id")


def test_ids_by_position_and_in_the_filters_of_add(memory, user):
    memory.add("I like tea.", user, "bot", None, {"n": 1})
    memory.add("Check the oven first.", filters={"user_id": user}, memory_type="procedural_memory", infer=False)
    assert [row["metadata"] for row in memory.get_all(user, "bot")["results"]] == [{"n": 1}]
    assert [row["kind"] for row in memory.search("oven", user, None, None, 1)["results"]] == ["procedural"]
    with pytest.raises(InvalidInputError, match="different ids"):
        memory.add("I like jam.", user_id=user, filters={"user_id": "another"})


def test_arguments_that_do_nothing_are_named(memory, user):
    with pytest.warns(UserWarning, match="add.. does not use mem0's prompt") as caught:
        assert memory.add("I like tea.", user_id=user, prompt="Extract food only.")["results"]
    assert caught[0].filename == __file__
    with pytest.raises(InvalidInputError, match="knownat"):
        memory.search("tea", user_id=user, knownat="2020")


def test_async_memory_with_and_without_awaiting_from_config(graph_store, user):
    async def program():
        awaited, plain = await AsyncMemory.from_config(graph_store), AsyncMemory.from_config(config_dict=graph_store)
        with awaited, plain:
            await awaited.add(messages="I like tea.", user_id=user, llm=None)
            return await plain.search(query="tea", filters={"user_id": user})

    assert [row["memory"] for row in asyncio.run(program())["results"]] == ["I like tea."]


def test_config_that_cannot_be_honoured_is_named_and_no_host_is_assumed(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "from-the-environment")
    config = {
        "vector_store": {"provider": "qdrant", "config": {"api_key": "hush"}},
        "llm": {"provider": "openai", "config": {"model": "gpt-4o", "api_key": "hush"}},
        "embedder": {"provider": "openai"},
        "graph_store": {"provider": "kuzu", "config": {"db": ":memory:"}},
        "custom_instructions": "Only food.",
        "colour": "blue",
    }
    with pytest.warns(UserWarning, match="not used") as caught:
        Memory(config)
    (warning,) = caught
    assert warning.filename == __file__
    assert [key for key in config if f"{key} (" not in str(warning.message)] == []
    assert "hush" not in str(warning.message)
    with pytest.warns(UserWarning, match="not used"):
        settings = read_config(config).settings
    assert (settings.llm_base_url, settings.llm_api_key, settings.embedder_base_url) == (None, None, None)


def test_an_unknown_key_is_an_error_only_among_our_own_settings():
    with pytest.raises(InvalidInputError, match="NEO4J_URL"):
        Memory({"neo4j_url": "x"})
    with pytest.warns(UserWarning, match="colour"):
        Memory.from_config({"colour": "blue"})


def test_the_defaults_of_a_config_object_are_not_taken_for_wishes():
    class MemoryConfig(BaseModel):
        llm: dict = {"provider": "lmstudio", "config": {"lmstudio_base_url": "http://default.invalid/v1"}}
        history_db_path: str = "history.db"

    with pytest.warns(UserWarning, match="history_db_path"):
        assert read_config(MemoryConfig(history_db_path="mine.db")).settings.llm_base_url is None


@pytest.mark.parametrize(("provider", "key"), [("openai", "given"), ("ollama", None), ("vllm", None)])
def test_an_llm_with_a_base_url_is_used_with_only_its_own_key(graph_store, user, monkeypatch, provider, key):
    monkeypatch.setenv("OPENAI_API_KEY", "from-the-environment")
    monkeypatch.setenv("MGE_LLM_API_KEY", "for-another-host")
    with ScriptedLLM(default=labelling_all) as server:
        url = server.base_url.removesuffix("/v1" if provider == "ollama" else "")
        options = {f"{provider}_base_url": url, "model": "small", "api_key": key, "temperature": 0.2}
        with pytest.warns(UserWarning, match="llm.config.temperature"):
            m = Memory.from_config({**graph_store, "llm": {"provider": provider, "config": options}})
        with m:
            m.add("I like tea.", user_id=user)
    request = server.requests[0]
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", "small")
    assert request.headers.get("authorization") == (key and f"Bearer {key}")
