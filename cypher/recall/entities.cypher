// Finding an entity by a part of its name, and the end of its timeline.
// plans: fixed

// name: named_in_scope
// A memory that the scope may see has the name `named`. So a name that is to be forgotten is not offered.
EXISTS {
  MATCH (named)<-[:MENTIONS]-(fact)
  WHERE fact.listed AND fact.retracted_at > $now AND fact.expires_at > $now AND fact.forgotten_at IS NULL
    AND EXISTS { MATCH (fact)-[:FROM]->(node) WHERE <<node_in_scope>> }
}

// name: entities_matching
// Names that match $first come before those that only match $anywhere, and then the busiest.
MATCH (named:MemEntity {owner: $owner}) USING INDEX SEEK named:MemEntity(owner)
WITH named, normalize(named.name, NFKD) AS name WHERE name =~ $anywhere AND named.uid <> $own
WITH named, name =~ $first AS is_first, COUNT { (named)--() } AS degree
ORDER BY is_first DESC, degree DESC, named.name
WITH named WHERE <<named_in_scope>>
RETURN named.name LIMIT $most;

// name: names_of_entity
// Its own name, and then those that were merged into it.
MATCH (entity:MemEntity {uid: $entity}) USING INDEX SEEK entity:MemEntity(uid)
MATCH (entity)<-[:SAME_AS*0..]-(named) WHERE <<named_in_scope>>
RETURN named.uid, named.name ORDER BY named = entity DESC, named.name LIMIT $most;

// name: fact_in_timeline
fact.valid_from < $end AND fact.recorded_at <= $known_at AND fact.retracted_at > $known_at

// name: latest_facts_of_entity
// Out of $read facts that mention it, however many do. Neo4j mostly gives a node's newest relationships first, but does
// not promise to, so where there are more, the owner's last $read facts are looked at too.
MATCH (entity:MemEntity {uid: $entity}) USING INDEX SEEK entity:MemEntity(uid)
WITH COLLECT { MATCH (entity)<-[:SAME_AS*0..]-(named) RETURN named } AS names
WITH names, COLLECT {
  UNWIND names AS named
  MATCH (named)<-[:MENTIONS]-(fact) WHERE <<fact_in_timeline>>
  RETURN fact LIMIT $read
} AS some
WITH some, size(some) = $read AS is_cut, COLLECT {
  UNWIND CASE WHEN size(some) = $read THEN [$size - $read] ELSE [] END AS after
  MATCH (fact:MemFact) USING INDEX SEEK fact:MemFact(owner, sequence)
  WHERE fact.owner = $owner AND fact.sequence > after AND <<fact_in_timeline>>
    AND any(named IN [(fact)-[:MENTIONS]->(one) | one] WHERE named IN names)
  RETURN fact
} AS newest
RETURN is_cut, COLLECT {
  UNWIND some + newest AS fact
  WITH DISTINCT fact
  RETURN fact.uid ORDER BY fact.valid_from DESC, fact.sequence DESC
};
