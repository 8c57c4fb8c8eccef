// The users, agents and runs that have memories.

// name: ids_of_sessions
// Takes each session as `node`.
UNWIND [['user', node.user], ['agent', node.agent], ['run', node.run]] AS named
WITH node, named WHERE named[1] IS NOT NULL
MATCH (node)-[:HAS_TURN]->(turn)<-[:FROM]-(fact) WHERE fact.listed
RETURN named[0] AS type, named[1] AS id, count(DISTINCT fact.id) AS memories,
       min(turn.said_at) AS first, max(turn.said_at) AS last
ORDER BY type DESC, id

// name: scopes_of_owners
MATCH (node:MemSession) USING INDEX SEEK node:MemSession(owner)
WHERE node.owner IN $owners AND <<node_in_scope>>
<<ids_of_sessions>>;

// name: scopes_of_store
MATCH (node:MemSession) WHERE NOT node.owner STARTS WITH $prefix
<<ids_of_sessions>>;
