"""An engine on the test Neo4j, and a way to look into the store behind its back."""

import uuid

import neo4j
import pytest

from memgraph_engine import Memory


@pytest.fixture(scope="session")
def memory(neo4j_settings):
    with Memory(neo4j_settings) as engine:
        yield engine


@pytest.fixture
def user():
    """An owner that no other test uses."""
    return f"u-{uuid.uuid4().hex[:10]}"


@pytest.fixture
def empty_store(memory):
    """For tests of what is store-wide, such as the embedder."""
    memory.reset()
    yield
    memory.reset()


@pytest.fixture(scope="session")
def cypher(neo4j_settings, memory):
    memory.stats()
    auth = (neo4j_settings.neo4j_user, neo4j_settings.neo4j_password.get_secret_value())
    with neo4j.GraphDatabase.driver(neo4j_settings.neo4j_uri, auth=auth, notifications_min_severity="OFF") as driver:
        yield lambda text, **parameters: [record.data() for record in driver.execute_query(text, parameters).records]


@pytest.fixture
def traces_of(cypher):
    """Every node and relationship that holds a text in any property, whatever its case."""

    def scan(text):
        nodes = cypher("MATCH (n) RETURN n {.*, embedding: null} AS found")
        links = cypher("MATCH ()-[r]->() RETURN properties(r) AS found")
        return [row["found"] for row in nodes + links if text.lower() in str(row["found"]).lower()]

    return scan
