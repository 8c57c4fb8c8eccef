// What consolidation has found, as reads and writes need it.
// plans: fixed

// name: record_of_fact
// The fields of rules.weights.Record. It takes `tellings`, the number of sources.
[fact.confidence, tellings, coalesce(fact.uses, 0),
 CASE WHEN fact.used_at > fact.last_said_at THEN fact.used_at ELSE fact.last_said_at END, fact.protected IS NOT NULL]

// name: findings_of_facts
// A duplicate belongs to every version of its memory. A conflict is between two versions.
UNWIND $rows AS row
MATCH (version:MemFact {id: row.id}) USING INDEX SEEK version:MemFact(id)
MATCH (version)-[link:DUPLICATE_OF|CONFLICTS_WITH]-(fact)
WHERE link.derived AND CASE type(link) WHEN 'DUPLICATE_OF' THEN endNode(link) = version ELSE version.uid = row.uid END
RETURN row.uid, type(link) = 'DUPLICATE_OF', link.recorded_at, fact <<fact_fields>>, <<sources_of_fact>>;

// name: originals_of_duplicates
// Every version of the memories that these facts were merged into.
UNWIND $rows AS uid
MATCH (duplicate:MemFact {uid: uid}) USING INDEX SEEK duplicate:MemFact(uid)
MATCH (duplicate)-[:DUPLICATE_OF]->(original)
WITH DISTINCT original.id AS id
MATCH (fact:MemFact {id: id}) USING INDEX SEEK fact:MemFact(id)
RETURN fact.uid;

// name: release_duplicates
// Of facts that are about to be erased.
UNWIND $rows AS uid
MATCH (original:MemFact {uid: uid}) USING INDEX SEEK original:MemFact(uid)
MATCH (original)<-[link:DUPLICATE_OF]-(duplicate)
DELETE link
RETURN duplicate.uid;

// name: spellings_merged_after
// The entities that consolidation merged after $at, each with its name and the entity that has its edges now.
MATCH (owner:MemOwner {owner: $owner}) USING INDEX SEEK owner:MemOwner(owner)
UNWIND owner.merged_spellings AS uid
MATCH (alias:MemEntity {uid: uid}) USING INDEX SEEK alias:MemEntity(uid)
MATCH (alias)-[link:SAME_AS]->(kept) WHERE link.derived AND link.recorded_at > $at
MATCH (kept)-[:SAME_AS*0..]->(entity) WHERE NOT (entity)-[:SAME_AS]->()
RETURN uid, alias.name, entity.uid;

// name: associated_facts
// For each memory, the facts at the other end of its strongest derived links.
UNWIND $rows AS id
CALL (id) {
  MATCH (origin:MemFact {id: id}) USING INDEX SEEK origin:MemFact(id)
  MATCH (origin)-[link:RELATED_TO]-(fact) WHERE origin.owner = $owner AND link.strength > 0 AND <<fact_in_view>>
  RETURN fact.uid AS uid, link.strength AS strength ORDER BY strength DESC, fact.sequence LIMIT $limit
}
RETURN id, uid, strength;
