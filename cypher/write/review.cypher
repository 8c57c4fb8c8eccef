// The log of decisions, and messages that are held back for review.

// name: log_decisions
// The same decision on the same text is one entry, so repeated junk does not grow the log.
UNWIND $rows AS row
MERGE (decision:MemDecision {uid: row.uid})
SET decision += row, decision.count = coalesce(decision.count, 0) + 1;

// name: trim_decisions
MATCH (decision:MemDecision)
WHERE decision.owner = $owner AND decision.sequence <= $through
DELETE decision;

// name: decisions_of_owner
// The log holds a fact's id and never its text, which is looked up here.
MATCH (decision:MemDecision)
WHERE decision.owner = $owner AND decision.sequence >= 0
RETURN decision {
  .action, .rule, .text, .memory_id, .other_id, .at, .sequence, .count, .user, .agent, .run,
  memory: head(COLLECT { MATCH (fact:MemFact {id: decision.memory_id}) WHERE fact.latest RETURN fact.text })
};

// name: hold_messages
UNWIND $rows AS row
MERGE (held:MemHeld {uid: row.uid})
SET held += row;

// name: release_messages
UNWIND $rows AS uid
MATCH (held:MemHeld {uid: uid})
DELETE held;

// name: held_fields
{.uid, .owner, .reason, .rule, .at, .telling, .user, .agent, .run}

// name: held_of_owner
MATCH (held:MemHeld {owner: $owner})
RETURN held <<held_fields>> ORDER BY held.at;

// name: held_by_uid
MATCH (held:MemHeld {uid: $uid})
RETURN held <<held_fields>>;
