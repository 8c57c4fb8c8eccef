// One write, in the order in which its queries run.

// name: lock_owner
// Setting a property takes the owner's write lock, so one owner's writes run one at a time, across processes.
MERGE (owner:MemOwner {owner: $owner})
  ON CREATE SET owner.last_stamp = 0, owner.sequence = 0, owner.decisions = 0
SET owner.revision = randomUUID()
WITH owner
OPTIONAL MATCH (store:MemStore {uid: 'store'})
RETURN owner.last_stamp AS last_stamp, owner.sequence AS sequence, owner.decisions AS decisions,
       store <<store_fields>> AS store;

// name: earlier_writes
// What these turns gave when they were first written, so that a retry or a replay adds nothing.
UNWIND $rows AS uid
MATCH (turn:MemTurn {uid: uid})
RETURN turn {.uid, .attempt, .text, .said_at, .sitting, .position, facts: COLLECT {
  MATCH (turn)<-[source:FROM]-(fact:MemFact {latest: true})
  RETURN {uid: fact.uid, id: fact.id, text: fact.text, event: source.event, start: source.start, end: source.end}
  ORDER BY source.start, fact.sequence
}};

// name: tombstones
UNWIND $rows AS uid
MATCH (tombstone:MemTombstone {uid: uid})
RETURN uid;

// name: session_ends
UNWIND $rows AS uid
MATCH (session:MemSession {uid: uid})
RETURN session {.uid, .last_turn, .last_said_at, .sitting, .turns};

// name: save_sessions
UNWIND $rows AS row
MERGE (session:MemSession {uid: row.uid})
SET session += row;

// name: create_turns
UNWIND $rows AS row
MATCH (session:MemSession {uid: row.session})
CREATE (session)-[:HAS_TURN]->(turn:MemTurn)
SET turn = row.properties;

// name: link_turns
UNWIND $rows AS row
MATCH (earlier:MemTurn {uid: row[0]}), (later:MemTurn {uid: row[1]})
CREATE (earlier)-[:NEXT]->(later);

// name: save_entities
UNWIND $rows AS row
MERGE (entity:MemEntity {uid: row.uid})
  ON CREATE SET entity.owner = $owner, entity.name = row.name, entity.terms = row.terms
SET entity.type = coalesce(entity.type, row.type);

// name: create_facts
// A new version with unchanged text takes its embedding and terms from the one that it follows.
UNWIND $rows AS row
OPTIONAL MATCH (original:MemFact {uid: row.like})
CREATE (fact:MemFact)
SET fact = row.properties, fact.terms = coalesce(row.terms, original.terms)
WITH row, fact, coalesce(row.embedding, original.embedding) AS embedding
CALL (fact, embedding) {
  WITH fact, embedding WHERE embedding IS NOT NULL
  CALL db.create.setNodeVectorProperty(fact, 'embedding', embedding)
}
WITH row, fact
UNWIND row.entities AS uid
MATCH (entity:MemEntity {uid: uid})
CREATE (fact)-[:MENTIONS]->(entity);

// name: update_facts
UNWIND $rows AS row
MATCH (fact:MemFact {uid: row.uid})
SET fact += row;

// name: create_sources
UNWIND $rows AS row
MATCH (fact:MemFact {uid: row.fact}), (turn:MemTurn {uid: row.turn})
CREATE (fact)-[:FROM {start: row.start, end: row.end, dated: row.dated, event: row.event}]->(turn);

// name: copy_sources
// A new version has the sources of the one before it.
UNWIND $rows AS row
CALL (row) {
  MATCH (:MemFact {uid: row[0]})-[source:FROM]->(turn:MemTurn), (version:MemFact {uid: row[1]})
  CREATE (version)-[copy:FROM]->(turn)
  SET copy = properties(source)
};

// name: tellings_after
// The undated tellings of a fact after some time: the value must have come back by then.
MATCH (:MemFact {uid: $fact})-[:FROM {dated: false}]->(turn:MemTurn)
WHERE turn.said_at > $after
RETURN turn {.uid, .said_at, .sitting, .position} ORDER BY turn.said_at;

// name: move_sources
UNWIND $rows AS row
MATCH (:MemFact {uid: row[0]})-[source:FROM]->(turn:MemTurn {uid: row[2]}), (target:MemFact {uid: row[1]})
CREATE (target)-[moved:FROM]->(turn)
SET moved = properties(source)
DELETE source;

// name: delete_edges
UNWIND $rows AS row
MATCH ()-[edge:RELATES {key: row.key}]->()
WHERE edge.fact = row.fact
DELETE edge;

// name: create_edges
UNWIND $rows AS row
MATCH (subject:MemEntity {uid: row.subject}), (object:MemEntity {uid: row.object})
CREATE (subject)-[edge:RELATES]->(object)
SET edge = row.properties;

// name: update_edges
UNWIND $rows AS row
MATCH ()-[edge:RELATES {key: row.key}]->()
WHERE edge.fact = row.fact AND edge.index = row.index
SET edge += row;

// name: count_predicates
// The owner's vocabulary, which tells a walk which edges of a hub to look up.
UNWIND $rows AS row
MERGE (predicate:MemPredicate {uid: row.uid})
  ON CREATE SET predicate.owner = $owner, predicate.name = row.name, predicate.uses = 0
SET predicate.uses = predicate.uses + row.change
WITH predicate WHERE predicate.uses <= 0
DELETE predicate;

// name: relink_facts
// Each fact looks after the SUPERSEDES links that point at it and the CONFLICTS_WITH links that leave it.
UNWIND $rows AS row
MATCH (fact:MemFact {uid: row.uid})
CALL (fact) { MATCH (fact)<-[link:SUPERSEDES]-() DELETE link }
CALL (fact) { MATCH (fact)-[link:CONFLICTS_WITH]->() DELETE link }
CALL (fact, row) {
  UNWIND row.successors AS id
  MATCH (successor:MemFact {id: id})
  WHERE CASE WHEN id = fact.id THEN successor.version = fact.version + 1 ELSE successor.latest END
  CREATE (successor)-[:SUPERSEDES]->(fact)
}
CALL (fact, row) {
  UNWIND row.conflicts AS id
  MATCH (other:MemFact {id: id}) WHERE other.latest
  CREATE (fact)-[:CONFLICTS_WITH {owner: fact.owner}]->(other)
};

// name: save_owner
MATCH (owner:MemOwner {owner: $owner})
SET owner.last_stamp = $last_stamp, owner.sequence = $sequence, owner.decisions = $decisions;
