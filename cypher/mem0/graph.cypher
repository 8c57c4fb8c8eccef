// name: mem0_graph
// Every edge of a graph that mem0 0.1.x or 1.x wrote. Its labels and types are a model's own words, so its nodes are
// known by their properties. None of ours has a `user_id`.
MATCH (source)-[edge]->(target)
WHERE source.user_id IS NOT NULL AND source.name IS NOT NULL
  AND target.user_id = source.user_id AND target.name IS NOT NULL
RETURN source.name AS source, type(edge) AS relationship, target.name AS target,
  head([label IN labels(source) WHERE NOT label STARTS WITH '__']) AS source_type,
  head([label IN labels(target) WHERE NOT label STARTS WITH '__']) AS target_type,
  source.user_id AS user_id, source.agent_id AS agent_id, source.run_id AS run_id,
  toString(coalesce(edge.created_at, edge.created, target.created)) AS created_at,
  CASE WHEN edge.valid = false THEN 'superseded' END AS state,
  toString(coalesce(edge.invalidated_at, edge.updated_at)) AS invalidated_at
