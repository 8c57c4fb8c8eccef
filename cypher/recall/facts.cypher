// Loading facts, for reads and writes alike.
// plans: fixed

// name: fact_fields
// Everything but the embedding and the terms.
{.uid, .id, .sequence, .said_at, .recorded_at, .retracted_at, .told_from, .told_to, .says_more, .supersedes,
 .coexists, .claims, .valid_from, .valid_to, .superseded_by, .conflicts, .owner, .text, .key, .kind, .role, .speaker,
 .confidence, .quality, .created_at, .updated_at, .last_said_at, .turn, .sitting, .position, .event_at, .expires_at,
 .mentions, .version, .latest, .edited, .listed, .imported, .metadata_edits, .corrects, .named_by,
 .uses, .used_at, .protected, .archived_at, .told_expires_at, .has_findings,
 .passing, .lasting, .change, .quote, .label, .cues, .standing, .pinned, .forgotten_at, .pasted,
 .lapses_at, .paused, .edge_pauses}

// name: sources_of_fact
// The tellings of `fact`, oldest first, each with the words that it came from.
COLLECT {
  MATCH (fact)-[source:FROM]->(turn)
  RETURN [turn.uid, turn.user, turn.agent, turn.run, turn.metadata, turn.said_at, turn.role, turn.speaker,
          substring(turn.text, source.start, source.end - source.start)]
  ORDER BY turn.said_at, turn.position
}

// name: facts_by_uid
UNWIND $rows AS uid
MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
RETURN fact <<fact_fields>>;

// name: facts_by_id
// Every version of each memory.
UNWIND $rows AS id
MATCH (fact:MemFact {id: id}) USING INDEX SEEK fact:MemFact(id)
RETURN fact <<fact_fields>>;

// name: related_facts
// Earlier tellings of the same $statements, whose keys include their owner; and the rivals in some $slots: all of a
// slot if it is, or ever was, exclusive, and else only the values asked for.
CALL () {
  UNWIND $statements AS key
  MATCH (fact:MemFact {key: key}) USING INDEX SEEK fact:MemFact(key)
  RETURN fact
  UNION
  UNWIND $slots AS row
  WITH row, row.whole OR EXISTS {
    MATCH ()-[exclusive:RELATES {exclusive_slot: row.slot}]->() USING INDEX SEEK exclusive:RELATES(exclusive_slot)
  } AS whole
  CALL (row, whole) {
    UNWIND CASE WHEN whole THEN [row.slot] ELSE [] END AS slot
    MATCH ()-[edge:RELATES]->() USING INDEX SEEK edge:RELATES(key)
    WHERE edge.key STARTS WITH slot
    RETURN edge.fact AS uid
    UNION ALL
    UNWIND CASE WHEN whole THEN [] ELSE row.keys END AS key
    MATCH ()-[edge:RELATES {key: key}]->() USING INDEX SEEK edge:RELATES(key)
    RETURN edge.fact AS uid
  }
  MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
  RETURN fact
}
RETURN fact <<fact_fields>> ORDER BY fact.sequence, fact.version;

// name: sources_of_facts
UNWIND $rows AS uid
MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
RETURN uid, <<sources_of_fact>>;

// name: facts_with_sources
UNWIND $rows AS uid
MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
// Each property read from a node walks its whole chain of records, so they are read once.
WITH fact, properties(fact) AS stored
RETURN collect([stored <<fact_fields>>, <<sources_of_fact>>]);

// name: canonical_entities
// The entity that each of these was merged into. Those that stand alone are left out.
UNWIND $rows AS uid
MATCH (alias:MemEntity {uid: uid}) USING INDEX SEEK alias:MemEntity(uid)
MATCH (alias)-[:SAME_AS*]->(entity)
WHERE NOT (entity)-[:SAME_AS]->()
RETURN uid, entity.uid;

// name: facts_of_entity
// The facts that mention an entity under any of its names.
MATCH (entity:MemEntity {uid: $entity}) USING INDEX SEEK entity:MemEntity(uid)
MATCH (entity)<-[:SAME_AS*0..]-()<-[:MENTIONS]-(fact)
WHERE fact.owner = entity.owner
RETURN DISTINCT fact.uid;
