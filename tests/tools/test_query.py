"""`Memory.query` and `mge query`."""

import json
import socket

import pytest

from memgraph_engine import InvalidInputError
from memgraph_engine.adapters.cli.app import run
from memgraph_engine.store import free_query
from memgraph_engine.store.free_query_plan import check_plan


@pytest.fixture
def owner(memory, user):
    memory.add_fact("Ana", "works_at", "Acme", user_id=user)
    return {"owner": f"user:{user}"}


def test_results_are_json_without_embeddings(memory, owner):
    text = """
        MATCH (fact:MemFact {owner: $owner}), path = (:MemEntity {owner: $owner})-[edge:RELATES]->()
        RETURN fact, edge, path, fact.embedding AS vector, {deep: [properties(fact)]} AS nested,
               date('2024-03-15') AS day, duration('P1D') AS span, point({x: 1, y: 2}) AS place, 0.0 / 0 AS odd,
               [n IN range(1, 20) | 0.5] AS scores
    """
    result = memory.query(text, owner)
    (row,) = result["results"]
    assert len(json.dumps(result, allow_nan=False)) < 6_000
    assert (row["fact"]["labels"], row["fact"]["properties"]["text"]) == (["MemFact"], "Ana works at Acme")
    assert row["nested"]["deep"] == [row["fact"]["properties"]]
    assert not {"embedding", "terms"} & set(row["fact"]["properties"])
    assert row["path"]["relationships"] == [row["edge"]]
    assert [node["properties"]["name"] for node in row["path"]["nodes"]] == ["Ana", "Acme"]
    assert (row["vector"], row["scores"]) == ("<vector of 768>", [0.5] * 20)
    assert (row["day"], row["span"], row["odd"], row["place"]["coordinates"]) == ("2024-03-15", "P1D", "nan", [1, 2])


@pytest.mark.parametrize(
    "text",
    [
        "MATCH (n:MemEntity {owner: $owner}) WHERE n.name <> 'LOAD CSV FROM' RETURN n.name ORDER BY n.name SKIP 1;",
        "MATCH (a {owner: $owner, name: 'Ana'}), (b {name: 'Acme'}), p = shortestPath((a)-[*]-(b)) RETURN length(p)",
        "MATCH p = SHORTEST 1 (a:MemEntity {owner: $owner})((x)-[:RELATES]->(y) WHERE x <> y)+(b) RETURN length(p)",
        "MATCH (a:MemFact {owner: $owner}) OPTIONAL MATCH (a)-[*1..2]->(b) RETURN DISTINCT a.text, COUNT { (a)--() }",
        "// CREATE in a comment\nCALL () { RETURN 1 AS n UNION RETURN 1 AS n } RETURN sum(n), 'CALL x()' AS s",
        "CALL db.labels() YIELD label WHERE label = 'MemFact' RETURN label",
    ],
)
def test_ordinary_reads_run(memory, owner, text):
    assert len(memory.query(text, owner)["results"]) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("MATCH (n:MemFact {owner: $owner}) DETACH DELETE n", "only read"),
        ("MATCH (n:MemFact {owner: $owner}) CALL (n) { SET n.text = 'x' } RETURN 1", "only read"),
        ("MATCH (n:MemFact {owner: $owner}) CALL db.create.setNodeVectorProperty(n, 'v', [1.0]) RETURN 1", "only read"),
        ("CREATE INDEX unwanted FOR (n:MemFact) ON n.text", "only read"),
        ("SHOW USERS", "only read"),
        ("SHOW SETTINGS", "ShowSettings"),
        ("TERMINATE TRANSACTIONS 'neo4j-transaction-0'", "TerminateTransactions"),
        ("UNWIND [1] AS n CALL (n) { RETURN n AS m } IN TRANSACTIONS RETURN m", "only read"),
        ("CALL dbms.listConfig()", "only read"),
        ("CALL `db`.`info`()", "cannot call db.info"),
        ("RETURN [n IN [1] | COLLECT { CALL db.info() YIELD name RETURN name }] AS found", "CALL inside"),
        ("RETURN 1; MATCH (n:MemFact {owner: $owner}) DETACH DELETE n", "one statement"),
        ("PROFILE MATCH (n:MemFact {owner: $owner}) DETACH DELETE n", "cannot run"),
        ("MATCH (n RETURN n", "Invalid input"),
        ("RETURN $missing", "missing"),
        ("RETURN 1 / 0", "zero"),
    ],
)
def test_anything_else_is_refused(memory, owner, text, message):
    with pytest.raises(InvalidInputError, match=message):
        memory.query(text, owner)
    assert memory.query("MATCH (n:MemFact {owner: $owner}) RETURN n.text AS text", owner)["results"] == [
        {"text": "Ana works at Acme"}
    ]


@pytest.mark.parametrize(
    "text",
    [
        "LOAD CSV FROM $url AS line RETURN line",
        "load /* and */\n\\u0043SV WITH HEADERS FROM $url AS line RETURN line",
        "RETURN COLLECT { LOAD CSV FROM $url AS line RETURN line } AS lines",
        "RETURN [n IN [1] | COLLECT { load\ncsv with headers from $url AS line RETURN line }] AS lines",
        "MATCH p = (:MemEntity)-[*1..2]->() WHERE all(n IN nodes(p) WHERE n.x = {nested}) RETURN p",
        "MATCH (:MemEntity)((a)-[r WHERE r.x = {nested}]-(b))+() RETURN a",
        "MATCH p = SHORTEST 1 (:MemEntity)((a)-[r WHERE r.x = {nested}]-(b))+() RETURN p",
        "MATCH p = SHORTEST 1 (:MemEntity)((a)--(b WHERE b.x = a.x + {nested}))+() RETURN p",
        "MATCH (a:MemEntity) OPTIONAL MATCH (a)-->(b) WHERE b.x = {nested} RETURN b",
        "MATCH (a:MemEntity)-[:$(toString({nested}))]->(b) RETURN b",
    ],
)
def test_files_and_urls_are_never_opened(memory, owner, tmp_path, text):
    text = text.replace("{nested}", "head([one IN [1] | COUNT { LOAD CSV FROM $url AS line RETURN line }])")
    file = tmp_path / "private.csv"
    file.write_text("a,b\n")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for url in (file.as_uri(), f"http://127.0.0.1:{listener.getsockname()[1]}/private.csv"):
            with pytest.raises(InvalidInputError, match="cannot load files or URLs"):
                memory.query(text, {"url": url})
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_plugins_function_is_refused():
    plan = {"operatorType": "Projection@neo4j", "args": {"Details": "`my`.Plugin.run($text) AS x"}}
    check_plan("r", plan, ["other.run"])
    with pytest.raises(InvalidInputError, match=r"my\.plugin\.run"):
        check_plan("r", plan, ["my.plugin.run"])


def test_rows_and_size_are_limited(memory, monkeypatch):
    endless = memory.query("UNWIND range(1, 2000000000) AS n RETURN n", max_rows=3)
    assert endless == {"columns": ["n"], "results": [{"n": 1}, {"n": 2}, {"n": 3}], "truncated": True}
    assert not memory.query("UNWIND range(1, 3) AS n RETURN n", max_rows=3)["truncated"]
    monkeypatch.setattr(free_query, "MOST_RESULT_CHARS", 2_500)
    large = memory.query("UNWIND range(1, 9) AS n RETURN $text AS text", {"text": "x" * 1_000})
    assert (len(large["results"]), large["truncated"]) == (2, True)


def test_time_is_limited(memory):
    with pytest.raises(InvalidInputError, match=r"more than 0\.3 s"):
        memory.query("UNWIND range(1, 2000000000) AS n RETURN count(n)", timeout=0.3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"cypher": " "}, "empty"),
        ({"parameters": [1]}, "parameters must be a dictionary"),
        ({"parameters": {"n": 2**70}}, "64 bits"),
        ({"max_rows": -1}, "max_rows"),
        ({"timeout": 0}, "timeout"),
    ],
)
def test_bad_arguments(memory, arguments, message):
    with pytest.raises(InvalidInputError, match=message):
        memory.query(**{"cypher": "RETURN 1", **arguments})
    assert memory.query("RETURN 1 AS n")["results"] == [{"n": 1}]


def test_the_command(neo4j_env, monkeypatch, capsys):
    for name, value in neo4j_env.items():
        monkeypatch.setenv(name, value)
    text = "UNWIND range(1, 3) AS n RETURN n, $text AS text"
    assert run(["query", text, "--max-rows", "2", "--parameters", '{"text": "a\\nb"}']) == 0
    printed = capsys.readouterr()
    assert printed.out == 'n\ttext\n1\t"a\\nb"\n2\t"a\\nb"\n'
    assert "more than these 2 rows" in printed.err
