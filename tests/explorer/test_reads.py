"""`Memory.explore`."""

import uuid
from collections import Counter

import pytest

from memgraph_engine import InvalidInputError, NotFoundError
from memgraph_engine.recall.browsing import entities, excerpt
from memgraph_engine.store.queries import bind
from memgraph_engine.store.transaction import Transaction
from tests.explorer.life import tell_life
from tests.store.test_plans import hits_of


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


def test_a_remark_is_in_the_log_and_not_in_the_graph(memory, user):
    memory.add("why is the printer making that noise", user_id=user)
    assert [row["remark"] for row in memory.explore.log(user_id=user)["memories"].values()] == [True]
    assert memory.explore.graph(user_id=user)["results"] == []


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
    assert memory.explore.entity("ana", user_id=life[0], top_k=2) == {
        "results": whole[-2:],
        "truncated": True,
        "names": ["Ana"],
    }
    assert memory.explore.entity("ana", user_id=life[0], top_k=4) == {
        "results": whole,
        "truncated": False,
        "names": ["Ana"],
    }


def test_expanding_a_hub_costs_the_same_when_it_and_the_memory_are_four_times_as_large(memory, user, monkeypatch):
    # Small bounds, so that a small memory is already past them.
    monkeypatch.setattr(entities, "_READ", 30)
    monkeypatch.setattr(excerpt, "_SAMPLED_FACTS", 30)
    monkeypatch.setattr(excerpt, "_HUB_DEGREE", 30)
    hits, run = Counter(), Transaction.run

    def profiled(tx, name, /, **parameters):
        text, given = bind(name, parameters, tx.dialect)
        hits[name] += hits_of(tx._inner.run(f"PROFILE {text}", given).consume().profile)
        return run(tx, name, **parameters)

    def cost(numbers):
        told = [claim for n in numbers for claim in ((f"P{n}", "likes", f"Q{n}"), ("me", "likes", f"Tea {n}"))]
        memory.add_facts({"subject": s, "predicate": p, "object": o, "user_id": user} for s, p, o in told)
        hits.clear()
        with monkeypatch.context() as patched:
            patched.setattr(Transaction, "run", profiled)
            assert len(memory.explore.graph(user_id=user, top_k=16, around=["me"])["results"]) == 36
            latest = memory.explore.entity("me", user_id=user, top_k=5)
        assert [row["claims"][0]["object"] for row in latest["results"]] == [f"Tea {n}" for n in numbers[-5:]]
        return dict(hits)

    small, large = cost(range(70)), cost(range(70, 280))
    assert {"busiest_entities", "facts_near_entities", "latest_facts_of_entity"} <= large.keys()
    assert {name: (small[name], count) for name, count in large.items() if count > 1.25 * small[name] + 20} == {}


def test_a_narrow_scope_finds_its_part_of_a_hubs_timeline(memory, user, monkeypatch):
    monkeypatch.setattr(entities, "_READ", 4)
    memory.add_fact("me", "likes", "chess", user_id=user, agent_id="coach")
    memory.add_facts({"subject": "me", "predicate": "likes", "object": f"Tea {n}", "user_id": user} for n in range(9))
    found = memory.explore.entity("me", user_id=user, agent_id="coach", top_k=1)
    assert ([row["claims"][0]["object"] for row in found["results"]], found["truncated"]) == (["chess"], False)


def test_names_are_found_by_any_part_but_only_those_that_the_scope_may_see(memory, user):
    told = [
        ("Joana", "likes", "C++ (.*)"),
        ("Joana", "likes", "tea"),
        ("Ána", "likes", "tea"),
        ("me", "takes", "Anafranil"),
    ]
    memory.add_facts({"subject": s, "predicate": p, "object": o, "user_id": user} for s, p, o in told)
    memory.add_fact("Anatole", "likes", "tea", user_id=user, agent_id="other")
    assert memory.add("Forget that I take Anafranil", user_id=user)["forgotten"]

    def found(text, **more):
        return memory.explore.entities(text, **{"user_id": user, **more})["results"]

    assert (found("ANA"), found("ana", top_k=1)) == (["Anatole", "Ána", "Joana"], ["Anatole"])
    assert (found("(.*"), found(".+"), found("\\E")) == (["C++ (.*)"], [], [])
    assert (found("ana", agent_id="other"), found("ana", user_id=f"{user}-b")) == (["Anatole"], [])
    with pytest.raises(InvalidInputError, match="empty"):
        found(" ")


def test_the_log_comes_with_what_it_gave(memory, life):
    owner, ids = life
    page = memory.explore.log(user_id=owner, top_k=2, offset=1)
    assert page.pop("memories") == {ids[town]: memory.get(ids[town]) for town in ("Faro", "Braga")}
    assert page == memory.log.list(user_id=owner, top_k=2, offset=1)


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
