// The facts that a question could be about: by meaning, by words, and the turns around both.
// plans: fixed

// name: fact_in_view
fact.valid_from < $end AND fact.valid_to > $start AND fact.recorded_at <= $known_at AND fact.retracted_at > $known_at
AND (fact.paused IS NULL
  OR none(i IN range(0, size(fact.paused) - 2, 2) WHERE fact.paused[i] <= $start AND $end <= fact.paused[i + 1]))

// name: nearest_facts
WITH *, true AS listed
<<search_in_view>>
WITH fact, score WHERE <<fact_in_view>>

// name: matching_facts
// Terms are salted with their owner, so Lucene reads only this owner's postings.
UNWIND $words AS words
CALL db.index.fulltext.queryNodes('mem_fact_terms', words, {limit: $text_limit}) YIELD node AS fact
WITH fact WHERE fact.owner = $owner AND fact.listed AND <<fact_in_view>>

// name: candidate_values
// Takes the lists `near`, `matching` and `dated`. Adds $also, and for the best of each list its later news and the
// facts of the turns around it.
CALL (near, matching, dated) {
  UNWIND near + matching + dated AS fact
  RETURN fact
  UNION
  UNWIND $also AS uid
  MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
  RETURN fact
  UNION
  UNWIND near[..$seeds] + matching[..$seeds] AS seed
  MATCH (seed)<-[:FOLLOWS_UP*1..3]-(fact) WHERE fact.listed AND <<fact_in_view>>
  RETURN fact
  UNION
  UNWIND near[..$seeds] + matching[..$seeds] AS seed
  WITH seed WHERE seed.sitting IS NOT NULL
  WITH DISTINCT seed.turn AS uid
  MATCH (turn:MemTurn {uid: uid})-[:NEXT*0..2]-(other) USING INDEX SEEK turn:MemTurn(uid)
  WHERE other.sitting = turn.sitting AND (other = turn OR other.speaker IS NOT NULL OR other.role <> turn.role)
  WITH DISTINCT other
  CALL (other) { MATCH (other)<-[:FROM]-(fact) WHERE fact.listed AND <<fact_in_view>> RETURN fact LIMIT 6 }
  RETURN fact
}
WITH near, matching, COUNT { (fact)-[:FROM]->() } AS tellings,
     [(fact)-[:FOLLOWS_UP]->(earlier) | earlier.uid] AS follows_up, properties(fact) AS fact
WHERE fact.expires_at > $now
WITH coalesce(max(size(near)), 0) AS near, coalesce(max(size(matching)), 0) AS matching, collect([
  fact.uid, fact.id, 2 * vector.similarity.cosine(fact.embedding, $vector) - 1, fact.terms, fact.turn, fact.sitting,
  fact.position, fact.speaker, fact.role, fact.said_at, fact.event_at, fact.valid_from, fact.valid_to, fact.is_state,
  fact.superseded_by, fact.text ENDS WITH '?', follows_up, <<record_of_fact>>
]) AS facts
RETURN near, matching, facts, COLLECT {
  // In how many of the owner's facts each term stands, up to $cap: BM25's statistics, for this owner alone.
  UNWIND $tokens AS token
  RETURN COUNT {
    CALL db.index.fulltext.queryNodes('mem_fact_terms', token, {limit: $cap}) YIELD node
    WHERE $is_latest OR node.recorded_at <= $known_at
    RETURN node
  }
} AS counts

// name: candidates
<<language_of_search>>
WITH $owner AS owner
WITH COLLECT {
       UNWIND $periods AS period
       WITH owner, period[0] AS first, period[1] AS last
       <<search_in_period>>
       WITH fact WHERE <<fact_in_view>>
       RETURN fact
     } AS dated,
     COLLECT { <<nearest_facts>> RETURN fact } AS near,
     COLLECT { <<matching_facts>> RETURN fact LIMIT $limit } AS matching
<<candidate_values>>;

// name: candidates_among
// The exact route, for a scope or filter that leaves too few of the indexes' best.
WITH [] AS dated,
     COLLECT {
       UNWIND $among AS uid
       MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid) WHERE <<fact_in_view>> AND fact.listed
       RETURN fact ORDER BY vector.similarity.cosine(fact.embedding, $vector) DESC LIMIT $limit
     } AS near,
     COLLECT { <<matching_facts>> AND fact.uid IN $among RETURN fact LIMIT $limit } AS matching
<<candidate_values>>;

// name: nearest_owners
// For an agent or a run that spans many users: those whose best fact is nearest.
<<language_of_search>>
UNWIND $rows AS owner
CALL (owner) { <<nearest_facts>> RETURN max(score) AS best }
RETURN owner ORDER BY coalesce(best, 0) DESC;

// name: search_overview
// The owner's overview, and which of the question's words name someone who has spoken.
<<owner_overview>>,
COLLECT {
  UNWIND $speakers AS token
  CALL db.index.fulltext.queryNodes('mem_fact_terms', token, {limit: 1}) YIELD node
  RETURN DISTINCT node.speaker
} AS speakers;
