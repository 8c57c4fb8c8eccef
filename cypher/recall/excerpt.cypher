// Choosing the few facts that a picture of the graph shows.
// plans: fixed

// name: newest_facts
MATCH (fact:MemFact) USING INDEX SEEK fact:MemFact(owner, sequence)
WHERE fact.owner = $owner AND fact.sequence > 0
WITH fact ORDER BY fact.owner DESC, fact.sequence DESC
WITH fact WHERE fact.listed AND <<fact_in_view>> AND fact.expires_at > $now
RETURN fact.uid LIMIT $most;

// name: facts_at_sequences
UNWIND $rows AS sequence
MATCH (fact:MemFact {owner: $owner, sequence: sequence}) USING INDEX SEEK fact:MemFact(owner, sequence)
RETURN fact.uid;

// name: busiest_entities
// Of those that a sample of the facts mentions. The busier an entity, the surer it is to be among them.
UNWIND $rows AS sequence
MATCH (fact:MemFact {owner: $owner, sequence: sequence}) USING INDEX SEEK fact:MemFact(owner, sequence)
MATCH (fact)-[:MENTIONS]->(entity)
WITH DISTINCT entity
WITH entity, COUNT { (entity)--() } AS degree ORDER BY degree DESC, entity.uid LIMIT $most
RETURN entity.uid;

// name: facts_near_entities
// For each entity, facts by the relation that ties them to it. Those that only mention it have the relation ''.
UNWIND $rows AS uid
MATCH (entity:MemEntity {uid: uid}) USING INDEX SEEK entity:MemEntity(uid)
CALL (entity) {
  <<edges_of_entity>>
  RETURN collect([edge.relation, edge.valid_from, edge.fact]) AS claims
}
CALL (entity) {
  MATCH (entity)<-[:MENTIONS]-(fact)
  WITH fact LIMIT $hub_degree
  WITH fact WHERE <<fact_in_view>> AND fact.expires_at > $now
  RETURN collect(['', fact.valid_from, fact.uid]) AS mentions
}
RETURN uid, claims, mentions;

// name: entity_degrees
UNWIND $rows AS uid
MATCH (entity:MemEntity {uid: uid}) USING INDEX SEEK entity:MemEntity(uid)
RETURN uid, COUNT { (entity)-[:RELATES]-() }, COUNT { (entity)<-[:MENTIONS]-() };
