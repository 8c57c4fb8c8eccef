"""A server that insists on TLS, has no database called neo4j, and reads queries as Cypher 25."""

import re
from functools import partial

import pytest

from memgraph_engine import Memory, MemoryEngineError, StoreError
from memgraph_engine.store.queries import named_queries, query
from tests.servers.certificates import Authority
from tests.servers.launcher import PINNED, running
from tests.store.other_tools import check_left_alone
from tests.writing.checks import Words, texts

THEIR_INDEXES = (
    "INDEX entity_uuid FOR (n:Entity) ON (n.uuid)",
    "INDEX mention_uuid FOR ()-[e:MENTIONS]-() ON (e.uuid)",
    "FULLTEXT INDEX edge_name_and_fact FOR ()-[e:RELATES_TO]-() ON EACH [e.name, e.fact, e.group_id]",
    "INDEX entity_single FOR (n:__Entity__) ON (n.user_id)",
)


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority") / "ours.pem")


@pytest.fixture(scope="module")
def server(authority, tmp_path_factory):
    keys = tmp_path_factory.mktemp("keys")
    authority.certify("127.0.0.1", keys)
    configuration = {
        "server.bolt.tls_level": "REQUIRED",
        "dbms.ssl.policy.bolt.enabled": "true",
        "dbms.ssl.policy.bolt.base_directory": keys.as_posix(),
        "initial.dbms.default_database": "memories",
        "db.query.default_language": "CYPHER_25",
    }
    with running(PINNED, tmp_path_factory.mktemp("secured"), configuration) as started:
        yield started


@pytest.fixture
def cypher(server):
    return partial(server.cypher, database="memories", scheme="bolt+ssc")


@pytest.fixture
def opened(server):
    def open_memory(scheme, ca_file=None, host="127.0.0.1", database="memories"):
        uri = f"{scheme}://{host}:{server.port}"
        return Memory(server.settings(neo4j_uri=uri, neo4j_ca_file=ca_file, neo4j_database=database), embedder=Words())

    return open_memory


def refusal(memory):
    with memory, pytest.raises(MemoryEngineError) as raised:
        memory.stats()
    return str(raised.value)


def test_graphiti_and_mem0_keep_their_data_and_indexes(server, cypher, user, tmp_path):
    """It comes first, so that they are there before our schema is."""
    for definition in THEIR_INDEXES:
        cypher(f"CREATE {definition}")
    cypher("CALL db.awaitIndexes()")
    settings = server.settings(neo4j_uri=server.uri.replace("bolt", "neo4j+ssc"), neo4j_database="memories")
    check_left_alone(settings, cypher, user, tmp_path / "copy.jsonl")


@pytest.mark.parametrize("scheme", ["bolt+s", "neo4j+s", "bolt+ssc", "neo4j+ssc"])
def test_each_secure_scheme_reads_its_own_writes(opened, server, cypher, authority, user, scheme):
    with opened(scheme, authority.file if scheme.endswith("+s") else None) as memory:
        for town in ("Oslo", "Lima"):
            memory.add_fact("Ana", "lives_in", town, user_id=user)
            assert texts(memory.search("Where does Ana live?", user_id=user)) == [f"Ana lives in {town}"]
        (connection,) = (check for check in memory.server.checks()["results"] if check["name"] == "connection")
        assert connection["detail"].endswith(f"answers at {scheme}://127.0.0.1:{server.port}.")
    count = "MATCH (fact:MemFact {owner: $owner}) RETURN count(fact) AS facts"
    assert cypher(count, owner=f"user:{user}") == [{"facts": 2}]


@pytest.mark.parametrize("scheme", ["bolt+s", "neo4j+s"])
def test_the_systems_authorities_are_trusted_by_default(opened, authority, user, monkeypatch, scheme):
    monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
    with opened(scheme) as memory:
        assert memory.stats(user_id=user)["memories"] == 0


@pytest.mark.parametrize("scheme", ["bolt+s", "neo4j+s"])
def test_a_certificate_that_is_not_to_be_trusted_is_refused_by_cause(opened, authority, tmp_path, scheme):
    stranger = Authority(tmp_path / "stranger.pem")
    for ca_file in (None, stranger.file):
        assert re.search("certificate.*local issuer.*MGE_NEO4J_CA_FILE", refusal(opened(scheme, ca_file)))
    # The same address, by a name that the certificate lacks.
    assert re.search("certificate.*not valid for '127.1'", refusal(opened(scheme, authority.file, "127.1")))


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_plain_connection_is_told_of_tls(opened, scheme):
    assert re.search(r"cannot be reached.*\+s", refusal(opened(scheme)))


@pytest.mark.parametrize("scheme", ["bolt+ssc", "neo4j+ssc"])
def test_the_wrong_database_is_named(opened, scheme):
    with opened(scheme, database="neo4j") as memory, pytest.raises(StoreError, match="no database 'neo4j'"):
        memory.stats()


def test_every_query_is_also_cypher_25(opened, cypher):
    with opened("bolt+ssc") as memory:
        memory.stats()
    fragments = {name for text in named_queries().values() for name in re.findall(r"<<(\w+)>>", text)}
    whole = sorted(named_queries().keys() - fragments)
    assert len(whole) > 100
    for name in whole:
        assert cypher(f"EXPLAIN {query(name)}") == []
