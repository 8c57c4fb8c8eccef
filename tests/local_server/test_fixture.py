import os

import neo4j

from memgraph_engine.settings import Settings


def test_the_suite_has_a_neo4j_and_none_of_the_users_settings(neo4j_env: dict[str, str]) -> None:
    login = (neo4j_env["MGE_NEO4J_USER"], neo4j_env["MGE_NEO4J_PASSWORD"])
    with neo4j.GraphDatabase.driver(neo4j_env["MGE_NEO4J_URI"], auth=login) as driver:
        assert driver.execute_query("RETURN 1 + 1 AS sum").records[0]["sum"] == 2
    assert "MGE_NEO4J_URI" not in os.environ
    assert Settings().home.name.startswith("mge-tests-")
