// For `mge query` and Neo4j Browser: the stored communities of $owner, such as 'user:me', by the edges that hold now.
// Each stands alone, so that it can be pasted.

// name: members_by_community
MATCH (community:MemCommunity {owner: $owner})<-[:MEMBER_OF]-(entity)
MATCH (entity)-[edge:RELATES]-()
WHERE edge.valid_from <= timestamp() * 1000 < edge.valid_to AND timestamp() * 1000 < edge.expires_at
  AND edge.retracted_at = 1000000000000000000 AND edge.stance <> 'negated'
WITH DISTINCT community, entity ORDER BY entity.name
RETURN community.uid AS community, collect(entity.name) AS members ORDER BY size(members) DESC, community;

// name: central_entities
// The five members of each community that have most edges.
MATCH (community:MemCommunity {owner: $owner})<-[:MEMBER_OF]-(entity)-[edge:RELATES]-()
WHERE edge.valid_from <= timestamp() * 1000 < edge.valid_to AND timestamp() * 1000 < edge.expires_at
  AND edge.retracted_at = 1000000000000000000 AND edge.stance <> 'negated'
WITH community, entity, count(edge) AS degree ORDER BY degree DESC, entity.name
RETURN community.uid AS community, collect({name: entity.name, degree: degree})[..5] AS central ORDER BY community;

// name: bridges_between_communities
MATCH (one:MemCommunity {owner: $owner})<-[:MEMBER_OF]-()-[edge:RELATES]->()-[:MEMBER_OF]->(other)
WHERE one <> other
  AND edge.valid_from <= timestamp() * 1000 < edge.valid_to AND timestamp() * 1000 < edge.expires_at
  AND edge.retracted_at = 1000000000000000000 AND edge.stance <> 'negated'
RETURN one.uid AS source, other.uid AS target, edge.subject AS subject, edge.predicate AS predicate,
       edge.object AS object, edge.id AS memory
ORDER BY source, target, subject, object;
