"""Plans stay cached, so one that was made for an empty or a small store must also suit a large one."""

import re

import neo4j
import pytest

from memgraph_engine.store.queries import fixed_queries, fixed_query, named_queries

WHOLE_STORE = {"reset_batch", "stats_of_store", "all_owners", "export_tombstones"}
# Writes use these too, though their file does not fix their plans.
OTHERS = {"read_store", "claim_embedder"}
FRAGMENTS = {name for text in named_queries().values() for name in re.findall(r"<<(\w+)>>", text)}
QUERIES = sorted((fixed_queries() | OTHERS) - FRAGMENTS)


def operators(plan):
    yield plan["operatorType"].partition("@")[0]
    for child in plan.get("children", ()):
        yield from operators(child)


@pytest.fixture
def scans(neo4j_settings):
    def found():
        plans = {}
        for name in QUERIES:
            text = fixed_query(name)[0].replace("CYPHER replan=skip", "CYPHER replan=force EXPLAIN")
            plans[name] = [one for one in operators(driver.execute_query(text, given={}).summary.plan) if "Scan" in one]
        assert all(plans.pop(name) for name in WHOLE_STORE)
        return {name: scanning for name, scanning in plans.items() if scanning}

    auth = (neo4j_settings.neo4j_user, neo4j_settings.neo4j_password.get_secret_value())
    with neo4j.GraphDatabase.driver(neo4j_settings.neo4j_uri, auth=auth, notifications_min_severity="OFF") as driver:
        yield found


def test_only_queries_about_the_whole_store_scan(memory, empty_store, scans):
    assert {"lock_owner", "save_additions", "facts_in_order", "delete_turns"} <= set(QUERIES)
    assert scans() == {}
    memory.add_facts(
        {"subject": f"P{n % 8}", "predicate": "lives_in", "object": f"T{n}", "valid_from": "2020", "user_id": "u"}
        for n in range(12)
    )
    assert scans() == {}
