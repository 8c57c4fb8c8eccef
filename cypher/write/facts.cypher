// One write, in the order in which its queries run. A plain add needs three of them.
// plans: fixed

// name: lock_owner
// Setting a property takes the owner's write lock, so one owner's writes run one at a time, across processes.
MERGE (owner:MemOwner {owner: $owner})
  ON CREATE SET owner.last_stamp = 0, owner.sequence = 0, owner.decisions = 0, owner.has_merges = false
SET owner.revision = randomUUID()
WITH owner
OPTIONAL MATCH (store:MemStore {uid: 'store'}) USING INDEX SEEK store:MemStore(uid)
RETURN owner.last_stamp AS last_stamp, owner.sequence AS sequence, owner.decisions AS decisions,
       owner.importing AS importing, coalesce(owner.has_merges, true) AS has_merges, store <<store_fields>> AS store,
       EXISTS {
         MATCH (held:MemHeld {owner: $owner}) USING INDEX SEEK held:MemHeld(owner)
       } AS has_held,
       COLLECT {
         UNWIND $sessions AS uid
         MATCH (session:MemSession {uid: uid}) USING INDEX SEEK session:MemSession(uid)
         RETURN session {.uid, .last_turn, .last_said_at, .sitting, .turns, .heard, .threads, .last_call, .exchange}
       } AS sessions;

// name: earlier_writes
// These turns and their facts, so that a retry or a replay adds nothing.
UNWIND $rows AS uid
MATCH (turn:MemTurn {uid: uid}) USING INDEX SEEK turn:MemTurn(uid)
RETURN turn {.uid, .attempt, .text, .said_at, .sitting, .position, facts: COLLECT {
  MATCH (turn)<-[source:FROM]-(fact) WHERE fact.latest
  RETURN {uid: fact.uid, id: fact.id, text: fact.text, start: source.start, end: source.end, passing: fact.passing}
  ORDER BY source.start, fact.sequence
}};

// name: tombstones
UNWIND $rows AS uid
MATCH (tombstone:MemTombstone {uid: uid}) USING INDEX SEEK tombstone:MemTombstone(uid)
RETURN uid;

// name: save_turns
CALL () {
  UNWIND $sessions AS row
  MERGE (session:MemSession {uid: row.uid})
  SET session += row
}
CALL () {
  UNWIND $turns AS row
  MATCH (session:MemSession {uid: row.session}) USING INDEX SEEK session:MemSession(uid)
  CREATE (session)-[:HAS_TURN]->(turn:MemTurn)
  SET turn = row.properties
}
CALL () {
  UNWIND $links AS row
  MATCH (earlier:MemTurn {uid: row[0]}) USING INDEX SEEK earlier:MemTurn(uid)
  MATCH (later:MemTurn {uid: row[1]}) USING INDEX SEEK later:MemTurn(uid)
  CREATE (earlier)-[:NEXT]->(later)
};

// name: delete_edges
UNWIND $rows AS row
MATCH ()-[edge:RELATES {key: row.key}]->() USING INDEX SEEK edge:RELATES(key)
WHERE edge.fact = row.fact
DELETE edge;

// name: save_additions
CALL () {
  UNWIND $entities AS row
  MERGE (entity:MemEntity {uid: row.uid})
    ON CREATE SET entity.owner = $owner, entity.name = row.name, entity.terms = row.terms
  WITH row, entity WHERE row.type IS NOT NULL AND entity.type IS NULL
  SET entity.type = row.type
}
CALL () {
  // A new version with unchanged text takes its embedding and terms from the one that it follows.
  UNWIND $facts AS row
  OPTIONAL MATCH (original:MemFact {uid: row.like}) USING INDEX SEEK original:MemFact(uid)
  CREATE (fact:MemFact)
  SET fact = row.properties, fact.terms = coalesce(row.terms, original.terms)
  // It also keeps the sequence number, so consolidation has to be told of it.
  SET fact.due_at = CASE WHEN fact.version > 1 THEN 0 END
  WITH fact, coalesce(row.embedding, original.embedding) AS embedding WHERE embedding IS NOT NULL
  CALL db.create.setNodeVectorProperty(fact, 'embedding', embedding)
}
CALL () {
  UNWIND $mentions AS row
  MATCH (fact:MemFact {uid: row[0]}) USING INDEX SEEK fact:MemFact(uid)
  MATCH (entity:MemEntity {uid: row[1]}) USING INDEX SEEK entity:MemEntity(uid)
  CREATE (fact)-[:MENTIONS]->(entity)
}
CALL () {
  UNWIND $sources AS row
  MATCH (fact:MemFact {uid: row.fact}) USING INDEX SEEK fact:MemFact(uid)
  MATCH (turn:MemTurn {uid: row.turn}) USING INDEX SEEK turn:MemTurn(uid)
  CREATE (fact)-[:FROM {start: row.start, end: row.end, dated: row.dated}]->(turn)
}
CALL () {
  UNWIND $edges AS row
  MATCH (subject:MemEntity {uid: row.subject}) USING INDEX SEEK subject:MemEntity(uid)
  MATCH (object:MemEntity {uid: row.object}) USING INDEX SEEK object:MemEntity(uid)
  CREATE (subject)-[edge:RELATES]->(object)
  SET edge = row.properties
}
CALL () {
  // The owner's vocabulary, which tells a walk which edges of a hub to look up.
  UNWIND $predicates AS row
  MERGE (predicate:MemPredicate {uid: row.uid})
    ON CREATE SET predicate.owner = $owner, predicate.name = row.name, predicate.uses = 0
  SET predicate.uses = predicate.uses + row.change
  WITH predicate WHERE predicate.uses <= 0
  DELETE predicate
}
MATCH (owner:MemOwner {owner: $owner}) USING INDEX SEEK owner:MemOwner(owner)
SET owner += $counters;

// name: save_revisions
CALL () {
  UNWIND $facts AS row
  MATCH (fact:MemFact {uid: row.uid}) USING INDEX SEEK fact:MemFact(uid)
  SET fact += row
}
CALL () {
  UNWIND $edges AS row
  MATCH ()-[edge:RELATES {key: row.key}]->() USING INDEX SEEK edge:RELATES(key)
  WHERE edge.fact = row.fact AND edge.index = row.index
  SET edge += row
}
// Each fact looks after the SUPERSEDES links that point at it and the CONFLICTS_WITH links that leave it.
UNWIND $links AS row
MATCH (fact:MemFact {uid: row.uid}) USING INDEX SEEK fact:MemFact(uid)
CALL (fact) { MATCH (fact)<-[link:SUPERSEDES]-() DELETE link }
CALL (fact) { MATCH (fact)-[link:CONFLICTS_WITH]->() WHERE link.derived IS NULL DELETE link }
CALL (fact, row) {
  UNWIND row.successors AS id
  MATCH (successor:MemFact {id: id}) USING INDEX SEEK successor:MemFact(id)
  WHERE CASE WHEN id = fact.id THEN successor.version = fact.version + 1 ELSE successor.latest END
  CREATE (successor)-[:SUPERSEDES]->(fact)
}
CALL (fact, row) {
  UNWIND row.conflicts AS id
  MATCH (other:MemFact {id: id}) USING INDEX SEEK other:MemFact(id)
  WHERE other.latest
  CREATE (fact)-[:CONFLICTS_WITH {owner: fact.owner}]->(other)
};

// name: copy_sources
// A new version has the sources and follow-ups of the one before it. One at a time, as that one may be new too.
UNWIND $rows AS row
CALL (row) {
  MATCH (earlier:MemFact {uid: row[0]}) USING INDEX SEEK earlier:MemFact(uid)
  MATCH (version:MemFact {uid: row[1]}) USING INDEX SEEK version:MemFact(uid)
  CALL (earlier, version) {
    MATCH (earlier)-[:FOLLOWS_UP]->(other) WHERE other.latest CREATE (version)-[:FOLLOWS_UP]->(other)
  }
  CALL (earlier, version) {
    MATCH (earlier)<-[:FOLLOWS_UP]-(other) WHERE other.latest CREATE (version)<-[:FOLLOWS_UP]-(other)
  }
  MATCH (earlier)-[source:FROM]->(turn)
  CREATE (version)-[copy:FROM]->(turn)
  SET copy = properties(source)
};

// name: tellings_since
// The undated tellings of a fact from some time on, bar its first: the value must have come back by then.
// What was told before an edit was told in other words.
MATCH (fact:MemFact {uid: $fact}) USING INDEX SEEK fact:MemFact(uid)
MATCH (fact)-[source:FROM]->(turn)
WHERE NOT source.dated AND turn.said_at >= $since AND turn.uid <> fact.turn
  AND NOT EXISTS { (turn)<-[:FROM]-(version) WHERE version.id = fact.id AND version.text <> fact.text }
RETURN turn {.uid, .said_at, .sitting, .position} ORDER BY turn.said_at, turn.position;

// name: arguments_of_sources
UNWIND $rows AS uid
MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
RETURN uid, COLLECT { MATCH (fact)-[:FROM]->(turn) RETURN [turn.uid, turn.logged_at, turn.arguments] };

// name: move_sources
// They leave every version of the memory, or deleting it would erase words that another now comes from.
UNWIND $rows AS row
MATCH (turn:MemTurn {uid: row.turn}) USING INDEX SEEK turn:MemTurn(uid)
MATCH (target:MemFact {uid: row.target}) USING INDEX SEEK target:MemFact(uid)
MATCH (turn)<-[source:FROM]-(origin) WHERE origin.id = row.origin
WITH turn, target, collect(source) AS sources
CREATE (target)-[moved:FROM]->(turn)
SET moved = properties(head(sources))
FOREACH (source IN sources | DELETE source);
