// What `think` reads beside the edges.
// plans: fixed

// name: owner_relations
RETURN <<owner_vocabulary>>;

// name: facts_naming
// The latest facts that only mention each entity, under any of its names, out of the first $read that name it.
UNWIND $rows AS uid
MATCH (entity:MemEntity {uid: uid}) USING INDEX SEEK entity:MemEntity(uid)
CALL (entity) {
  MATCH (entity)<-[:SAME_AS*0..]-(named)<-[:MENTIONS]-(fact)
  WITH named, fact LIMIT $read
  WITH named, fact WHERE fact.mentions IS NOT NULL AND <<fact_in_view>>
  RETURN named, fact ORDER BY fact.said_at DESC, fact.sequence DESC LIMIT $limit
}
RETURN uid, named.uid, fact.uid;
