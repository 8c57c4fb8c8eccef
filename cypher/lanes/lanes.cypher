// A user's lanes. Only what the user gave is stored; the rest is derived when it is read.

// name: lanes_of_owner
MATCH (lane:MemLane {owner: $owner})
RETURN lane {.name, .persona, .domain, .scope_tags, .created_at} ORDER BY lane.name;

// name: save_lane
MERGE (lane:MemLane {uid: $uid})
  ON CREATE SET lane.owner = $owner, lane.created_at = $now
SET lane.name = $name, lane.persona = $persona, lane.domain = $domain, lane.scope_tags = $scope_tags;

// name: delete_lane
MATCH (lane:MemLane {uid: $uid})
DELETE lane;

// name: delete_lanes_of_owner
MATCH (lane:MemLane {owner: $owner})
DELETE lane;

// name: embeddings_of_memories
// For each id and text, the vector of a version with that text; null if it has none.
UNWIND $rows AS row
RETURN head(COLLECT {
  MATCH (fact:MemFact {id: row[0]}) USING INDEX SEEK fact:MemFact(id)
  WHERE fact.text = row[1] AND fact.embedding IS NOT NULL
  RETURN fact.embedding LIMIT 1
});
