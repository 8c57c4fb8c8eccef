"""A store as raw text, one index, node or edge to a line. It uses no code of the engine, which may change."""

import json
from pathlib import Path

SAMPLES = Path(__file__).with_name("samples")

_UNFILTERED = "mem_fact_embedding_unfiltered"
_CONSTRAINTS = """
SHOW CONSTRAINTS YIELD name, entityType, labelsOrTypes, properties, createStatement WHERE name STARTS WITH 'mem_'
RETURN name, 'CONSTRAINT' AS kind, [entityType, labelsOrTypes, properties] AS shape, createStatement AS create
"""
# What the vector index can filter by depends on the release of Neo4j.
_INDEXES = """
SHOW INDEXES YIELD name, type, entityType, labelsOrTypes, properties, options, createStatement, owningConstraint
WHERE name STARTS WITH 'mem_' AND owningConstraint IS NULL
RETURN name, 'INDEX' AS kind, createStatement AS create, [
  entityType, labelsOrTypes, CASE type WHEN 'VECTOR' THEN properties[..1] ELSE properties END, type,
  options.indexConfig['fulltext.analyzer'], options.indexConfig['vector.similarity_function']
] AS shape
"""
_NODES = """
MATCH (found) RETURN elementId(found) AS node, labels(found)[0] AS label, properties(found) AS properties
ORDER BY label, found.owner, found.sequence, found.uid
"""
_EDGES = """
MATCH (source)-[edge]->(target)
RETURN type(edge) AS edge, elementId(source) AS source, elementId(target) AS target, properties(edge) AS properties
"""
_LOAD = """
UNWIND $nodes AS row
CREATE (node:$(row.label)) SET node = row.properties
WITH row, node
CALL (node) {
  WITH node WHERE node.embedding IS NOT NULL
  CALL db.create.setNodeVectorProperty(node, 'embedding', node.embedding)
}
WITH node ORDER BY row.node
WITH collect(node) AS nodes
UNWIND $edges AS row
WITH row, nodes[row.source] AS source, nodes[row.target] AS target
CREATE (source)-[edge:$(row.edge)]->(target) SET edge = row.properties
"""


def schema_of(cypher):
    return {row["name"]: row for row in cypher(_CONSTRAINTS) + cypher(_INDEXES)}


def shapes(schema):
    return {name: (row["kind"], row["shape"]) for name, row in schema.items()}


def graph_of(cypher):
    nodes = cypher(_NODES)
    numbers = {row["node"]: number for number, row in enumerate(nodes)}
    edges = [row | {end: numbers[row[end]] for end in ("source", "target")} for row in cypher(_EDGES)]
    edges.sort(key=lambda row: json.dumps(row, sort_keys=True))
    return [row | {"node": numbers[row["node"]]} for row in nodes] + edges


def dump(cypher, path):
    rows = [row for _, row in sorted(schema_of(cypher).items())] + graph_of(cypher)
    lines = (json.dumps(row, ensure_ascii=False, sort_keys=True, separators=(",", ":")) for row in rows)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


def read(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def load_graph(cypher, rows):
    """Which vector index the store has depends on the release of Neo4j, and stays as it is."""
    (unfiltered,) = cypher("OPTIONAL MATCH (store:MemStore) RETURN store.unfiltered")[0].values()
    cypher("MATCH (node) DETACH DELETE node")
    cypher(_LOAD, nodes=[row for row in rows if "node" in row], edges=[row for row in rows if "edge" in row])
    cypher("MATCH (store:MemStore) SET store.unfiltered = $unfiltered", unfiltered=unfiltered)


def load_schema(cypher, rows):
    """Only what differs is touched, since any change makes Neo4j plan every query again."""
    wanted, present = {row["name"]: row for row in rows if "shape" in row}, schema_of(cypher)
    if _UNFILTERED in present:
        wanted[_UNFILTERED] = wanted.pop("mem_fact_embedding")
    same = {name for name, shape in shapes(wanted).items() if shapes(present).get(name) == shape}
    for name in present.keys() - same:
        cypher(f"DROP {present[name]['kind']} {name}")
    for name in wanted.keys() - same:
        cypher(wanted[name]["create"])
