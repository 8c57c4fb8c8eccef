// What a block needs beside the results of a search, and the links between a memory and its later news.
// plans: fixed

// name: block_candidates
// The facts with these $uids, the standing ones, and the remarks that lie near $vector or hold one of $words.
// With no vector, only the standing ones.
<<language_of_search>>
CALL () {
  UNWIND $uids AS uid
  MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
  RETURN fact
  UNION
  MATCH (fact:MemFact) USING INDEX SEEK fact:MemFact(owner, standing)
  WHERE fact.owner = $owner AND fact.standing = true AND <<fact_in_view>>
  RETURN fact
  UNION
  UNWIND CASE WHEN $limit > 0 THEN [$owner] ELSE [] END AS owner
  WITH owner, false AS listed
  <<search_in_view>>
  RETURN fact
  UNION
  UNWIND $words AS words
  CALL db.index.fulltext.queryNodes('mem_fact_terms', words, {limit: 200}) YIELD node AS fact
  WITH fact WHERE fact.owner = $owner AND fact.passing
  RETURN fact LIMIT $limit
}
RETURN fact.uid, 2 * vector.similarity.cosine(fact.embedding, $vector) - 1,
       2 * vector.similarity.cosine(fact.embedding, $usual) - 1,
       COLLECT { MATCH (fact)<-[:FOLLOWS_UP*1..3]-(later) RETURN DISTINCT later.uid };

// name: nearest_memories
// For the vector of something new.
<<language_of_search>>
WITH $owner AS owner
<<nearest_facts>>
RETURN fact.uid, 2 * score - 1;

// name: link_follow_ups
UNWIND $rows AS row
MATCH (later:MemFact {uid: row[0]}) USING INDEX SEEK later:MemFact(uid)
MATCH (earlier:MemFact {uid: row[1]}) USING INDEX SEEK earlier:MemFact(uid)
WITH later, earlier WHERE later <> earlier
MERGE (later)-[:FOLLOWS_UP]->(earlier);

// name: unlink_follow_ups
UNWIND $rows AS id
MATCH (later:MemFact {id: id}) USING INDEX SEEK later:MemFact(id)
MATCH (later)-[link:FOLLOWS_UP]->()
DELETE link;

// name: facts_dated
// Those that speak of a day in [$first, $last), the soonest first, each with its later news.
MATCH (fact:MemFact) USING INDEX SEEK fact:MemFact(owner, event_at)
WHERE fact.owner = $owner AND fact.event_at >= $first AND fact.event_at < $last AND fact.listed
  AND fact.role <> 'assistant' AND <<fact_in_view>>
WITH fact ORDER BY fact.event_at, fact.sequence LIMIT $limit
RETURN fact.uid, COLLECT { MATCH (fact)<-[:FOLLOWS_UP*1..3]-(later) RETURN DISTINCT later.uid };
