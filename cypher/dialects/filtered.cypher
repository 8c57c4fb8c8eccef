// Vector search from Neo4j 2026.02 on, where the filter runs inside the index, so a small owner is not crowded out by
// a large one. unfiltered.cypher defines the same names. The index compares as floats, which blurs far dates, so
// whoever uses these tests the times again.

// name: filtering_index
CYPHER 25 CREATE VECTOR INDEX mem_fact_embedding IF NOT EXISTS FOR (n:MemFact) ON n.embedding
WITH [n.owner, n.listed, n.valid_from, n.valid_to, n.recorded_at, n.retracted_at]

// name: vector_index
<<filtering_index>>
OPTIONS {indexConfig: {
  `vector.similarity_function`: 'cosine', `vector.quantization.type`: 'NONE', `vector.default_search_expansion_factor`: 3.0
}};

// name: vector_index_with_earlier_options
// The first releases that filter know neither of the last two options above.
<<filtering_index>>
OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false}};

// name: language_of_search
CYPHER 25

// name: search_in_view
// Takes `owner`, and `listed`, which is false for remarks. Gives each `fact` and its `score`, best first.
MATCH (fact:MemFact)
SEARCH fact IN (
  VECTOR INDEX mem_fact_embedding FOR $vector
  WHERE fact.owner = owner AND fact.listed = listed AND fact.valid_from <= $end AND fact.valid_to >= $start
    AND fact.recorded_at <= $known_at AND fact.retracted_at >= $known_at
  LIMIT $limit
) SCORE AS score

// name: search_in_period
// Takes `owner`, and the `first` and `last` record times.
MATCH (fact:MemFact)
SEARCH fact IN (
  VECTOR INDEX mem_fact_embedding FOR $vector
  WHERE fact.owner = owner AND fact.listed = true AND fact.recorded_at >= first AND fact.recorded_at <= last
  LIMIT 24
)

// name: search_standing
// Takes `owner` and `vector`.
MATCH (fact:MemFact)
SEARCH fact IN (
  VECTOR INDEX mem_fact_embedding FOR vector
  WHERE fact.owner = owner AND fact.listed = true AND fact.valid_to >= $now AND fact.retracted_at >= $latest
  LIMIT 6
) SCORE AS score
