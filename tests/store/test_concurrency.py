import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from memgraph_engine import Memory, StoreError
from memgraph_engine.store.transaction import Transaction
from tests.writing.checks import check_graph, one

WRITER = """
import sys
from memgraph_engine import Memory
from tests.writing.checks import Words

with Memory(embedder=Words()) as memory:
    print("ready", flush=True)
    sys.stdin.read()
    for step in range(4):
        memory.add_fact("Ana", "lives_in", f"Town {sys.argv[1]} {step}", user_id="shared")
        memory.add_fact("Ana", "likes", "tea", user_id="shared")
"""
SCHEMA = "SHOW INDEXES YIELD name, state, properties WHERE name STARTS WITH 'mem_' RETURN * ORDER BY name"


def check_one_timeline(memory, cypher, user, writes):
    rows = memory.timeline("Ana", user_id=user)["results"]
    homes = [row for row in rows if "lives in" in row["memory"]]
    assert len(homes) == writes
    assert [row["valid_to"] for row in homes] == [row["valid_from"] for row in homes[1:]] + [None]
    assert len(one({"results": [row for row in rows if row not in homes]})["sources"]) == writes
    check_graph(cypher, user)


def test_processes_set_up_a_new_store_at_once_and_share_an_owner(memory, cypher, empty_store, neo4j_env, pytestconfig):
    schema = cypher(SCHEMA)
    cypher("MATCH (store:MemStore) DELETE store")
    for kind, plural in (("CONSTRAINT", "CONSTRAINTS"), ("INDEX", "INDEXES")):
        for row in cypher(f"SHOW {plural} YIELD name WHERE name STARTS WITH 'mem_'"):
            cypher(f"DROP {kind} {row['name']}")
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": neo4j_env, "cwd": pytestconfig.rootpath}
    with ExitStack() as stack:
        writers = [stack.enter_context(subprocess.Popen([sys.executable, "-c", WRITER, n], **options)) for n in "abcd"]
        assert [writer.stdout.readline().strip() for writer in writers] == [b"ready"] * 4
        for writer in writers:
            writer.stdin.close()
    assert [writer.returncode for writer in writers] == [0] * 4
    assert cypher(SCHEMA) == schema
    check_one_timeline(memory, cypher, "shared", 16)


def test_threads_share_a_memory_and_an_owner(memory, cypher, user):
    def write(number):
        memory.add_fact("Ana", "lives_in", f"Town {number}", user_id=user, run_id=f"r{number % 3}")
        return one(memory.add_fact("Ana", "likes", "tea", user_id=user))["event"]

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(write, range(16))) == ["ADD"] + ["NOOP"] * 15
    check_one_timeline(memory, cypher, user, 16)


def test_reads_and_writes_race_with_the_erasure_of_their_owner(memory, cypher, user):
    def write(number):
        memory.add_fact("Ana", "lives_in", f"Town {number}", user_id=user)
        if number % 2:
            memory.delete_all(user_id=user)
        else:
            assert all("Town" in row["memory"] for row in memory.get_all(user_id=user)["results"])

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(24)))
    memory.add_fact("Ana", "lives_in", "Oslo", user_id=user)
    assert one(memory.get_all(user_id=user))["memory"] == "Ana lives in Oslo"
    check_graph(cypher, user)


def test_a_newer_store_is_refused_untouched(memory, neo4j_settings, cypher, user):
    memory.add_fact("Ana", "likes", "tea", user_id=user)
    everything = "MATCH (n) WHERE n.owner = $owner OR n:MemStore RETURN properties(n) ORDER BY elementId(n)"
    cypher("MATCH (store:MemStore) SET store.schema_version = store.schema_version + 1")
    try:
        before = cypher(everything, owner=f"user:{user}")
        with Memory(neo4j_settings) as fresh:
            for client in (fresh, memory):
                with pytest.raises(StoreError, match="Upgrade memgraph-engine"):
                    client.add_fact("Ana", "likes", "jazz", user_id=user)
                with pytest.raises(StoreError, match="Upgrade memgraph-engine"):
                    client.reset()
        assert cypher(everything, owner=f"user:{user}") == before
    finally:
        cypher("MATCH (store:MemStore) SET store.schema_version = store.schema_version - 1")


@pytest.mark.parametrize(("name", "field"), [("candidates", "facts"), ("walk", 0), ("search_overview", "entities")])
def test_a_read_that_meets_a_node_as_it_is_deleted_is_made_again(memory, user, monkeypatch, name, field):
    """The moment cannot be hit at will, so the null that Neo4j then gives is put into its answer."""
    memory.add_fact("Ana", "lives_in", "Oslo", user_id=user)
    run, tears = Transaction.run, [1, 2]

    def torn(tx, query, /, **parameters):
        records = run(tx, query, **parameters)
        if query == name and tears and tears.pop():
            records[0][field][0][0] = None
        return records

    monkeypatch.setattr(Transaction, "run", torn)
    assert (memory.chat("Where does Ana live?", user_id=user)["answer"], tears) == ("Oslo", [])
