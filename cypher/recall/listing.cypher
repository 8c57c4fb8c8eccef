// Reads that list and count.

// name: owners_of_agent
MATCH (node:MemSession {agent: $agent}) WHERE <<node_in_scope>>
RETURN DISTINCT node.owner;

// name: owners_of_run
MATCH (node:MemSession {run: $run}) WHERE <<node_in_scope>>
RETURN DISTINCT node.owner;

// name: owners_without_sessions
// An agent's or a run's messages may all have been dropped or held, and still be on record under a user.
MATCH (node:MemHeld|MemDecision) WHERE <<node_in_scope>>
RETURN DISTINCT node.owner;

// name: owner_clock
OPTIONAL MATCH (owner:MemOwner {owner: $owner})
RETURN coalesce(owner.last_stamp, 0), coalesce(owner.sequence, 0);

// name: facts_in_order
// One page of an owner's facts. All versions of a memory share a sequence number.
MATCH (fact:MemFact)
WHERE fact.owner = $owner AND fact.sequence > $after AND fact.sequence <= $through AND fact.listed
WITH fact WHERE fact.recorded_at <= $known_at AND ($all_versions OR <<fact_in_view>>)
RETURN fact <<fact_fields>>, <<sources_of_fact>> ORDER BY fact.sequence, fact.version;

// name: sources_in_scope
// Just enough of each source to run a filter on it.
MATCH (node:MemSession {owner: $owner}) WHERE <<node_in_scope>>
MATCH (node)-[:HAS_TURN]->(turn:MemTurn)<-[:FROM]-(fact:MemFact) WHERE <<fact_in_view>>
RETURN fact.uid, fact {.id, .kind, .updated_at, .metadata_edits},
       [turn.uid, turn.user, turn.agent, turn.run, turn.metadata, turn.said_at, turn.role, turn.speaker, ''];

// name: chain_of_memory
// Every version of every memory that this one superseded, or was superseded by.
MATCH (start:MemFact {id: $id})
MATCH (start)-[:SUPERSEDES*0..]-(fact:MemFact)
WITH DISTINCT fact
RETURN fact <<fact_fields>>;

// name: facts_in_conflict
MATCH (one:MemFact)-[:CONFLICTS_WITH {owner: $owner}]->(other:MemFact)
RETURN one.uid, other.uid;

// name: scope_counts
// Takes the list `sessions`.
CALL (sessions) {
  UNWIND sessions AS session
  RETURN count(DISTINCT session.owner) AS owners, sum(COUNT { (session)-[:HAS_TURN]->() }) AS turns
}
CALL (sessions) {
  UNWIND sessions AS session
  MATCH (session)-[:HAS_TURN]->(:MemTurn)<-[:FROM]-(fact:MemFact) WHERE fact.retracted_at > $known_at
  RETURN collect(DISTINCT fact) AS facts
}
CALL (facts) {
  UNWIND facts AS fact
  MATCH (fact)-[:MENTIONS]->(entity:MemEntity) WHERE NOT (entity)-[:SAME_AS]->()
  RETURN count(DISTINCT entity) AS entities
}
CALL (facts) {
  UNWIND facts AS fact
  RETURN count(CASE WHEN fact.listed THEN 1 END) AS memories,
         count(CASE WHEN fact.listed AND fact.valid_from <= $now < fact.valid_to AND $now < fact.expires_at THEN 1 END)
           AS current,
         sum(fact.edge_count) AS edges,
         sum(COUNT { (fact)-[:CONFLICTS_WITH]->() }) AS conflicts
}
RETURN owners, memories, current, entities, edges, size(sessions) AS sessions, turns, conflicts, held

// name: stats_of_owners
WITH COLLECT { MATCH (node:MemSession) WHERE node.owner IN $owners AND <<node_in_scope>> RETURN node } AS sessions,
     COUNT { MATCH (node:MemHeld) WHERE node.owner IN $owners AND <<node_in_scope>> } AS held
<<scope_counts>>;

// name: stats_of_store
WITH COLLECT { MATCH (node:MemSession) RETURN node } AS sessions, COUNT { MATCH (:MemHeld) } AS held
<<scope_counts>>;
