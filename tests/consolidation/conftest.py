from contextlib import ExitStack

import pytest

from memgraph_engine import Memory


@pytest.fixture
def memory_with(neo4j_settings):
    """Another engine on the same store, as another process would have, with some settings changed."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(Memory(neo4j_settings.model_copy(update=settings)))


@pytest.fixture
def tell(memory, user):
    """Store a sentence word for word, and give its id."""
    return lambda text, **more: memory.add(text, infer=False, user_id=user, **more)["results"][0]["id"]


@pytest.fixture
def graph(cypher, user):
    """Everything of the owner's but its own node, which holds the lease and the time of the last run."""

    def read(without="MemOwner"):
        rows = cypher(
            """MATCH (n {owner: $owner}) WHERE NOT n:MemOwner AND NOT $without IN labels(n)
            RETURN n {.*, embedding: null} AS node, COLLECT {
              MATCH (n)-[link]->(other) WHERE NOT $without IN labels(other)
              RETURN [type(link), other.uid, properties(link)]
            } AS links ORDER BY n.uid""",
            owner=f"user:{user}",
            without=without,
        )
        assert rows
        return [(row["node"], sorted((*link[:2], sorted(link[2].items())) for link in row["links"])) for row in rows]

    return read
