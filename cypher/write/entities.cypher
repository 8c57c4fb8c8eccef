// Merging entities. A merged entity keeps its node and its mentions, so the merge can be undone.
// plans: fixed

// name: entities_by_uid
UNWIND $rows AS uid
MATCH (entity:MemEntity {uid: uid}) USING INDEX SEEK entity:MemEntity(uid)
RETURN entity {.uid, .name, merged: EXISTS { (entity)-[:SAME_AS]->() }};

// name: join_entities
// `fact` is the memory that said so, if one did: deleting it undoes the merge.
MATCH (alias:MemEntity {uid: $alias}) USING INDEX SEEK alias:MemEntity(uid)
MATCH (entity:MemEntity {uid: $entity}) USING INDEX SEEK entity:MemEntity(uid)
CREATE (alias)-[:SAME_AS {fact: $fact, recorded_at: $at}]->(entity);

// name: part_entity
MATCH (alias:MemEntity {uid: $alias}) USING INDEX SEEK alias:MemEntity(uid)
MATCH (alias)-[link:SAME_AS]->()
DELETE link;
