// Reads that list and count.
// plans: fixed

// name: owners_of_agent
MATCH (node:MemSession {agent: $agent}) USING INDEX SEEK node:MemSession(agent)
WHERE <<node_in_scope>>
RETURN DISTINCT node.owner;

// name: owners_of_run
MATCH (node:MemSession {run: $run}) USING INDEX SEEK node:MemSession(run)
WHERE <<node_in_scope>>
RETURN DISTINCT node.owner;

// name: owners_without_sessions
// An agent's or a run's messages may all have been dropped or held, and still be on record under a user.
CALL () {
  MATCH (node:MemHeld {agent: $agent}) USING INDEX SEEK node:MemHeld(agent)
  RETURN node
  UNION ALL
  MATCH (node:MemHeld {run: $run}) USING INDEX SEEK node:MemHeld(run)
  RETURN node
  UNION ALL
  MATCH (node:MemDecision {agent: $agent}) USING INDEX SEEK node:MemDecision(agent)
  RETURN node
  UNION ALL
  MATCH (node:MemDecision {run: $run}) USING INDEX SEEK node:MemDecision(run)
  RETURN node
}
WITH node WHERE <<node_in_scope>>
RETURN DISTINCT node.owner;

// name: owner_clock
OPTIONAL MATCH (owner:MemOwner {owner: $owner}) USING INDEX SEEK owner:MemOwner(owner)
RETURN coalesce(owner.last_stamp, 0), coalesce(owner.sequence, 0);

// name: facts_in_order
// One page of an owner's facts. All versions of a memory share a sequence number.
MATCH (fact:MemFact) USING INDEX SEEK fact:MemFact(owner, sequence)
WHERE fact.owner = $owner AND fact.sequence > $after AND fact.sequence <= $through AND fact.listed
WITH fact WHERE fact.recorded_at <= $known_at AND ($all_versions OR <<fact_in_view>>)
RETURN fact <<fact_fields>>, <<sources_of_fact>> ORDER BY fact.sequence, fact.version;

// name: sources_in_scope
// Just enough of each source to run a filter on it.
MATCH (node:MemSession {owner: $owner}) USING INDEX SEEK node:MemSession(owner)
WHERE <<node_in_scope>>
MATCH (node)-[:HAS_TURN]->(turn)<-[:FROM]-(fact) WHERE <<fact_in_view>>
RETURN fact.uid, fact {.id, .text, .kind, .updated_at, .metadata_edits, .archived_at, .claims, .standing, .label},
       [turn.uid, turn.user, turn.agent, turn.run, turn.metadata, turn.said_at, turn.role, turn.speaker, ''];

// name: chain_of_memory
// Every version of every memory that this one superseded, or was superseded by.
MATCH (start:MemFact {id: $id}) USING INDEX SEEK start:MemFact(id)
MATCH (start)-[:SUPERSEDES*0..]-(fact)
WITH DISTINCT fact
RETURN fact <<fact_fields>>;

// name: facts_in_conflict
MATCH (one)-[link:CONFLICTS_WITH {owner: $owner}]->(other) USING INDEX SEEK link:CONFLICTS_WITH(owner)
RETURN one.uid, other.uid;

// name: scope_counts
// Takes the list `sessions`.
CALL (sessions) {
  UNWIND sessions AS session
  MATCH (owner:MemOwner {owner: session.owner}) USING INDEX SEEK owner:MemOwner(owner)
  RETURN count(DISTINCT owner) AS owners,
         sum(COUNT { (session)-[:HAS_TURN]->(turn) WHERE turn.passing_since IS NULL }) AS turns,
         max(CASE WHEN owner.last_stamp > $now THEN owner.last_stamp ELSE $now END) AS now
}
CALL (sessions) {
  UNWIND sessions AS session
  MATCH (session)-[:HAS_TURN]->()<-[:FROM]-(fact) WHERE fact.retracted_at > $known_at
  RETURN collect(DISTINCT fact) AS facts
}
CALL (facts) {
  UNWIND facts AS fact
  MATCH (fact)-[:MENTIONS]->(entity) WHERE NOT (entity)-[:SAME_AS]->()
  RETURN count(DISTINCT entity) AS entities
}
CALL (facts, now) {
  UNWIND facts AS fact
  RETURN count(CASE WHEN fact.listed THEN 1 END) AS memories,
         count(CASE WHEN fact.listed AND fact.valid_from <= now < fact.valid_to AND now < fact.expires_at
                 AND size([stamp IN coalesce(fact.paused, []) WHERE stamp <= now]) % 2 = 0 THEN 1 END)
           AS current,
         sum(fact.edge_count) AS edges,
         sum(COUNT { (fact)-[:CONFLICTS_WITH]->(other) WHERE other.retracted_at > $known_at }) AS conflicts
}
RETURN owners, memories, current, entities, edges, size(sessions) AS sessions, turns, conflicts, held

// name: stats_of_owners
WITH COLLECT {
  UNWIND $owners AS name
  MATCH (node:MemSession {owner: name}) USING INDEX SEEK node:MemSession(owner)
  WHERE <<node_in_scope>>
  RETURN node
} AS sessions, COUNT {
  UNWIND $owners AS name
  MATCH (node:MemHeld {owner: name}) USING INDEX SEEK node:MemHeld(owner)
  WHERE <<node_in_scope>>
  RETURN node
} AS held
<<scope_counts>>;

// name: stats_of_store
// Of memory, or with $knowledge of the owners whose keys have $prefix.
WITH COLLECT { MATCH (node:MemSession) WHERE (node.owner STARTS WITH $prefix) = $knowledge RETURN node } AS sessions,
     COUNT { MATCH (node:MemHeld) WHERE (node.owner STARTS WITH $prefix) = $knowledge } AS held
<<scope_counts>>;
