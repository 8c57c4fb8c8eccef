// Reading and storing communities. They are derived: a node holds none of the user's words but a model's summary.
// plans: fixed

// name: community_facts
// One page of the projection: the claims and mentions of the facts in view.
MATCH (fact:MemFact) USING INDEX SEEK fact:MemFact(owner, sequence)
WHERE fact.owner = $owner AND fact.sequence > $after AND fact.sequence <= $through
WITH fact WHERE <<fact_in_view>> AND fact.expires_at > $now
WITH fact ORDER BY fact.sequence
RETURN collect([fact.uid, fact.sequence, fact.claims, fact.mentions, fact.valid_from, fact.valid_to, fact.expires_at]);

// name: community_fact_texts
UNWIND $rows AS uid
MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
RETURN uid, left(fact.text, 1000);

// name: owner_communities
MATCH (community:MemCommunity {owner: $owner}) USING INDEX SEEK community:MemCommunity(owner)

// name: community_members
<<owner_communities>>
RETURN community.uid, COLLECT { MATCH (community)<-[:MEMBER_OF]-(entity) RETURN entity.uid };

// name: communities_of_entities
UNWIND $rows AS uid
MATCH (entity:MemEntity {uid: uid}) USING INDEX SEEK entity:MemEntity(uid)
MATCH (entity)-[:MEMBER_OF]->(community)
RETURN uid, community.uid;

// name: community_homes
<<owner_communities>>
WHERE community.area IS NOT NULL
RETURN community.area, community.uid;

// name: community_summaries
<<owner_communities>>
WHERE community.summary IS NOT NULL
RETURN community.uid, community.summary, community.cites;

// name: community_progress
// An import brings the owner's counters and no communities, so the counters count only while there is one.
MATCH (owner:MemOwner {owner: $owner}) USING INDEX SEEK owner:MemOwner(owner)
WHERE owner.importing IS NULL
RETURN owner.sequence, owner.last_stamp,
       CASE WHEN EXISTS { <<owner_communities>> } THEN owner.communities_placed END, owner.communities_drawn;

// name: lock_communities
// Takes the owner's lock without changing anything, and never brings an erased owner back.
MATCH (owner:MemOwner {owner: $owner}) USING INDEX SEEK owner:MemOwner(owner)
SET owner.owner = owner.owner
RETURN owner.sequence IS NOT NULL AND owner.importing IS NULL;

// name: move_members
// Each row is a community, or null, and the entities that go there. Gives the communities that they left.
UNWIND $rows AS row
CALL (row) {
  UNWIND row[1] AS uid
  MATCH (entity:MemEntity {uid: uid}) USING INDEX SEEK entity:MemEntity(uid)
  OPTIONAL MATCH (entity)-[link:MEMBER_OF]->(former)
  DELETE link
  RETURN collect(entity) AS entities, collect(DISTINCT former.uid) AS formers
}
CALL (row, entities) {
  WITH row, entities WHERE row[0] IS NOT NULL AND size(entities) > 0
  MERGE (community:MemCommunity {uid: row[0]})
    ON CREATE SET community.owner = $owner, community.derived = true
  FOREACH (entity IN entities | CREATE (entity)-[:MEMBER_OF]->(community))
}
UNWIND formers AS former
RETURN DISTINCT former;

// name: delete_empty_communities
UNWIND $rows AS uid
MATCH (community:MemCommunity {uid: uid}) USING INDEX SEEK community:MemCommunity(uid)
WHERE NOT (community)<-[:MEMBER_OF]-()
DETACH DELETE community;

// name: save_community_progress
CALL () {
  <<owner_communities>>
  WITH community, [home IN $homes WHERE home[1] = community.uid][0][0] AS area
  WHERE coalesce(community.area, '') <> coalesce(area, '')
  SET community.area = area
}
MATCH (owner:MemOwner {owner: $owner}) USING INDEX SEEK owner:MemOwner(owner)
SET owner.communities_placed = $placed, owner.communities_drawn = $drawn;

// name: save_community_summary
// Does nothing unless every cited fact is still there. A null text removes the summary.
MATCH (community:MemCommunity {uid: $uid}) USING INDEX SEEK community:MemCommunity(uid)
WITH community, COLLECT {
  UNWIND $cites AS uid
  MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
  RETURN fact
} AS facts
WHERE size(facts) = size($cites)
CALL (community) { MATCH (community)-[link:SUMMARISES]->() DELETE link }
SET community.summary = $text, community.cites = CASE WHEN $text IS NOT NULL THEN $cites END
FOREACH (fact IN facts | CREATE (community)-[:SUMMARISES]->(fact))
RETURN community.uid;

// name: forget_community_summaries
// For a `fact` that is about to be erased.
CALL (fact) {
  MATCH (fact)<-[:SUMMARISES]-(community) WHERE community.cites IS NOT NULL AND 'MemCommunity' IN labels(community)
  REMOVE community.summary, community.cites
  WITH community
  MATCH (community)-[link:SUMMARISES]->()
  DELETE link
}

// name: leave_community
// For an `entity` that is about to be erased. A community goes with its last member.
CALL (entity) {
  MATCH (entity)-[link:MEMBER_OF]->(community)
  DELETE link
  WITH community WHERE NOT (community)<-[:MEMBER_OF]-()
  DETACH DELETE community
}
