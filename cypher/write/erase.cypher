// Erasure. Every query names our own labels, so other tools' data in the database is never touched.

// name: spans_of_facts
// The source turns of facts that are about to go, with the characters that each came from.
UNWIND $rows AS uid
MATCH (:MemFact {uid: uid})-[source:FROM]->(turn:MemTurn)
RETURN turn.uid, turn.text, turn.keyed, collect([source.start, source.end]);

// name: delete_facts
UNWIND $rows AS uid
MATCH (fact:MemFact {uid: uid})
DETACH DELETE fact;

// name: rewrite_turns
// Gives the turns that no fact comes from any more.
UNWIND $rows AS row
MATCH (turn:MemTurn {uid: row.uid})
SET turn.text = row.text
WITH turn WHERE NOT (turn)<-[:FROM]-()
RETURN turn.uid;

// name: delete_turns
// One at a time, so that the chain closes over each gap.
UNWIND $rows AS uid
CALL (uid) {
  MATCH (session:MemSession)-[:HAS_TURN]->(turn:MemTurn {uid: uid})
  OPTIONAL MATCH (earlier:MemTurn)-[:NEXT]->(turn)
  OPTIONAL MATCH (turn)-[:NEXT]->(later:MemTurn)
  SET session.last_turn = CASE WHEN session.last_turn = uid THEN earlier.uid ELSE session.last_turn END
  FOREACH (_ IN CASE WHEN earlier IS NULL OR later IS NULL THEN [] ELSE [1] END | CREATE (earlier)-[:NEXT]->(later))
  DETACH DELETE turn
};

// name: aliases_to_part
// Merges that must be undone: those that an erased fact stated, and those into an entity that nothing mentions now.
UNWIND $rows AS uid
MATCH (alias:MemEntity)-[link:SAME_AS]->(entity:MemEntity {uid: uid})
WHERE link.fact IN $ids OR NOT (entity)<-[:MENTIONS]-()
RETURN alias.uid
UNION
UNWIND $rows AS uid
MATCH (alias:MemEntity {uid: uid})-[link:SAME_AS]->()
WHERE link.fact IN $ids
RETURN alias.uid;

// name: delete_unmentioned_entities
UNWIND $rows AS uid
MATCH (entity:MemEntity {uid: uid})
WHERE NOT (entity)<-[:MENTIONS]-()
DETACH DELETE entity;

// name: delete_decisions_about
MATCH (decision:MemDecision)
WHERE decision.owner = $owner AND decision.sequence >= 0
  AND (decision.memory_id IN $ids OR decision.other_id IN $ids OR decision.turn IN $turns)
DELETE decision;

// name: delete_held_turns
// A message that waits for another try of the language model holds the same words as its turn.
MATCH (held:MemHeld {owner: $owner})
WHERE held.turn IN $turns
DELETE held;

// name: create_tombstones
UNWIND $rows AS uid
MERGE (:MemTombstone {uid: uid});

// name: node_in_scope
($user IS NULL OR node.user = $user) AND ($agent IS NULL OR node.agent = $agent) AND ($run IS NULL OR node.run = $run)

// name: turns_in_scope
// A batch of the turns that delete_all removes, with the facts that come from each.
MATCH (node:MemSession {owner: $owner}) WHERE <<node_in_scope>>
MATCH (node)-[:HAS_TURN]->(turn:MemTurn)
WITH turn LIMIT $limit
RETURN turn.uid, turn.keyed, COLLECT { MATCH (turn)<-[:FROM]-(fact:MemFact) RETURN fact.uid };

// name: delete_rest_of_scope
CALL () { MATCH (node:MemSession {owner: $owner}) WHERE <<node_in_scope>> DETACH DELETE node }
CALL () { MATCH (node:MemHeld {owner: $owner}) WHERE <<node_in_scope>> DELETE node }
CALL () {
  MATCH (node:MemDecision) WHERE node.owner = $owner AND node.sequence >= 0 AND <<node_in_scope>> DELETE node
};

// name: delete_owner_if_empty
// Even its id goes. Anything else that names the owner has gone with the last fact.
MATCH (owner:MemOwner {owner: $owner})
WHERE NOT EXISTS { MATCH (:MemSession {owner: $owner}) }
  AND NOT EXISTS { MATCH (:MemHeld {owner: $owner}) }
  AND NOT EXISTS { MATCH (decision:MemDecision) WHERE decision.owner = $owner AND decision.sequence >= 0 }
DELETE owner;

// name: reset_batch
// Edges go first, so that no one transaction has to detach a hub.
CALL () {
  MATCH (:MemFact|MemEntity|MemSession)-[link]->() WITH link LIMIT $limit DELETE link RETURN count(*) AS links
}
CALL (links) {
  MATCH (node:MemFact|MemTurn|MemSession|MemEntity|MemPredicate|MemDecision|MemHeld|MemTombstone|MemOwner)
  WITH node LIMIT $limit
  WITH node WHERE links = 0
  DETACH DELETE node
  RETURN count(*) AS nodes
}
RETURN links + nodes;

// name: forget_embedder
MATCH (store:MemStore {uid: 'store'})
REMOVE store.embedder, store.dimension;
