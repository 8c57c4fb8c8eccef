// "Forget that ...": finding what is meant, and listing what is hidden.
// plans: fixed

// name: facts_with_term
CALL db.index.fulltext.queryNodes('mem_fact_terms', $token) YIELD node AS fact
WITH fact WHERE fact.owner = $owner AND fact.forgotten_at IS NULL
RETURN fact.uid, fact.terms, 2 * vector.similarity.cosine(fact.embedding, $vector) - 1 AS cosine
ORDER BY cosine DESC LIMIT $limit;

// name: forget_notes_and_summaries
// They may hold its words.
UNWIND $rows AS id
MATCH (fact:MemFact {id: id}) USING INDEX SEEK fact:MemFact(id)
<<forget_community_summaries>>
MATCH (fact)-[:FROM]->(turn)
WITH collect(turn.uid) AS turns
<<owner_decisions>> AND node.turn IN turns
DELETE node;

// name: forgotten_facts
MATCH (fact:MemFact) USING INDEX SEEK fact:MemFact(owner, forgotten_at)
WHERE fact.owner = $owner AND fact.forgotten_at IS NOT NULL AND fact.latest
  AND EXISTS { MATCH (fact)-[:FROM]->(node) WHERE <<node_in_scope>> }
RETURN fact.id, fact.text, fact.forgotten_at ORDER BY fact.forgotten_at, fact.sequence;
