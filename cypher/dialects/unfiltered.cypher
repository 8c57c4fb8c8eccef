// Vector search before Neo4j 2026.02, where the index cannot filter. It stands in for filtered.cypher, name for name.

// name: vector_index
CREATE VECTOR INDEX mem_fact_embedding_unfiltered IF NOT EXISTS FOR (n:MemFact) ON n.embedding
OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false}};

// name: language_of_search
CYPHER 5

// name: fact_in_bounds
// A bound that is left out holds for every memory.
fact.listed = coalesce(bounds.listed, true)
AND (bounds.start IS NULL OR fact.valid_to >= bounds.start) AND (bounds.end IS NULL OR fact.valid_from <= bounds.end)
AND (bounds.first IS NULL OR fact.recorded_at >= bounds.first)
AND (bounds.last IS NULL OR fact.recorded_at <= bounds.last)
AND (bounds.believed IS NULL OR fact.retracted_at >= bounds.believed)

// name: nearest_in_bounds
// The body of a subquery that takes `owner`, `vector`, `bounds` and the number `wanted`.
// The index ranks the facts of all owners together, so its answer counts only if it holds enough of this owner's. It
// is asked for more and more while that is cheaper than scoring each of the owner's facts, which is the last resort.
MATCH (counters:MemOwner {owner: owner}) USING INDEX SEEK counters:MemOwner(owner)
WITH counters.sequence AS facts
WITH COLLECT {
  UNWIND [4, 32, 256] AS widening
  WITH widening * CASE WHEN wanted > 32 THEN wanted ELSE 32 END AS asked
  WHERE facts > 1000 AND facts > 3 * asked
  WITH COLLECT {
    CALL db.index.vector.queryNodes('mem_fact_embedding_unfiltered', asked, vector) YIELD node AS fact, score
    WHERE fact.owner = owner AND <<fact_in_bounds>>
    RETURN {fact: fact, score: score}
  } AS found
  WHERE size(found) >= wanted
  RETURN found LIMIT 1
} AS answers
WITH answers[0] AS indexed
CALL (indexed, owner, vector, bounds) {
  UNWIND CASE WHEN indexed IS NULL THEN [owner] ELSE [] END AS unserved
  MATCH (fact:MemFact) USING INDEX SEEK fact:MemFact(owner, sequence)
  WHERE fact.owner = unserved AND fact.sequence >= 0 AND <<fact_in_bounds>>
  WITH fact, vector.similarity.cosine(fact.embedding, vector) AS score WHERE score IS NOT NULL
  WITH fact, score ORDER BY score DESC
  RETURN collect({fact: fact, score: score}) AS scanned
}
UNWIND coalesce(indexed, scanned)[..wanted] AS hit
RETURN hit.fact AS fact, hit.score AS score

// name: search_in_view
WITH *, $vector AS vector, $limit AS wanted,
     {start: $start, end: $end, last: $known_at, believed: $known_at, listed: listed} AS bounds
CALL (owner, vector, bounds, wanted) { <<nearest_in_bounds>> }

// name: search_in_period
WITH *, $vector AS vector, 24 AS wanted, {first: first, last: last} AS bounds
CALL (owner, vector, bounds, wanted) { <<nearest_in_bounds>> }

// name: search_standing
WITH *, 6 AS wanted, {start: $now, believed: $latest} AS bounds
CALL (owner, vector, bounds, wanted) { <<nearest_in_bounds>> }
