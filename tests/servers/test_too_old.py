import pytest

from memgraph_engine import Memory, StoreError
from tests.servers.launcher import running
from tests.writing.checks import Words


def test_neo4j_4_is_refused_by_name_and_nothing_is_written(tmp_path):
    with running("4.4", tmp_path) as server:
        looks = ("MATCH (node) RETURN node", "CALL db.labels()", "CALL db.propertyKeys()", "SHOW INDEXES")
        before = [server.cypher(look) for look in looks]
        for uri in (server.uri, server.uri.replace("bolt", "neo4j")):
            with Memory(server.settings(neo4j_uri=uri), embedder=Words()) as memory:
                for call in (lambda: memory.add_fact("Ana", "likes", "tea", user_id="u"), memory.reset, memory.stats):
                    with pytest.raises(StoreError, match=r"Neo4j 4\.4\.\d+ is too old.*5\.26 or later"):
                        call()
                (failed,) = (check for check in memory.server.checks()["results"] if not check["ok"])
                assert "is too old" in failed["detail"]
        assert [server.cypher(look) for look in looks] == before
