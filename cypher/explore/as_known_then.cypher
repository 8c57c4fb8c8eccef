// What was on record at a time
// Record time: every claim that had been told by $known_at and not yet corrected, of the past as well.
// The stored valid times are today's. For which of these was current then, use `mge list --known-at`.
WITH datetime($known_at) AS moment
WITH moment.epochSeconds * 1000000 + moment.microsecond AS at
MATCH (subject:MemEntity {owner: $owner})-[edge:RELATES]->(object)
WHERE edge.recorded_at <= at < edge.retracted_at AND NOT edge.stance IN ['negated', 'planned']
RETURN subject, edge, object LIMIT 200;
