// The log: every message as a MemTurn, and every action of a person's as a MemAction.
// plans: fixed

// name: log_action
CREATE (action:MemAction)
SET action = $entry;

// name: heard_in_sessions
UNWIND $rows AS uid
MATCH (session:MemSession {uid: uid}) USING INDEX SEEK session:MemSession(uid)
RETURN session {.uid, .heard, .threads, .last_call};

// name: turns_before
// What each turn follows: its session's last message or, if it is stored redacted and comes again, what it followed then.
UNWIND $rows AS row
MATCH (session:MemSession {uid: row.session}) USING INDEX SEEK session:MemSession(uid)
OPTIONAL MATCH (again:MemTurn {uid: row.turn}) USING INDEX SEEK again:MemTurn(uid)
WITH row, CASE
  WHEN again IS NULL THEN last(session.exchange)
  WHEN again.text CONTAINS $placeholder THEN head(COLLECT {
    MATCH (session)-[:HAS_TURN]->(earlier)
    WHERE earlier.logged_at < again.logged_at AND earlier.role IN ['user', 'assistant']
    RETURN earlier.uid ORDER BY earlier.logged_at DESC LIMIT 1
  })
END AS uid
MATCH (before:MemTurn {uid: uid}) USING INDEX SEEK before:MemTurn(uid)
RETURN row.turn, before.role, coalesce(before.text, '');

// name: turns_on_record
// Stored, or erased since.
UNWIND $rows AS uid
WITH uid WHERE EXISTS { MATCH (turn:MemTurn {uid: uid}) USING INDEX SEEK turn:MemTurn(uid) }
  OR EXISTS { MATCH (tombstone:MemTombstone {uid: uid}) USING INDEX SEEK tombstone:MemTombstone(uid) }
RETURN uid;

// name: texts_of_turns
// Format 1 did not mark the turns from which words were erased.
UNWIND $rows AS uid
MATCH (turn:MemTurn {uid: uid}) USING INDEX SEEK turn:MemTurn(uid)
RETURN turn {.uid, .owner, .text,
             may_have_gaps: coalesce(turn.erased, turn.arguments IS NULL AND turn.text CONTAINS '   ')};

// name: memories_of_thread
// Of those among a session's last $count turns that have one of these $texts.
MATCH (session:MemSession {uid: $session}) USING INDEX SEEK session:MemSession(uid)
MATCH (last:MemTurn {uid: session.last_turn}) USING INDEX SEEK last:MemTurn(uid)
MATCH (last)<-[:NEXT*0..63]-(turn)<-[source:FROM]-(fact)
WHERE turn.position > last.position - $count AND turn.text IN $texts AND fact.latest AND fact.listed
RETURN fact.id, fact.text ORDER BY turn.position, source.start;

// name: turns_in_order
// Those of format 1 have no `logged_at`, and come first.
MATCH (node:MemSession {owner: $owner}) USING INDEX SEEK node:MemSession(owner)
MATCH (node)-[:HAS_TURN]->(turn)
RETURN coalesce(turn.logged_at, 0) AS logged_at, turn.said_at AS said_at, turn.position AS position, turn.uid AS uid,
       <<node_in_scope>> AS in_scope, turn.by_model AS by_model
ORDER BY logged_at, said_at, position, uid;

// name: latest_turns
// In the reverse of that order.
MATCH (node:MemSession {owner: $owner}) USING INDEX SEEK node:MemSession(owner)
WHERE <<node_in_scope>>
MATCH (node)-[:HAS_TURN]->(turn)
RETURN coalesce(turn.logged_at, 0) AS logged_at, turn.said_at AS said_at, turn.position AS position, turn.uid AS uid
ORDER BY logged_at DESC, said_at DESC, position DESC, uid DESC LIMIT $most;

// name: logged_turns
UNWIND $rows AS uid
MATCH (turn:MemTurn {uid: uid}) USING INDEX SEEK turn:MemTurn(uid)
RETURN properties(turn), COLLECT {
  MATCH (turn)<-[source:FROM]-(fact) WHERE fact.latest
  RETURN {uid: fact.uid, id: fact.id, start: source.start, end: source.end, listed: fact.listed,
          sources: COUNT { (fact)-[:FROM]->() }}
  ORDER BY source.start, fact.sequence
};

// name: logged_actions
MATCH (node:MemAction {owner: $owner}) USING INDEX SEEK node:MemAction(owner)
WHERE <<node_in_scope>>
RETURN properties(node);

// name: delete_action
MATCH (action:MemAction {uid: $uid}) USING INDEX SEEK action:MemAction(uid)
WHERE $owner IS NULL OR action.owner = $owner
DELETE action
RETURN count(*);

// name: turns_with_facts
// As `turns_in_scope` gives them.
UNWIND $rows AS uid
MATCH (turn:MemTurn {uid: uid}) USING INDEX SEEK turn:MemTurn(uid)
RETURN turn.uid, turn.keyed, COLLECT { MATCH (turn)<-[:FROM]-(fact) RETURN fact.uid };

// name: passing_turns
// Each `turn` that gave no memory, and was logged up to $until. A remark that was pinned since is a memory.
MATCH (turn:MemTurn) USING INDEX SEEK turn:MemTurn(owner, passing_since)
WHERE turn.owner = $owner AND turn.passing_since <= $until
  AND NOT EXISTS { (turn)<-[:FROM]-(fact) WHERE fact.listed }

// name: expired_turns
<<passing_turns>>
RETURN turn.uid LIMIT $limit;

// name: passing_texts
// What holds one of $words and is no memory: turns that gave none, and the remarks beside memories.
CALL () {
  <<passing_turns>>
  RETURN true AS is_turn, turn.uid AS uid, turn.text AS text
  UNION ALL
  UNWIND $tokens AS token
  CALL db.index.fulltext.queryNodes('mem_fact_terms', token) YIELD node
  WITH node WHERE node.owner = $owner AND node.passing AND node.latest
  RETURN false AS is_turn, node.uid AS uid, node.text AS text
}
WITH is_turn, uid, text WHERE any(word IN $words WHERE toLower(text) CONTAINS word)
RETURN DISTINCT is_turn, uid, text;

// name: mark_turns
UNWIND $rows AS row
MATCH (turn:MemTurn {uid: row.uid}) USING INDEX SEEK turn:MemTurn(uid)
SET turn += row;

// name: drop_sources
// Of every version of each memory.
UNWIND $rows AS row
MATCH (turn:MemTurn {uid: row.turn}) USING INDEX SEEK turn:MemTurn(uid)
MATCH (turn)<-[source:FROM]-(fact) WHERE fact.id = row.id
DELETE source;

// name: move_spans
UNWIND $rows AS row
MATCH (turn:MemTurn {uid: row.turn}) USING INDEX SEEK turn:MemTurn(uid)
MATCH (turn)<-[source:FROM]-(fact) WHERE fact.id = row.id AND fact.latest
SET source.start = row.start, source.end = row.end;

// name: rebuild_position
OPTIONAL MATCH (owner:MemOwner {owner: $owner}) USING INDEX SEEK owner:MemOwner(owner)
RETURN owner.rebuilding;

// name: mark_rebuild
MATCH (owner:MemOwner {owner: $owner}) USING INDEX SEEK owner:MemOwner(owner)
SET owner.rebuilding = $position;

// name: turns_to_read
// Of these, in their order: those that wait for a model, and those among $again that none has read.
UNWIND $rows AS uid
MATCH (turn:MemTurn {uid: uid}) USING INDEX SEEK turn:MemTurn(uid)
WHERE turn.unread OR (turn.by_model IS NULL AND uid IN $again)
RETURN DISTINCT uid;

// name: unread_turns
MATCH (node:MemTurn) USING INDEX SEEK node:MemTurn(owner, unread)
WHERE node.owner = $owner AND node.unread = true AND <<node_in_scope>>
RETURN node.uid AS uid, node.logged_at AS logged_at, coalesce(node.failures, 0) AS failures, node.failure AS failure,
       CASE WHEN node.failure IS NOT NULL AND node.role = 'user' THEN node.text END AS text
ORDER BY node.logged_at, node.said_at, node.position, uid;

// name: count_unread_turns
MATCH (turn:MemTurn) USING INDEX turn:MemTurn(owner, unread)
WHERE turn.owner IS NOT NULL AND turn.unread = true
RETURN count(*);

// name: turns_before_turn
MATCH (next:MemTurn {uid: $uid}) USING INDEX SEEK next:MemTurn(uid)
MATCH (next)<-[:HAS_TURN]-()-[:HAS_TURN]->(turn) WHERE turn.logged_at < next.logged_at
RETURN turn.uid ORDER BY turn.logged_at DESC LIMIT $limit;

// name: mark_unread
// Unless this very $reader has read it; with none, unless any has.
UNWIND $rows AS uid
MATCH (turn:MemTurn {uid: uid}) USING INDEX SEEK turn:MemTurn(uid)
WHERE turn.by_model IS NULL OR turn.by_model <> $reader
SET turn.unread = true
REMOVE turn.failures;

// name: mark_read
UNWIND $rows AS uid
MATCH (turn:MemTurn {uid: uid}) USING INDEX SEEK turn:MemTurn(uid)
SET turn.by_model = coalesce($reader, turn.by_model)
REMOVE turn.unread, turn.failures, turn.failure;

// name: note_failed_reading
UNWIND $rows AS uid
MATCH (turn:MemTurn {uid: uid}) USING INDEX SEEK turn:MemTurn(uid)
WITH turn, coalesce(turn.failures, 0) + $count AS failures
// An assistant's turn is only context, so it does not go on waiting for a person.
SET turn.unread = CASE WHEN turn.role = 'user' OR failures < $most THEN true END, turn.failure = $cause,
    turn.failures = failures;
