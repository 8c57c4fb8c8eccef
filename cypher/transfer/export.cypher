// Reading an owner whole, in an order that depends only on the content.
// plans: fixed

// name: copied_labels
// A label is ours, and is copied, if one of our constraints makes its uid unique.
SHOW CONSTRAINTS YIELD name, entityType, labelsOrTypes, properties
WHERE name STARTS WITH 'mem_' AND entityType = 'NODE' AND properties = ['uid'] AND labelsOrTypes[0] =~ 'Mem[A-Z]\\w*'
  AND NOT labelsOrTypes[0] IN ['MemStore', 'MemTombstone', 'MemCommunity']
RETURN labelsOrTypes[0] AS label ORDER BY label;

// name: all_owners
MATCH (owner:MemOwner)
RETURN owner.owner ORDER BY owner.owner;

// name: owner_at_rest
// Takes the owner's lock without changing anything, so no write is half done.
MATCH (owner:MemOwner {owner: $owner}) USING INDEX owner:MemOwner(owner)
SET owner.owner = owner.owner
RETURN properties(owner);

// name: owned_nodes
// Each `node` of $owner with $label. Three labels have no index on the owner alone.
CALL () {
  WITH 1 AS wanted WHERE $label = 'MemTurn'
  MATCH (session:MemSession {owner: $owner}) USING INDEX session:MemSession(owner)
  MATCH (session)-[:HAS_TURN]->(node) RETURN node
  UNION ALL
  WITH 1 AS wanted WHERE $label = 'MemFact'
  MATCH (node:MemFact) USING INDEX node:MemFact(owner, sequence)
  WHERE node.owner = $owner AND node.sequence >= 0 RETURN node
  UNION ALL
  WITH 1 AS wanted WHERE $label = 'MemDecision'
  MATCH (node:MemDecision) USING INDEX node:MemDecision(owner, sequence)
  WHERE node.owner = $owner AND node.sequence >= 0 RETURN node
  UNION ALL
  UNWIND [label IN [$label] WHERE NOT label IN ['MemTurn', 'MemFact', 'MemDecision']] AS label
  MATCH (node:$($label) {owner: $owner}) RETURN node
}

// name: export_nodes
<<owned_nodes>>
WITH node ORDER BY node.uid
RETURN properties(node);

// name: export_links
// Links that another tool has drawn to nodes of its own stay behind.
<<owned_nodes>>
WITH node ORDER BY node.uid
CALL (node) {
  MATCH (node)-[link]->(target) WHERE target.owner = $owner
  WITH link, target, [label IN labels(target) WHERE label IN $labels][0] AS label WHERE label IS NOT NULL
  RETURN link, target, label ORDER BY type(link), label, target.uid, link.fact, link.index, link.start, link.end
}
RETURN type(link), node.uid, label, target.uid, properties(link);

// name: export_tombstones
MATCH (tombstone:MemTombstone) WHERE tombstone.uid IS NOT NULL
RETURN tombstone.uid ORDER BY tombstone.uid;
