// What held at a time
// Valid time: what was true in the world at $as_of, by all that is known today.
WITH datetime($as_of) AS moment
WITH moment.epochSeconds * 1000000 + moment.microsecond AS at
MATCH (subject:MemEntity {owner: $owner})-[edge:RELATES]->(object)
WHERE edge.valid_from <= at < edge.valid_to AND at < edge.expires_at AND edge.retracted_at = 1000000000000000000
  AND size([stamp IN coalesce(edge.paused, []) WHERE stamp <= at]) % 2 = 0
  AND NOT edge.stance IN ['negated', 'planned']
RETURN subject, edge, object LIMIT 200;
