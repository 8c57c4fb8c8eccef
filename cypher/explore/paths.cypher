// How two things connect
// The shortest paths from $start to $end over what holds now. The owner's own entity is named 'user'.
WITH timestamp() * 1000 AS now
MATCH (start:MemEntity {owner: $owner}) WHERE toLower(start.name) = toLower($start)
MATCH (end:MemEntity {owner: $owner}) WHERE toLower(end.name) = toLower($end) AND end <> start
MATCH path = allShortestPaths((start)-[:RELATES*..6]-(end))
WHERE all(edge IN relationships(path) WHERE
  edge.valid_from <= now < edge.valid_to AND now < edge.expires_at AND edge.retracted_at = 1000000000000000000
  AND NOT edge.stance IN ['negated', 'planned'])
RETURN path LIMIT 5;
