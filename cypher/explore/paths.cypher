// How two things connect
// The shortest paths from $start to $end over what holds now. The owner is 'user' or 'me'.
WITH timestamp() * 1000 AS now, ['user', 'me', 'i', 'myself'] AS self
WITH now, [name IN [toLower($start), toLower($end)] | CASE WHEN name IN self THEN self ELSE [name] END] AS names
MATCH (start:MemEntity {owner: $owner}) WHERE toLower(start.name) IN names[0]
MATCH (end:MemEntity {owner: $owner}) WHERE toLower(end.name) IN names[1] AND end <> start
MATCH path = allShortestPaths((start)-[:RELATES*..6]-(end))
WHERE all(edge IN relationships(path) WHERE
  edge.valid_from <= now < edge.valid_to AND now < edge.expires_at AND edge.retracted_at = 1000000000000000000
  AND size([stamp IN coalesce(edge.paused, []) WHERE stamp <= now]) % 2 = 0
  AND NOT edge.stance IN ['negated', 'planned'])
RETURN path LIMIT 5;
