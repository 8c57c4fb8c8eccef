"""Neo4j 2026.02 filters inside a vector index, but lacks the index options of later releases."""

from memgraph_engine import Memory
from tests.servers.launcher import running


def test_a_store_is_made_in_the_home_database_and_searched(tmp_path):
    with (
        running("2026.02", tmp_path, {"initial.dbms.default_database": "a1b2c3d4"}) as server,
        Memory(server.settings()) as memory,
    ):
        memory.add("I live in Oslo.", user_id="ana", timestamp="2024-01-01")
        memory.add("I moved to Lisbon.", user_id="ana", timestamp="2025-01-01")
        assert memory.search("Where do I live?", user_id="ana")["results"][0]["memory"] == "I moved to Lisbon."
        assert "Lisbon" in repr(memory.recall("Find a gym near my home", user_id="ana"))
        memory.consolidate(user_id="ana")
        (index,) = server.cypher("SHOW VECTOR INDEXES YIELD name, options")
        assert index["name"] == "mem_fact_embedding"
        assert index["options"]["indexConfig"]["vector.quantization.enabled"] is False
