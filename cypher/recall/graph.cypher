// Entities, and the edges around them.
// plans: fixed

// name: edge_in_view
// The edge overlaps the valid times [$start, $end), was believed at $known_at, and has not expired.
edge.valid_to > $start AND edge.valid_from < $end AND edge.recorded_at <= $known_at AND edge.retracted_at > $known_at
AND edge.expires_at > $now AND edge.stance IN $stances
AND (edge.paused IS NULL
  OR none(i IN range(0, size(edge.paused) - 2, 2) WHERE edge.paused[i] <= $start AND $end <= edge.paused[i + 1]))

// name: edges_of_entity
// Every edge of an ordinary `entity`. Of a hub, only a few for each of $relations, straight from the indexes.
CALL (entity) {
  WITH entity WHERE COUNT { (entity)-[:RELATES]-() } <= $hub_degree
  MATCH (entity)-[edge:RELATES]-() WHERE <<edge_in_view>>
  RETURN edge
  UNION ALL
  WITH entity WHERE COUNT { (entity)-[:RELATES]-() } > $hub_degree
  UNWIND $relations AS relation
  WITH entity.uid + relation AS slot
  CALL (slot) {
    MATCH ()-[edge:RELATES]->() USING INDEX SEEK edge:RELATES(key)
    WHERE edge.key STARTS WITH slot AND <<edge_in_view>>
    RETURN edge LIMIT $per_relation
    UNION ALL
    MATCH ()-[edge:RELATES {back_key: slot}]->() USING INDEX SEEK edge:RELATES(back_key)
    WHERE <<edge_in_view>>
    RETURN edge LIMIT $per_relation
  }
  RETURN edge
}

// name: edge_values
[edge.fact, edge.index, edge.id, startNode(edge).uid, endNode(edge).uid, edge.subject, edge.predicate, edge.object,
 edge.relation, edge.stance, edge.valid_from, edge.valid_to, edge.valid_from <> edge.said_at,
 coalesce(edge.paused, [])]

// name: edges_around
UNWIND $rows AS uid
MATCH (entity:MemEntity {uid: uid}) USING INDEX SEEK entity:MemEntity(uid)
<<edges_of_entity>>
WITH DISTINCT edge
RETURN collect(<<edge_values>>);

// name: hop_of_walk
// Opens each entity of `frontier`, and keeps the edges whose way there fits best. $fits gives a relation's worth
// forwards and backwards. It counts once on a way, unless it is among $repeating, and less where it fans out.
// Only the ways within $margin of the best go on.
CALL (frontier, found) {
  UNWIND frontier AS way
  WITH way, way.entity AS entity
  <<edges_of_entity>>
  WITH way, edge WHERE NOT edge IN found
  WITH way, edge.relation AS relation, CASE startNode(edge) WHEN way.entity THEN 0 ELSE 1 END AS turned,
       collect(edge) AS alike
  WITH way, relation, turned, alike, way.fit - 0.3 * turned - 0.15 * log(size(alike)) +
       CASE WHEN relation IN way.relations AND NOT relation IN $repeating THEN 0
            ELSE coalesce($fits[relation][turned], 0) END AS fit
  UNWIND alike AS edge
  WITH edge, {entity: CASE turned WHEN 0 THEN endNode(edge) ELSE startNode(edge) END, fit: fit,
              relations: way.relations + relation} AS way
  ORDER BY way.fit DESC, edge.valid_from DESC, edge.subject, edge.object
  RETURN collect(edge) AS edges, collect(way) AS ways
}
WITH found + edges[..$edges_per_hop[hop]] AS found, ways[..$edges_per_hop[hop]] AS ways, hop + 1 AS hop,
     opened + [way IN frontier | way.entity] AS opened
WITH found, hop, opened,
     [way IN ways WHERE hop < $hops AND way.fit >= ways[0].fit - $margin AND NOT way.entity IN opened]
       [..$entities_per_hop] AS frontier

// name: walk
// A beam search of up to four hops from $starts, which pairs each uid with a head start.
UNWIND $starts AS start
MATCH (entity:MemEntity {uid: start[0]}) USING INDEX SEEK entity:MemEntity(uid)
WITH collect({entity: entity, fit: start[1], relations: []}) AS frontier
WITH frontier, [] AS found, 0 AS hop, [] AS opened
<<hop_of_walk>>
<<hop_of_walk>>
<<hop_of_walk>>
<<hop_of_walk>>
RETURN [edge IN found | <<edge_values>>];

// name: shortest_paths
// Null $relations or $among (uids of facts) allow any. $barred names edges by their fact and index.
MATCH (first:MemEntity {uid: $ends[0]}) USING INDEX SEEK first:MemEntity(uid)
MATCH (last:MemEntity {uid: $ends[1]}) USING INDEX SEEK last:MemEntity(uid)
MATCH path = allShortestPaths((first)-[:RELATES*..8]-(last))
WHERE all(edge IN relationships(path) WHERE <<edge_in_view>>
          AND ($relations IS NULL OR edge.relation IN $relations) AND ($among IS NULL OR edge.fact IN $among)
          AND NOT edge.fact + ' ' + toString(edge.index) IN $barred)
WITH relationships(path) AS edges LIMIT $limit
WITH edges WHERE size(edges) <= $hops
RETURN [edge IN edges | <<edge_values>>];

// name: owner_vocabulary
COLLECT {
  MATCH (predicate:MemPredicate {owner: $owner}) USING INDEX SEEK predicate:MemPredicate(owner)
  WITH predicate.name AS name, predicate.uses AS uses WHERE name IS NOT NULL
  RETURN name ORDER BY uses DESC, name LIMIT 2000
}

// name: entities_named
// Entities that a text names outright ($names) or shares a word with ($words), each with what it was merged into.
CALL () {
  UNWIND $names AS uid
  MATCH (named:MemEntity {uid: uid}) USING INDEX SEEK named:MemEntity(uid)
  RETURN named
  UNION
  UNWIND $words AS words
  CALL db.index.fulltext.queryNodes('mem_entity_terms', words, {limit: $per_text}) YIELD node AS named
  WHERE named.owner = $owner
  RETURN named
}
MATCH (named)-[:SAME_AS*0..]->(entity)
WHERE NOT (entity)-[:SAME_AS]->()

// name: owner_overview
// All that a read needs before it looks at facts.
OPTIONAL MATCH (store:MemStore {uid: 'store'}) USING INDEX SEEK store:MemStore(uid)
OPTIONAL MATCH (owner:MemOwner {owner: $owner}) USING INDEX SEEK owner:MemOwner(owner)
RETURN store <<store_fields>> AS store, owner.last_stamp AS last_stamp, owner.sequence AS size,
       owner.revision AS revision, <<owner_vocabulary>> AS relations,
       COLLECT {
         <<entities_named>>
         RETURN [entity.uid, named.name, named.uid, named.type,
                 COLLECT { MATCH (entity)<-[:SAME_AS*0..]-(alias) RETURN alias.name LIMIT 8 }]
       } AS entities;

// name: background_claims
// What extraction needs to know: claims about the entities in some messages, and the latest claims.
CALL () {
  <<entities_named>>
  WITH DISTINCT entity
  <<edges_of_entity>>
  RETURN edge.fact AS uid
  UNION
  MATCH (fact:MemFact) USING INDEX SEEK fact:MemFact(owner, sequence)
  WHERE fact.owner = $owner AND fact.sequence > $recent_from AND fact.claims IS NOT NULL
  RETURN fact.uid AS uid
}
MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
WHERE fact.retracted_at > $known_at
RETURN fact.claims, fact.text, fact.said_at ORDER BY fact.said_at, fact.sequence;

// name: recent_turns
MATCH (session:MemSession {uid: $session}) USING INDEX SEEK session:MemSession(uid)
MATCH (last:MemTurn {uid: session.last_turn}) USING INDEX SEEK last:MemTurn(uid)
MATCH (last)<-[:NEXT*0..3]-(turn)
RETURN turn.text, turn.said_at, turn.role, turn.speaker ORDER BY turn.position;
