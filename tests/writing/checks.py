"""Short ways to read results, and what must be true of an owner's graph after any write."""

from collections import Counter

from memgraph_engine.rules.keys import entity_uid
from memgraph_engine.rules.timeline import resolve
from memgraph_engine.store.facts import edge_rows, fact_from_properties
from memgraph_engine.store.queries import query

_GRAPH = f"""
RETURN COLLECT {{
  MATCH (fact:MemFact {{owner: $owner}}) RETURN fact {query("fact_fields")}
}} AS facts, COLLECT {{
  MATCH (n:MemFact|MemEntity|MemTurn|MemSession|MemPredicate|MemDecision {{owner: $owner}})
  RETURN n {{.*, embedding: n.embedding IS NOT NULL, node: labels(n)[0], links: COLLECT {{
    MATCH (n)-[link]->(other) RETURN [type(link), other.uid, other.owner, properties(link)]
  }}}}
}} AS nodes
"""


def one(result):
    (row,) = result["results"]
    return row


def texts(result):
    return [row["memory"] for row in result["results"]]


def events(result):
    return [row["event"] for row in result["results"]]


def years(row):
    return tuple(row[name] and int(row[name][:4]) for name in ("valid_from", "valid_to"))


class Words:
    """An embedder that needs no model. It fails on any text with the word `fails_on`."""

    def __init__(self, name="words", size=8, fails_on=None):
        self.name, self.size, self.fails_on = name, size, fails_on

    def embed(self, texts):
        if self.fails_on and any(self.fails_on in text for text in texts):
            raise RuntimeError("out of order")
        return [[1 + sum(text.encode()[place :: self.size]) % 7 for place in range(self.size)] for text in texts]


def check_graph(cypher, user):
    owner = f"user:{user}"
    (graph,) = cypher(_GRAPH, owner=owner)
    facts = {stored["uid"]: fact_from_properties(stored) for stored in graph["facts"]}
    nodes, links = {}, {}
    for node in graph["nodes"]:
        nodes.setdefault(node["node"], {})[node["uid"]] = node
        for kind, target, target_owner, properties in node["links"]:
            assert target_owner == owner
            links.setdefault(kind, []).append((node["uid"], target, properties))
    _check_beliefs(facts, links)
    _check_edges(facts, links, owner)
    _check_nothing_is_orphaned(facts, nodes, links, owner)


def _pairs(links, kind):
    return sorted((source, target) for source, target, _ in links.get(kind, ()))


def _check_beliefs(facts, links):
    believed = {uid: fact for uid, fact in facts.items() if fact.believed}
    assert {uid: fact.belief for uid, fact in believed.items()} == resolve(fact.statement for fact in facts.values())
    latest = {fact.id: fact.uid for fact in facts.values() if fact.latest}
    assert sorted(latest.values()) == sorted(uid for uid, fact in facts.items() if fact.latest)
    assert latest.keys() == {fact.id for fact in facts.values()}
    rivals = [(uid, latest[other]) for uid, f in believed.items() for other in f.belief.conflicts if other > f.id]
    assert _pairs(links, "CONFLICTS_WITH") == sorted(rivals)
    ended = {(latest[other], uid) for uid, fact in believed.items() for other in fact.belief.superseded_by}
    assert ended <= set(_pairs(links, "SUPERSEDES"))


def _check_edges(facts, links, owner):
    def comparable(subject, target, properties):
        return subject, target, sorted((name, value) for name, value in properties.items() if value is not None)

    expected = [comparable(*row.values()) for fact in facts.values() for row in edge_rows(fact)]
    assert sorted(comparable(*link) for link in links.get("RELATES", ())) == sorted(expected)
    merged_into = dict(_pairs(links, "SAME_AS"))
    for edge in (edge for fact in facts.values() for edge in fact.statement.edges):
        for name, stored in ((edge.claim.subject, edge.subject), (edge.claim.object, edge.object)):
            uid = name and entity_uid(owner, name)
            while uid in merged_into:
                uid = merged_into[uid]
            assert stored == uid


def _check_nothing_is_orphaned(facts, nodes, links, owner):
    mentions = {(uid, entity_uid(owner, name)) for uid, fact in facts.items() for name in fact.names}
    assert _pairs(links, "MENTIONS") == sorted(mentions)
    assert nodes.get("MemEntity", {}).keys() == {entity for _, entity in mentions}
    sources = _pairs(links, "FROM")
    assert len(sources) == len(set(sources))
    assert {(uid, fact.turn) for uid, fact in facts.items()} <= set(sources)
    turns = sorted(nodes.get("MemTurn", {}))
    assert turns == sorted(turn for _, turn in _pairs(links, "HAS_TURN"))
    assert {turn for _, turn in sources} <= set(turns)
    uses = Counter(edge.relation for fact in facts.values() for edge in fact.statement.edges)
    assert {node["name"]: node["uses"] for node in nodes.get("MemPredicate", {}).values()} == uses
    assert all(
        node["embedding"] == bool(node["listed"] or node.get("passing")) for node in nodes.get("MemFact", {}).values()
    )
    logged = {node.get(name) for node in nodes.get("MemDecision", {}).values() for name in ("memory_id", "other_id")}
    assert logged <= {None, *(fact.id for fact in facts.values())}
