// Erasure. Every query names our own labels, so other tools' data in the database is never touched.
// plans: fixed

// name: spans_of_facts
// The source turns of facts that are about to go, with the characters that each came from.
UNWIND $rows AS uid
MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
MATCH (fact)-[source:FROM]->(turn)
RETURN turn.uid, turn.text, turn.keyed, collect([source.start, source.end]);

// name: delete_facts
UNWIND $rows AS uid
MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
<<forget_community_summaries>>
DETACH DELETE fact;

// name: rewrite_turns
// Gives the turns that no fact comes from any more.
UNWIND $rows AS row
MATCH (turn:MemTurn {uid: row.uid}) USING INDEX SEEK turn:MemTurn(uid)
MATCH (turn)<-[:HAS_TURN]-(session)
SET turn.text = row.text, turn.erased = true, session.last_call = null
WITH turn WHERE NOT (turn)<-[:FROM]-()
RETURN turn.uid;

// name: delete_turns
// One at a time, so that the chain closes over each gap.
UNWIND $rows AS uid
CALL (uid) {
  MATCH (turn:MemTurn {uid: uid}) USING INDEX SEEK turn:MemTurn(uid)
  MATCH (turn)<-[:HAS_TURN]-(session)
  OPTIONAL MATCH (turn)<-[:NEXT]-(earlier)
  OPTIONAL MATCH (turn)-[:NEXT]->(later)
  SET session.last_turn = CASE WHEN session.last_turn = uid THEN earlier.uid ELSE session.last_turn END,
      session.last_call = null
  FOREACH (_ IN CASE WHEN earlier IS NULL OR later IS NULL THEN [] ELSE [1] END | CREATE (earlier)-[:NEXT]->(later))
  DETACH DELETE turn
};

// name: aliases_to_part
// Merges that must be undone: those that an erased fact stated, and those into an entity that nothing mentions now.
UNWIND $rows AS uid
MATCH (named:MemEntity {uid: uid}) USING INDEX SEEK named:MemEntity(uid)
MATCH (named)-[:SAME_AS*0..]->(entity)
MATCH (entity)<-[link:SAME_AS]-(alias)
WHERE link.fact IN $ids OR NOT (entity)<-[:MENTIONS]-()
RETURN DISTINCT alias.uid;

// name: mentions_of_entities
UNWIND $rows AS uid
MATCH (entity:MemEntity {uid: uid}) USING INDEX SEEK entity:MemEntity(uid)
RETURN uid, COLLECT { MATCH (entity)<-[:MENTIONS]-(fact) RETURN fact.uid LIMIT $limit };

// name: drop_mentions
MATCH (fact:MemFact {uid: $fact}) USING INDEX SEEK fact:MemFact(uid)
SET fact.terms = CASE WHEN fact.terms IS NOT NULL THEN $terms END
WITH fact
<<forget_community_summaries>>
WITH fact
MATCH (fact)-[mention:MENTIONS]->(entity) WHERE entity.uid IN $entities
DELETE mention;

// name: delete_unmentioned_entities
UNWIND $rows AS uid
MATCH (entity:MemEntity {uid: uid}) USING INDEX SEEK entity:MemEntity(uid)
WHERE NOT (entity)<-[:MENTIONS]-()
<<leave_community>>
DETACH DELETE entity;

// name: delete_notes_about
// Decisions, actions, and messages that wait for another try of the language model with the same words as their turn.
CALL () {
  MATCH (action:MemAction {owner: $owner}) USING INDEX SEEK action:MemAction(owner)
  WHERE any(id IN action.memory_ids WHERE id IN $ids) OR any(uid IN action.entities WHERE NOT EXISTS {
    MATCH (entity:MemEntity {uid: uid}) USING INDEX SEEK entity:MemEntity(uid)
  })
  DELETE action
}
CALL () {
  <<owner_decisions>> AND (node.memory_id IN $ids OR node.other_id IN $ids OR node.turn IN $turns)
  DELETE node
}
MATCH (held:MemHeld {owner: $owner}) USING INDEX SEEK held:MemHeld(owner)
WHERE held.turn IN $turns
DELETE held;

// name: logged_texts
<<owner_decisions>> AND node.text IS NOT NULL
RETURN node.uid, node.text;

// name: delete_decisions
UNWIND $rows AS uid
MATCH (decision:MemDecision {uid: uid}) USING INDEX SEEK decision:MemDecision(uid)
DELETE decision;

// name: create_tombstones
UNWIND $rows AS uid
MERGE (:MemTombstone {uid: uid});

// name: delete_tombstones
UNWIND $rows AS uid
MATCH (tombstone:MemTombstone {uid: uid}) USING INDEX SEEK tombstone:MemTombstone(uid)
DELETE tombstone;

// name: node_in_scope
($user IS NULL OR node.user = $user) AND ($agent IS NULL OR node.agent = $agent) AND ($run IS NULL OR node.run = $run)

// name: turns_in_scope
// A batch of the turns that delete_all removes, with the facts that come from each.
MATCH (node:MemSession {owner: $owner}) USING INDEX SEEK node:MemSession(owner)
WHERE <<node_in_scope>>
MATCH (node)-[:HAS_TURN]->(turn)
WITH turn LIMIT $limit
RETURN turn.uid, turn.keyed, COLLECT { MATCH (turn)<-[:FROM]-(fact) RETURN fact.uid };

// name: turns_of_call
// The turns that one idempotency key made, with the facts that come from each.
MATCH (turn:MemTurn) USING INDEX SEEK turn:MemTurn(uid)
WHERE turn.uid STARTS WITH $prefix
RETURN turn.uid, turn.keyed, COLLECT { MATCH (turn)<-[:FROM]-(fact) RETURN fact.uid };

// name: delete_held_of_call
MATCH (held:MemHeld {owner: $owner}) USING INDEX SEEK held:MemHeld(owner)
WHERE held.turn STARTS WITH $prefix
WITH held, held.uid AS uid
DELETE held
RETURN uid;

// name: delete_rest_of_scope
CALL () {
  MATCH (node:MemSession {owner: $owner}) USING INDEX SEEK node:MemSession(owner)
  WHERE <<node_in_scope>>
  DETACH DELETE node
}
CALL () {
  MATCH (node:MemHeld {owner: $owner}) USING INDEX SEEK node:MemHeld(owner)
  WHERE <<node_in_scope>>
  DELETE node
}
CALL () {
  MATCH (node:MemAction {owner: $owner}) USING INDEX SEEK node:MemAction(owner)
  WHERE <<node_in_scope>>
  DELETE node
}
CALL () { <<owner_decisions>> AND <<node_in_scope>> DELETE node };

// name: delete_owner_if_empty
// Even its id goes. Anything else that names the owner has gone with the last fact.
MATCH (owner:MemOwner {owner: $owner}) USING INDEX SEEK owner:MemOwner(owner)
WHERE NOT EXISTS {
  MATCH (session:MemSession {owner: $owner}) USING INDEX SEEK session:MemSession(owner)
} AND NOT EXISTS {
  MATCH (held:MemHeld {owner: $owner}) USING INDEX SEEK held:MemHeld(owner)
} AND NOT EXISTS { <<owner_decisions>> } AND NOT EXISTS {
  MATCH (lane:MemLane {owner: $owner}) USING INDEX SEEK lane:MemLane(owner)
}
DELETE owner;

// name: reset_batch
// Edges go first, so that no one transaction has to detach a hub.
CALL () {
  MATCH (:MemFact|MemEntity|MemSession)-[link]->() WITH link LIMIT $limit DELETE link RETURN count(*) AS links
}
CALL (links) {
  MATCH (node:MemFact|MemTurn|MemSession|MemEntity|MemPredicate|MemDecision|MemHeld|MemCommunity|MemTombstone|MemOwner
    |MemLane|MemAction)
  WITH node LIMIT $limit
  WITH node WHERE links = 0
  DETACH DELETE node
  RETURN count(*) AS nodes
}
RETURN links + nodes;

// name: forget_embedder
MATCH (store:MemStore {uid: 'store'}) USING INDEX SEEK store:MemStore(uid)
REMOVE store.embedder, store.dimension, store.reembedding, store.reembedding_dimension, store.reembedded_through;

// name: described_with_term
// For each term and its token, the facts that have it, if a model has described any of them.
UNWIND $rows AS row
CALL db.index.fulltext.queryNodes('mem_fact_terms', row[1], {limit: $limit}) YIELD node AS fact
WITH row[0] AS term, fact WHERE fact.owner = $owner
WITH term, collect(fact.uid) AS uids, count(fact.cues) AS described WHERE described > 0
RETURN term, uids;
