import asyncio

import pytest

from memgraph_engine import AsyncMemory, InvalidInputError, NotFoundError
from tests.lanes.household import FACTS


def names(memory, user):
    return [lane["name"] for lane in memory.lanes.list(user_id=user)["results"]]


def test_a_lane_is_registered_replaced_and_removed(memory, user, cypher):
    first = memory.register_lane("a'} //", user_id=user, persona="personal trainer")
    assert first["areas"][0] == "fitness"
    second = memory.register_lane("a'} //", user_id=user, domain="gardening", scope_tags=["bonsai"])
    assert second == first | {"persona": None, "domain": "gardening", "scope_tags": ["bonsai"], "areas": ["gardening"]}
    assert memory.lanes.list(user_id=user) == {"results": [second]}
    assert names(memory, f"other-{user}") == []

    memory.lanes.remove("a'} //", user_id=user)
    assert cypher("MATCH (n:MemLane|MemOwner {owner: $owner}) RETURN n", owner=f"user:{user}") == []
    with pytest.raises(NotFoundError):
        memory.lanes.remove("a'} //", user_id=user)


def test_what_a_persona_rules_out_is_not_derived(memory, user):
    lane = memory.register_lane(
        "a", user_id=user, persona="Plans my trips, but never anything about taxes or investing"
    )
    assert lane["areas"] == ["travel"]


def test_a_secret_in_a_persona_is_not_stored(memory, user):
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    assert key not in memory.register_lane("a", user_id=user, persona=f"Code reviewer. Token: {key}")["persona"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"persona": None}, "needs a persona"),
        ({"persona": "x" * 2_001}, "limit is 2,000"),
        ({"name": "*"}, "every lane"),
        ({"name": 3}, "must be text"),
        ({"user_id": None}, "name a user_id"),
        ({"scope_tags": "payments"}, "must be a list"),
        ({"scope_tags": [" "]}, "is empty"),
        ({"scope_tags": ["tag"] * 51}, "limit is 50"),
    ],
)
def test_bad_input_is_named_and_nothing_is_stored(memory, user, arguments, cause):
    with pytest.raises(InvalidInputError, match=cause):
        memory.register_lane(**{"name": "a", "user_id": user, "persona": "cook", **arguments})
    assert names(memory, user) == []


def test_lanes_go_with_the_user_and_come_back_from_an_export(memory, user, tmp_path):
    lane = memory.register_lane("ops", user_id=user, persona="on-call engineer", scope_tags=["Ledger"])
    memory.add("The cache is in Redis.", infer=False, user_id=user, agent_id="hermes")
    memory.delete_all(user_id=user, agent_id="hermes")
    memory.transfer.export_file(tmp_path / "export", user_id=user)
    memory.delete_all(user_id=user)
    assert names(memory, user) == []
    memory.transfer.import_file(tmp_path / "export")
    assert memory.lanes.list(user_id=user)["results"] == [lane]


def test_the_async_forms(neo4j_settings, memory, user):
    async def story():
        async with AsyncMemory(neo4j_settings) as engine:
            lane = await engine.register_lane("trips", user_id=user, persona="travel agent")
            assert await engine.lanes.list(user_id=user) == {"results": [lane]}
            assert (await engine.recall("Where am I flying?", user_id=user, lane="trips"))["abstained"]
            await engine.lanes.remove("trips", user_id=user)

    asyncio.run(story())
    assert names(memory, user) == []


def test_the_commands(mge, sam):
    assert "areas: travel" in mge.text("lanes", "add", "trips", "travel agent", "--tag", "Interrail")
    assert mge.json("lanes")["results"][0]["scope_tags"] == ["Interrail"]
    assert "Put options after" in mge("lanes", "--user-id", sam, "remove", "trips").error
    mge.text("lanes", "remove", "trips")
    assert "no lane 'trips'" in mge("ask", "Where to?", "--lane", "trips").error

    shown = mge.text("lanes", "show", "trips", "--user-id", sam)
    assert FACTS["trips"][0] in shown
    assert "why: " in shown
    in_lane = ("--lane", "trips", "--user-id", sam)
    assert "overnight" in mge.text("recall", "Anything to keep in mind?", "--task-tag", "flights", *in_lane)
    assert "epilepsy" not in mge.text("search", "epilepsy", *in_lane)
