// What holds now
// Times are microseconds since 1970, and 10^18 is an open end. Denials and plans are stored too, so they are left out.
WITH timestamp() * 1000 AS now
MATCH (subject:MemEntity {owner: $owner})-[edge:RELATES]->(object)
WHERE edge.valid_from <= now < edge.valid_to AND now < edge.expires_at AND edge.retracted_at = 1000000000000000000
  AND size([stamp IN coalesce(edge.paused, []) WHERE stamp <= now]) % 2 = 0
  AND NOT edge.stance IN ['negated', 'planned']
RETURN subject, edge, object LIMIT 200;
