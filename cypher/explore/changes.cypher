// What replaced what
// Each memory that ended or corrected another, and each edit, the latest first.
MATCH (newer:MemFact {owner: $owner})-[change:SUPERSEDES]->(older:MemFact)
WHERE newer.sequence > 0
RETURN newer, change, older ORDER BY newer.recorded_at DESC LIMIT 100;
