"""`Memory.explore`."""

import uuid

import pytest

from memgraph_engine import InvalidInputError, NotFoundError
from tests.explorer.life import tell_life


@pytest.fixture(scope="module")
def life(memory):
    user = f"u-{uuid.uuid4().hex[:10]}"
    return user, tell_life(memory, user)


def claims(graph):
    names = {entity["id"]: entity["name"] for entity in graph["entities"]}
    return {(names[edge["source"]], edge["predicate"], names[edge["target"]]) for edge in graph["edges"]}


def homes(graph):
    return {place for subject, predicate, place in claims(graph) if (subject, predicate) == ("user", "lives_in")}


@pytest.mark.parametrize(
    ("times", "home"),
    [
        ({}, {"Berlin"}),
        ({"reference_date": "2019"}, set()),
        ({"reference_date": "2022"}, {"Lisbon"}),
        ({"reference_date": "2024"}, {"Berlin"}),
        ({"reference_date": "2024", "known_at": "2024"}, {"Lisbon"}),
    ],
)
def test_the_graph_shows_what_get_all_lists_at_both_times(memory, life, times, home):
    graph = memory.explore.graph(user_id=life[0], **times)
    assert (homes(graph), graph["truncated"]) == (home, False)
    assert graph["results"] == memory.get_all(user_id=life[0], **times)["results"]


def test_entities_have_the_communities_that_are_listed(memory, life):
    graph, listed = memory.explore.graph(user_id=life[0]), memory.communities(user_id=life[0])["results"]
    members = {name: community["id"] for community in listed for name in community["entities"]}
    assert {entity["name"]: entity["community"] for entity in graph["entities"]} == {"user": None, **members}
    assert graph["communities"] == {community["id"]: community["name"] for community in listed}


def test_an_ended_memory_is_drawn_when_asked_for_but_never_another_owners(memory, life, user):
    owner, ids = life
    graph = memory.explore.graph(user_id=owner, memory_ids=[ids["Lisbon"]])
    assert [edge["memory_id"] for edge in graph["edges"] if not edge["holds"]] == [ids["Lisbon"]]
    assert memory.explore.graph(user_id=user, memory_ids=[ids["Berlin"]], around=["Ana"])["results"] == []
    with pytest.raises(NotFoundError):
        memory.explore.memory(ids["Berlin"], user_id=user)


def test_a_large_memory_is_cut_with_variety_and_opens_further(memory, user):
    told = [("me", "sister", "Ana"), *(("me", "likes", f"Tea {number}") for number in range(50))]
    memory.add_facts({"subject": s, "predicate": p, "object": o, "user_id": user} for s, p, o in told)
    memory.add_fact("me", "likes", "Secret", user_id=user, agent_id="other")
    first, once, twice = (memory.explore.graph(user_id=user, top_k=8, around=["me"] * n) for n in range(3))
    assert [len(graph["results"]) for graph in (first, once, twice)] == [8, 28, 48]
    assert ("user", "sister", "Ana") in claims(first)
    assert claims(first) < claims(once) < claims(twice)
    assert (first["truncated"], [one["name"] for one in first["entities"] if one["has_more"]]) == (True, ["user"])
    narrowed = memory.explore.graph(user_id=user, agent_id="other", top_k=8, around=["me"])
    assert claims(narrowed) == {("user", "likes", "Secret")}


def test_a_cut_graph_is_still_full_when_both_clocks_are_back(memory, user):
    towns = ({"subject": f"P{n}", "object": f"T{n}", "valid_from": str(1950 + n)} for n in range(40))
    memory.add_facts({**town, "predicate": "lives_in", "timestamp": "2020", "user_id": user} for town in towns)
    graph = memory.explore.graph(user_id=user, top_k=4, reference_date="1955", known_at="2021")
    assert [row["valid_from"] <= "1955-01-02" for row in graph["results"]] == [True] * 4


def test_moments_are_the_changes_on_each_clock(memory, life):
    moments = {clock: [at[:7] for at in times] for clock, times in memory.explore.moments(user_id=life[0]).items()}
    assert moments == {
        "valid": ["2020-01", "2021-01", "2021-06", "2022-01", "2023-01"],
        "recorded": ["2020-01", "2021-01", "2021-06", "2022-02", "2022-03", "2025-01"],
    }


def test_an_entity_gives_the_end_of_its_timeline(memory, life):
    whole = memory.timeline("Ana", user_id=life[0])["results"]
    assert memory.explore.entity("ana", user_id=life[0], top_k=2) == {"results": whole[-2:], "truncated": True}
    assert memory.explore.entity("ana", user_id=life[0], top_k=4) == {"results": whole, "truncated": False}


def test_a_memory_has_its_weight_and_the_wording_of_the_time(memory, user):
    told = memory.add_fact("me", "likes", "tea", text="I like tea", confidence=0.5, user_id=user, timestamp="2024")
    memory_id = told["results"][0]["id"]
    memory.update(memory_id, "I like green tea")
    (fading,) = (row for rows in memory.upkeep.weights(user_id=user).values() for row in rows)
    assert memory.explore.memory(memory_id, user_id=user) == fading
    assert memory.explore.memory(memory_id, user_id=user, known_at="2024-06")["memory"] == "I like tea"


def test_owners_are_scopes(memory, user):
    memory.add_fact("me", "likes", "tea", agent_id=f"a:{user}")
    assert {"agent_id": f"a:{user}"} in memory.explore.owners(top_k=2000)["results"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"around": "Ana"}, "must be a list"),
        ({"around": ["x"] * 51}, "limit is 50"),
        ({"top_k": 2001}, "limit is 2,000"),
    ],
)
def test_bad_arguments_are_named(memory, user, arguments, cause):
    with pytest.raises(InvalidInputError, match=cause):
        memory.explore.graph(user_id=user, **arguments)
