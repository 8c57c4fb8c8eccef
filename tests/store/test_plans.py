"""Plans stay cached, so one that was made for an empty or a small store must also suit a large one."""

import re
from collections import defaultdict

import neo4j
import pytest

from memgraph_engine.store.queries import bind, fixed_queries, fixed_query, named_queries
from memgraph_engine.store.transaction import Transaction

WHOLE_STORE = {"reset_batch", "stats_of_store", "all_owners", "export_tombstones", "count_unread_turns"}
# Writes use these too, though their file does not fix their plans.
OTHERS = {"read_store", "claim_embedder"}
FRAGMENTS = {name for text in named_queries().values() for name in re.findall(r"<<(\w+)>>", text)}
QUERIES = sorted((fixed_queries() | OTHERS) - FRAGMENTS)


def operators(plan):
    yield plan["operatorType"].partition("@")[0]
    for child in plan.get("children", ()):
        yield from operators(child)


@pytest.fixture
def scans(neo4j_settings, memory):
    def found():
        plans, dialect = {}, memory._engine.database.dialect
        for name in QUERIES:
            # On 5.26, binding writes each label into the text.
            labels = defaultdict(lambda: "MemEntity")
            text = bind(name, labels, dialect)[0] if name in fixed_queries() else fixed_query(name, dialect)[0]
            text = text.replace("CYPHER replan=skip", "CYPHER replan=force EXPLAIN")
            plans[name] = [one for one in operators(driver.execute_query(text, given={}).summary.plan) if "Scan" in one]
        assert all(plans.pop(name) for name in WHOLE_STORE)
        return {name: scanning for name, scanning in plans.items() if scanning}

    auth = (neo4j_settings.neo4j_user, neo4j_settings.neo4j_password.get_secret_value())
    with neo4j.GraphDatabase.driver(neo4j_settings.neo4j_uri, auth=auth, notifications_min_severity="OFF") as driver:
        yield found


def test_only_queries_about_the_whole_store_scan(memory, empty_store, scans):
    assert {"lock_owner", "save_additions", "facts_in_order", "delete_turns"} <= set(QUERIES)
    assert scans() == {}


def hits_of(plan):
    return plan.get("dbHits", 0) + sum(map(hits_of, plan.get("children", ())))


def test_a_profiled_recall_scans_nothing_and_costs_the_same_beside_a_larger_owner(memory, user, monkeypatch):
    memory.add_many({"messages": text, "user_id": user} for text in ("My sister is Ana", "Ana lives in Oslo"))
    profiles, run = {}, Transaction.run

    def profiled(tx, name, /, **parameters):
        text, given = bind(name, parameters, tx.dialect)
        options, _, rest = text.replace("\nCYPHER ", " CYPHER ", 1).partition("\n")
        if name in fixed_queries() and name != "count_uses":
            profiles[name] = tx._inner.run(f"PROFILE {options}\n{rest}", given).consume().profile
        return run(tx, name, **parameters)

    def cost():
        with monkeypatch.context() as patched:
            patched.setattr(Transaction, "run", profiled)
            assert "Oslo" in memory.recall("Where does my sister live?", user_id=user)["text"]
        assert {"search_overview", "walk", "candidates", "facts_with_sources"} <= set(profiles)
        assert [one for plan in profiles.values() for one in operators(plan) if "Scan" in one] == []
        return sum(map(hits_of, profiles.values()))

    alone = cost()
    memory.add_facts(
        {"subject": f"Ana {n}", "predicate": "lives_in", "object": "Oslo", "user_id": f"{user}-large"}
        for n in range(300)
    )
    assert 0 < cost() <= 1.1 * alone
