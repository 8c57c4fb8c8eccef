// The parts of a document or a catalogue. Each is one turn, whose uid begins with a digest of its source.
// plans: fixed

// name: parts_of_source
// Each part with its fact, and the parts that wait in quarantine.
RETURN COLLECT {
  MATCH (turn:MemTurn) USING INDEX SEEK turn:MemTurn(uid)
  WHERE turn.uid STARTS WITH $prefix
  MATCH (turn)<-[:FROM]-(fact) WHERE fact.latest
  RETURN [turn.uid, turn.metadata, fact.uid, fact.id, fact.valid_from, fact.valid_to]
} AS stored, COLLECT {
  MATCH (held:MemHeld {owner: $owner}) USING INDEX SEEK held:MemHeld(owner)
  WHERE held.turn STARTS WITH $prefix
  RETURN [held.turn, held.uid, held.telling]
} AS held;

// name: metadata_of_parts
// It names the source of each part in one scope.
CALL () {
  MATCH (session:MemSession {uid: $session}) USING INDEX SEEK session:MemSession(uid)
  MATCH (session)-[:HAS_TURN]->(turn)
  RETURN turn.metadata AS metadata
}
WITH metadata WHERE metadata IS NOT NULL
RETURN DISTINCT metadata;
