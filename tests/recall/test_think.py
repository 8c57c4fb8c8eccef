import pytest

from memgraph_engine import InvalidInputError
from tests.communities.life import tell

SISTER, PARTNER, EMPLOYER, TOWN, COUNTRY = CHAIN = [
    ("me", "sister", "Ana"),
    ("Ana", "partner", "Rui"),
    ("Rui", "works_at", "Acme"),
    ("Acme", "located_in", "Bergen"),
    ("Bergen", "part_of", "Norway"),
]


def paths(result):
    return {row["id"]: [hop["id"] for hop in row["path"]] for row in result["results"]}


def test_from_an_entity_nearest_first_and_never_through_the_owner(memory, user):
    ids = tell(memory, user, [*CHAIN, ("me", "likes", "tea")])
    sister, partner, employer, town, country = (ids[claim] for claim in CHAIN)
    found = memory.think("ana", user_id=user)
    assert paths(found) == {
        sister: [sister],
        partner: [partner],
        employer: [partner, employer],
        town: [partner, employer, town],
    }
    scores = [row["score"] for row in found["results"]]
    assert 1 == scores[0] == scores[1] > scores[2] > scores[3] > 0
    assert country in paths(memory.think("Ana", user_id=user, max_hops=4))
    assert set(paths(memory.think("Ana", user_id=user, top_k=2))) == {sister, partner}
    assert set(paths(memory.think("me", user_id=user, max_hops=1))) == {sister, ids["me", "likes", "tea"]}


def test_from_a_memory_or_a_question(memory, user):
    ids = tell(memory, user, [*CHAIN, ("me", "likes", "tea")])
    assert set(paths(memory.think(ids[EMPLOYER], user_id=user, max_hops=1))) == {ids[PARTNER], ids[TOWN]}
    found = paths(memory.think("Where does Rui work?", user_id=user))
    assert found[ids[EMPLOYER]] == [ids[EMPLOYER]]
    assert found[ids[COUNTRY]] == [ids[EMPLOYER], ids[TOWN], ids[COUNTRY]]
    assert ids["me", "likes", "tea"] not in found
    assert memory.think("Zanzibar", user_id=user) == {"results": []}

    tell(memory, f"{user}-2", [("Kit", "knows", "Lou")])
    assert memory.think(ids[EMPLOYER], user_id=f"{user}-2") == {"results": []}


def test_a_memory_that_only_mentions_an_entity_is_reached(memory, user):
    ids = tell(memory, user, CHAIN[:3])
    (note,) = memory.add("What a view from the roof of Acme!", user_id=user, infer=False)["results"]
    (row,) = (row for row in memory.think("Ana", user_id=user)["results"] if row["id"] == note["id"])
    assert [hop["id"] for hop in row["path"]] == [ids[PARTNER], ids[EMPLOYER], note["id"]]
    assert row["path"][-1]["predicate"] == "mentioned_in"
    assert ids[EMPLOYER] in paths(memory.think(note["id"], user_id=user))
    assert "Acme" in memory.communities(user_id=user, reference_date="2999")["results"][0]["entities"]


def test_every_hop_is_in_scope_and_in_time(memory, user):
    old = {"valid_from": "2020", "timestamp": "2020"}
    ids = tell(memory, user, [PARTNER, TOWN], run_id="a", **old) | tell(memory, user, [EMPLOYER], run_id="b", **old)
    (moved,) = tell(memory, user, [("Rui", "works_at", "Globex")], valid_from="2023", timestamp="2024").values()

    def reached(**arguments):
        return set(paths(memory.think("Ana", user_id=user, **arguments)))

    assert reached() == {ids[PARTNER], moved}
    assert reached(reference_date="2022") == reached(known_at="2023-06") == set(ids.values())
    assert reached(reference_date="2022", run_id="a") == {ids[PARTNER]}
    assert ids[TOWN] not in paths(memory.think(ids[EMPLOYER], user_id=user, run_id="a"))


def test_a_hub_is_sampled_and_drowns_nothing(memory, user):
    crowd = [(f"P{number}", "lives_in", "London") for number in range(220)]
    ids = tell(memory, user, [*crowd, ("Ana", "lives_in", "London"), PARTNER, EMPLOYER])
    found = list(paths(memory.think("Ana", user_id=user, top_k=1000)))
    assert found[2] == ids[EMPLOYER]
    assert 3 < len(found) < 50


@pytest.mark.parametrize(
    ("seed", "arguments", "cause"),
    [(" ", {}, "seed is empty"), ("Ana", {"max_hops": 9}, "limit is 8"), ("Ana", {"top_k": -1}, "top_k")],
)
def test_bad_input(memory, user, seed, arguments, cause):
    with pytest.raises(InvalidInputError, match=cause):
        memory.think(seed, user_id=user, **arguments)
