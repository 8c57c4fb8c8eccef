// Restoring an owner. While `importing` is set on the owner's node, no other write goes through.
// plans: fixed

// name: owner_has_memories
// What an interrupted import left does not count, and nor do remarks.
OPTIONAL MATCH (owner:MemOwner {owner: $owner}) USING INDEX owner:MemOwner(owner)
RETURN owner.importing IS NULL AND EXISTS {
  MATCH (fact:MemFact) USING INDEX fact:MemFact(owner, sequence)
  WHERE fact.owner = $owner AND fact.sequence >= 0 AND fact.passing IS NULL
};

// name: owners_of_nodes
UNWIND $rows AS uid
MATCH (node:$($label) {uid: uid})
RETURN uid, node.owner;

// name: begin_import
// Gives whether an earlier import was cut short. The owner's counters never go back.
MATCH (owner:MemOwner {owner: $owner}) USING INDEX owner:MemOwner(owner)
WITH owner, properties(owner) AS before
SET owner += $properties, owner.importing = $run, owner.import_step = 0
SET owner.sequence = CASE WHEN before.sequence > owner.sequence THEN before.sequence ELSE owner.sequence END,
    owner.last_stamp = CASE WHEN before.last_stamp > owner.last_stamp THEN before.last_stamp ELSE owner.last_stamp END,
    owner.decisions = CASE WHEN before.decisions > owner.decisions THEN before.decisions ELSE owner.decisions END
RETURN before.importing IS NOT NULL;

// name: import_position
MATCH (owner:MemOwner {owner: $owner}) USING INDEX owner:MemOwner(owner)
SET owner.revision = randomUUID()
RETURN owner.importing, owner.import_step;

// name: mark_import
// Nulls end the import.
MATCH (owner:MemOwner {owner: $owner}) USING INDEX owner:MemOwner(owner)
SET owner.importing = $run, owner.import_step = $step;

// name: clear_links
<<owned_nodes>>
MATCH (node)-[link]->() WHERE type(link) <> 'HAS_TURN'
WITH link LIMIT $limit
DELETE link
RETURN count(*);

// name: clear_nodes
<<owned_nodes>>
WITH node LIMIT $limit
DETACH DELETE node
RETURN count(*);

// name: import_nodes
// Gives the number written: another owner's node is never overwritten.
UNWIND $rows AS row
MERGE (node:$($label) {uid: row.properties.uid})
  ON CREATE SET node.owner = $owner
WITH row, node WHERE node.owner = $owner
SET node = row.properties
WITH row, node
CALL (row, node) {
  WITH row, node WHERE row.embedding IS NOT NULL
  CALL db.create.setNodeVectorProperty(node, 'embedding', row.embedding)
}
RETURN count(*);

// name: import_links
UNWIND $rows AS row
MATCH (source:$($source_label) {uid: row.source})
MATCH (target:$($target_label) {uid: row.target})
WITH row, source, target WHERE [source.owner, target.owner] = [$owner, $owner]
CALL (row, source, target) {
  // An owner with no memories may have some of the file's log already.
  WITH row, source, target WHERE NOT CASE row.type
    WHEN 'HAS_TURN' THEN EXISTS { (target)<-[:HAS_TURN]-() }
    WHEN 'FROM' THEN source.passing IS NOT NULL AND EXISTS { (target)<-[:FROM]-(source) }
    ELSE false END
  CREATE (source)-[link:$(row.type)]->(target)
  SET link = row.properties
}
RETURN count(*);
