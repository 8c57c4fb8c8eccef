import asyncio

from tests.mcp.test_server import call, connect


def test_a_server_in_a_lane_offers_and_finds_only_what_fits_it(neo4j_env, memory, user):
    memory.register_lane("trips", user_id=user, persona="travel agent")
    for text in "I always fly from Gatwick.", "My dog is called Pickle.":
        memory.add(text, infer=False, user_id=user)

    async def story():
        async with connect("stdio", neo4j_env, "--user-id", user, "--lane", "trips") as session:
            assert "memory_handoff" not in [tool.name for tool in (await session.list_tools()).tools]
            return await call(session, "memory_search", query="dog")

    assert [row["memory"] for row in asyncio.run(story())["results"]] == ["I always fly from Gatwick."]
