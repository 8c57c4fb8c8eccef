// The log of decisions, and messages that are held back for review.
// plans: fixed

// name: log_decisions
// The same decision on the same text is one entry, so repeated junk does not grow the log. The oldest entries go.
CALL () {
  UNWIND $rows AS row
  MERGE (decision:MemDecision {uid: row.uid})
  SET decision += row, decision.count = coalesce(decision.count, 0) + 1
}
MATCH (old:MemDecision) USING INDEX SEEK old:MemDecision(owner, sequence)
WHERE old.owner = $owner AND old.sequence <= $through
DELETE old;

// name: owner_decisions
MATCH (node:MemDecision) USING INDEX SEEK node:MemDecision(owner, sequence)
WHERE node.owner = $owner AND node.sequence >= 0

// name: decisions_of_owner
// The log holds a fact's id and never its text, which is looked up here if the scope may see it.
<<owner_decisions>> AND <<node_in_scope>>
WITH node AS decision
RETURN decision {
  .action, .rule, .text, .memory_id, .other_id, .at, .sequence, .count,
  memory: head(COLLECT {
    MATCH (fact:MemFact {id: decision.memory_id}) USING INDEX SEEK fact:MemFact(id)
    WHERE fact.latest AND fact.forgotten_at IS NULL AND EXISTS { MATCH (fact)-[:FROM]->(node) WHERE <<node_in_scope>> }
    RETURN fact.text
  })
};

// name: hold_messages
UNWIND $rows AS row
MERGE (held:MemHeld {uid: row.uid})
SET held += row;

// name: release_messages
// The log's entry for a quarantine holds the text, so it goes too.
UNWIND $rows AS uid
MATCH (held:MemHeld {uid: uid}) USING INDEX SEEK held:MemHeld(uid)
DELETE held
WITH collect(uid) AS released WHERE size(released) > 0
<<owner_decisions>> AND node.turn IN released
DELETE node;

// name: held_fields
{.uid, .owner, .reason, .rule, .at, .telling}

// name: held_of_owner
MATCH (node:MemHeld {owner: $owner}) USING INDEX SEEK node:MemHeld(owner)
WHERE <<node_in_scope>>
RETURN node <<held_fields>> ORDER BY node.at;

// name: held_by_uid
MATCH (held:MemHeld {uid: $uid}) USING INDEX SEEK held:MemHeld(uid)
RETURN held <<held_fields>>;
