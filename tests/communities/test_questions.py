import asyncio

import pytest

from memgraph_engine import AsyncMemory
from memgraph_engine.adapters.tools import Toolbox
from tests.communities.life import LIFE, clique, store, tell


@pytest.fixture(scope="module")
def person(memory):
    memory.delete_all(user_id=(name := "communities-questions"))
    tell(memory, name, [("me", "works_on", "Cobalt")], valid_from="2020", valid_to="2021")
    tell(memory, name, LIFE)
    yield name
    memory.delete_all(user_id=name)


def objects(rows):
    return {row["claims"][0]["object"] for row in rows}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Tell me about my family", {"Ana", "Maria", "Rui", "Oslo"}),
        ("What am I working on these days?", {"Atlas", "Borealis", "Postgres", "Rust", "Redis"}),
        ("Can you summarise my work?", {"Acme", "Priya", "Tom"}),
    ],
)
def test_a_broad_question_gets_its_theme(memory, person, question, expected):
    assert objects(memory.search(question, user_id=person, top_k=len(expected) + 1)["results"]) >= expected
    recalled = objects(memory.recall(question, user_id=person)["results"])
    assert recalled >= expected
    assert "Cobalt" not in recalled
    assert objects(memory.chat(question, user_id=person)["results"]) >= expected


def test_broad_answers(memory, person):
    family = memory.chat("Tell me about my family", user_id=person)["answer"]
    assert all(name in family for name in ("Ana", "Maria", "Rui", "Oslo"))
    assert "Atlas" not in family
    assert set(memory.chat("What am I working on?", user_id=person)["answer"].split(", ")) == {"Atlas", "Borealis"}
    everything = memory.chat("What do you know about me?", user_id=person)["answer"]
    assert all(name in everything for name in ("Ana", "Acme", "Atlas", "Helix"))
    assert memory.chat("Tell me about my health", user_id=person)["abstained"]


@pytest.mark.parametrize(
    "question", ["Where do I work?", "Tell me about my sister", "What is Ana working on?", "Is my family big?"]
)
def test_other_questions_get_no_theme(memory, person, question):
    rows = memory.search(question, user_id=person, explain=True)["results"]
    assert rows
    assert not any("theme" in row["score_details"] for row in rows)


def test_a_theme_ends_where_its_communities_do(memory, user):
    family = [("me", "sister", "Ana"), ("Ana", "partner", "Leo"), ("Leo", "plays", "Cello"), ("Ana", "son", "Nuno")]
    tell(memory, user, [*family, ("Ana", "knows", "K1"), *clique("K1", "K2", "K3", "K4")])
    store(memory, user)
    found = objects(memory.chat("Tell me about my family", user_id=user)["results"])
    assert found == {"Ana", "Leo", "Cello", "Nuno", "K1"}


def test_the_commands(mge, person):
    shown = mge.text("communities", "--user-id", person)
    assert "Family: Ana, Maria, Oslo" in shown
    assert "Cobalt" not in shown
    (then,) = mge.json("communities", "--user-id", person, "--as-of", "2020-06")["results"]
    assert then["entities"] == ["Cobalt"]
    assert "Oslo <-[lives in]- Ana <-[sister]-" in mge.text("think", "Oslo", "--user-id", person)
    assert len(mge.json("think", "Oslo", "--user-id", person, "--max-hops", 1)["results"]) == 1
    assert "No communities" in mge("communities").err
    assert "max_hops" in mge("think", "Oslo", "--max-hops", 99).error


def test_the_tools(memory, person):
    tools = Toolbox(memory, user_id=person)
    first = tools.call("memory_communities", {"limit": 3})
    assert (first["total"], first["results"][0]["size"]) == (5, 4)
    assert "offset=3" in first["more"]
    rest = tools.call("memory_communities", {"offset": 3})
    assert [theme["name"] for theme in rest["results"]] == ["Projects: Borealis, Redis", "Tools: Helix, ThinkPad"]
    assert "more" not in rest
    near = tools.call("memory_think", {"seed": "Postgres"})["results"]
    assert ["Atlas -database-> Postgres", "Atlas -written_in-> Rust"] in [row["path"] for row in near]
    assert tools.call("memory_think", {"seed": "Postgres", "as_of": "2019"})["results"] == []


def test_the_async_calls(neo4j_settings, memory, person):
    async def ask():
        async with AsyncMemory(neo4j_settings) as engine:
            return await engine.communities(user_id=person), await engine.think("Ana", user_id=person)

    assert asyncio.run(ask()) == (memory.communities(user_id=person), memory.think("Ana", user_id=person))
