// Communities and their members
// Membership is stored by `mge consolidate`, so there is none before its first run.
MATCH (entity:MemEntity {owner: $owner})-[member:MEMBER_OF]->(community:MemCommunity)
RETURN entity, member, community ORDER BY community.uid, entity.name LIMIT 200;
