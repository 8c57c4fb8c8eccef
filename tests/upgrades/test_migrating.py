import subprocess
import sys
from contextlib import ExitStack

import neo4j
import pytest

from memgraph_engine.store.schema import current_version
from tests.http.harness import eventually

# A later release, whose migration waits at a gate and counts how often it has run.
NEWER_ENGINE = """
from memgraph_engine import Settings
from memgraph_engine.store import database, queries, schema

queries.migrations()[schema.current_version() + 1] = ["MATCH (gate:Gate) SET gate.runs = gate.runs + 1"]
database.Database(Settings()).read(lambda tx: tx.run("ping"))
"""
WAITING = "SHOW TRANSACTIONS YIELD status, currentQuery WHERE status STARTS WITH 'Blocked' RETURN currentQuery"


@pytest.mark.parametrize("first_dies", [False, True])
def test_a_second_process_waits_for_a_migration(cypher, neo4j_settings, neo4j_env, first_dies):
    def start_and_see_waiting(count):
        process = stack.enter_context(subprocess.Popen([sys.executable, "-c", NEWER_ENGINE], env=neo4j_env))
        stack.callback(process.kill)
        return process, eventually(lambda: len(waiting := cypher(WAITING)) == count and waiting)

    auth = (neo4j_settings.neo4j_user, neo4j_settings.neo4j_password.get_secret_value())
    with ExitStack() as stack:
        reset = "MATCH (gate:Gate), (store:MemStore) SET store.schema_version = $version DELETE gate"
        stack.callback(cypher, reset, version=current_version())
        cypher("CREATE (:Gate {runs: 0})")
        driver = stack.enter_context(neo4j.GraphDatabase.driver(neo4j_settings.neo4j_uri, auth=auth))
        closed_gate = stack.enter_context(stack.enter_context(driver.session()).begin_transaction())
        closed_gate.run("MATCH (gate:Gate) SET gate.runs = 0").consume()
        first, _ = start_and_see_waiting(1)
        second, waiting = start_and_see_waiting(2)
        assert sum("Gate" in row["currentQuery"] for row in waiting) == 1
        if first_dies:
            first.kill()
            first.wait()
        closed_gate.rollback()
        assert (second.wait(), first.wait() != 0) == (0, first_dies)
        state = cypher("MATCH (gate:Gate), (store:MemStore) RETURN gate.runs AS runs, store.schema_version AS version")
        assert state == [{"runs": 1, "version": current_version() + 1}]
