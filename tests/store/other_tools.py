"""A database that also holds the graphs of Graphiti and mem0, whose ids, names and edge types collide with ours."""

from memgraph_engine import Memory
from tests.writing.checks import Words, one, texts

# Graphiti stores a custom entity's type as a label, and its attributes as properties, so `owner` and `uid` can occur.
THEIR_GRAPHS = """
CREATE (ana:Entity:Member {uuid: 'a', name: 'Ana', group_id: $user, name_embedding: [0.6, 0.8], owner: $owner}),
       (oslo:Entity:Memo {uuid: 'o', name: 'Oslo', group_id: $user, uid: 'store', owner: $owner, sequence: 1}),
       (first:Episodic {uuid: 'e1', content: 'Ana lives in Oslo', group_id: $user, valid_at: datetime('2024')}),
       (first)-[:NEXT_EPISODE {uuid: 'n'}]->(:Episodic {uuid: 'e2', content: 'Zanzibar', group_id: $user}),
       (first)-[:MENTIONS {uuid: 'm', group_id: $user}]->(ana),
       (ana)-[:RELATES_TO {uuid: 'r', name: 'LIVES_IN', fact: 'Ana lives in Oslo', episodes: ['e1']}]->(oslo),
       (:Community {uuid: 'c', name: 'Norway', group_id: $user})-[:HAS_MEMBER {uuid: 'h'}]->(oslo),
       (me:__User__ {name: $user, user_id: $user, embedding: [0.6, 0.8], mentions: 2}),
       (me)-[:lives_in {mentions: 1, valid: true}]->(city:city:__Entity__ {name: 'oslo', user_id: $user}),
       (me)-[:FROM]->(city), (me)-[:RELATES]->(city), (me)-[:SAME_AS]->(city), (me)-[:MEMBER_OF]->(city)
"""
IS_THEIRS = "coalesce(node.group_id, node.user_id) = $user"
SNAPSHOT = f"""
MATCH (node) WHERE {IS_THEIRS}
RETURN elementId(node) AS id, labels(node) AS labels, properties(node) AS properties, COLLECT {{
  MATCH (node)-[edge]-(other) RETURN [elementId(edge), type(edge), properties(edge), elementId(other)] AS found
  ORDER BY elementId(edge)
}} AS edges ORDER BY id
"""
INDEXES = "SHOW INDEXES YIELD id, name, state, createStatement WHERE NOT name STARTS WITH 'mem_' RETURN * ORDER BY id"


def theirs(cypher, user):
    return cypher(SNAPSHOT, user=user), cypher(INDEXES)


def check_left_alone(settings, cypher, user, copy):
    """Writes their graphs, and then does everything that changes ours."""
    cypher(THEIR_GRAPHS, user=user, owner=f"user:{user}")
    before = theirs(cypher, user)
    assert len(before[0]) == 7
    with Memory(settings, embedder=Words()) as memory, Memory(settings, embedder=Words("other")) as other:
        for town in ("Oslo", "Lima", "Pune"):
            last = one(memory.add_fact("Ana", "lives_in", town, user_id=user, run_id=town))
        memory.update(last["id"], "Ana lives in Rome")
        memory.merge_entities("Oslo", "Lima", user_id=user)
        memory.consolidate(user_id=user)
        assert texts(memory.search("Where does Ana live? Zanzibar?", user_id=user)) == ["Ana lives in Rome"]
        memory.transfer.export_file(copy)
        assert "Ana lives in Rome" in copy.read_text()
        assert "group_id" not in copy.read_text()
        memory.delete(last["id"])
        memory.delete_all(user_id=user, run_id="Lima")
        memory.delete_all(user_id=user)
        assert theirs(cypher, user) == before

        memory.reset()
        memory.transfer.import_file(copy)
        other.transfer.reembed()
        assert texts(other.get_all(user_id=user)) == ["Ana lives in Rome"]
        assert other.server.verify()["ok"]
        other.reset()
    assert theirs(cypher, user) == before
    assert cypher("MATCH (node) WHERE NOT node:MemStore RETURN count(node) AS left") == [{"left": 7}]
