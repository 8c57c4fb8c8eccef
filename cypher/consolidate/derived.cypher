// What consolidation derives. It is all links, with no text, so each goes with the fact or entity at either end.
// plans: fixed

// name: isolated_facts
// The newest that share no entity with another fact, bar the owner.
<<facts_between>> AND <<fact_stands>> AND NOT (fact)-[:RELATED_TO]-() AND NOT EXISTS {
  MATCH (fact)-[:MENTIONS]->(entity) WHERE entity.uid <> $self AND COUNT { (entity)<-[:MENTIONS]-() } > 1
}
RETURN fact.uid ORDER BY fact.sequence DESC LIMIT $limit;

// name: nearest_to_facts
<<language_of_search>>
UNWIND $rows AS uid
MATCH (lone:MemFact {uid: uid}) USING INDEX SEEK lone:MemFact(uid) WHERE lone.embedding IS NOT NULL
CALL (lone) {
  WITH lone, lone.owner AS owner, lone.embedding AS vector
  <<search_standing>>
  WITH lone, fact, 2 * score - 1 AS cosine WHERE fact <> lone AND cosine >= $cosine AND <<fact_stands>>
  RETURN fact, cosine ORDER BY cosine DESC, fact.sequence LIMIT $limit
}
RETURN lone {.uid, .id, .text}, fact {.uid, .id, .text}, cosine;

// name: link_similar
UNWIND $rows AS row
MATCH (one:MemFact {uid: row.one}) USING INDEX SEEK one:MemFact(uid)
MATCH (other:MemFact {uid: row.other}) USING INDEX SEEK other:MemFact(uid)
MERGE (one)-[link:RELATED_TO]-(other)
  ON CREATE SET link = row.properties;

// name: ends_of_due_links
WITH $owner AS name
<<due_links>>
RETURN [one.uid, other.uid] ORDER BY one.sequence, other.sequence;

// name: link_of_row
UNWIND $rows AS row
MATCH (one:MemFact {uid: row[0]}) USING INDEX SEEK one:MemFact(uid)
MATCH (one)-[link:RELATED_TO]->(other) WHERE other.uid = row[1]

// name: links_between
<<link_of_row>>
RETURN one {.uid, .id, .text}, other {.uid, .id, .text}, properties(link);

// name: revise_links
<<link_of_row>>
SET link += row[2];

// name: prune_links
<<link_of_row>>
DELETE link;

// name: entities_of_facts
// Those that the new facts, and the facts in $also, mention. A merged one stands for the entity that was kept.
CALL () {
  <<facts_between>>
  RETURN fact
  UNION ALL
  UNWIND $also AS uid
  MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
  RETURN fact
}
MATCH (fact)-[:MENTIONS]->(named)
WITH DISTINCT named
MATCH (named)-[:SAME_AS*0..]->(entity) WHERE NOT (entity)-[:SAME_AS]->()
WITH DISTINCT entity

// name: names_to_compare
<<entities_of_facts>>
RETURN collect(entity.name);

// name: busy_entities
<<entities_of_facts>>
WHERE entity.uid = $self OR COUNT { (entity)<-[:MENTIONS]-() } >= $busy OR (entity)-[:SUMMARISED_BY]->()
RETURN entity.uid ORDER BY entity.uid;

// name: cited_by_summary
COLLECT { MATCH (entity)-[cites:SUMMARISED_BY]->(cited) RETURN cited.uid ORDER BY cites.rank }

// name: renew_summaries
// Gives the entities whose summary changed. The order does not depend on the clock, so time alone changes nothing.
UNWIND $rows AS uid
MATCH (entity:MemEntity {uid: uid}) USING INDEX SEEK entity:MemEntity(uid)
WITH entity, COLLECT {
  MATCH (entity)<-[:SAME_AS*0..]-()<-[:MENTIONS]-(fact) WHERE <<fact_stands>> AND fact.kind <> 'working'
  WITH DISTINCT fact
  RETURN fact
  ORDER BY fact.protected IS NULL, NOT fact.is_state, fact.kind = 'episodic',
           coalesce(fact.uses, 0) + COUNT { (fact)-[:FROM]->() } DESC, fact.confidence DESC, fact.sequence DESC
  LIMIT $limit
} AS chosen
WHERE [fact IN chosen | fact.uid] <> <<cited_by_summary>>
CALL (entity) { MATCH (entity)-[old:SUMMARISED_BY]->() DELETE old }
CALL (entity, chosen) {
  UNWIND range(0, size(chosen) - 1) AS rank
  WITH entity, rank, chosen[rank] AS fact
  CREATE (entity)-[:SUMMARISED_BY {derived: true, recorded_at: $now, rank: rank}]->(fact)
}
RETURN entity.uid, entity.name, [fact IN chosen | fact.id];

// name: summary_of_entity
MATCH (entity:MemEntity {uid: $entity}) USING INDEX SEEK entity:MemEntity(uid)
RETURN <<cited_by_summary>>;

// name: existing_entities
UNWIND $rows AS uid
MATCH (entity:MemEntity {uid: uid}) USING INDEX SEEK entity:MemEntity(uid)
RETURN uid;

// name: compare_entities
MATCH (owner:MemOwner {owner: $owner}) USING INDEX SEEK owner:MemOwner(owner)
MATCH (one:MemEntity {uid: $one}) USING INDEX SEEK one:MemEntity(uid)
MATCH (other:MemEntity {uid: $other}) USING INDEX SEEK other:MemEntity(uid)
WITH one, other, coalesce(owner.merged_spellings, []) AS merged_once
WHERE NOT (one)-[:SAME_AS]->() AND NOT (other)-[:SAME_AS]->() AND NOT $one IN merged_once AND NOT $other IN merged_once
RETURN [entity IN [one, other] | entity {
         .uid, .name, .type, has_aliases: EXISTS { (entity)<-[:SAME_AS]-() },
         mentions: COUNT { (entity)<-[:MENTIONS]-() }
       }] AS entities,
       EXISTS { MATCH (one)-[:RELATES]-(shared)-[:RELATES]-(other) WHERE shared.uid <> $self } AS share_a_neighbour,
       EXISTS { MATCH (one)<-[:MENTIONS]-()-[:MENTIONS]->(other) } AS named_together;

// name: mark_merged_spelling
// The owner's list finds the merge for a read of the past, and keeps one that was undone from being made again.
MATCH (owner:MemOwner {owner: $owner}) USING INDEX SEEK owner:MemOwner(owner)
MATCH (alias:MemEntity {uid: $alias}) USING INDEX SEEK alias:MemEntity(uid)
MATCH (alias)-[link:SAME_AS]->()
SET link.derived = true, link.recorded_at = $at, owner.merged_spellings = coalesce(owner.merged_spellings, []) + $alias;
