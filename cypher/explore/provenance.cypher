// Where a memory came from
// The newest memories whose text has $words, each with the turns that it was told in and their sessions.
MATCH (fact:MemFact {owner: $owner})
WHERE fact.sequence > 0 AND fact.latest AND toLower(fact.text) CONTAINS toLower($words)
WITH fact ORDER BY fact.sequence DESC LIMIT 25
MATCH (fact)-[source:FROM]->(turn:MemTurn)<-[part:HAS_TURN]-(session:MemSession)
RETURN fact, source, turn, part, session LIMIT 100;
