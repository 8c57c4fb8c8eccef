// Memories that disagree
// A conflict is open while both sides are believed. `mge conflicts settle` closes one.
MATCH (one:MemFact)-[conflict:CONFLICTS_WITH {owner: $owner}]->(other:MemFact)
WHERE one.retracted_at = 1000000000000000000 AND other.retracted_at = 1000000000000000000
RETURN one, conflict, other LIMIT 100;
