// What must be true of the graph. A query named `breaches_...` reads the whole store, and gives for each breach its
// owner, the invariant and a description with none of the user's words. With $owners, it gives only theirs.

// name: breaches_found
// Ends a query that has a `node` or an edge of that name, its `invariant`, and a `problem` that may be null.
WITH coalesce(node.owner, '') AS owner, invariant, problem
WHERE problem IS NOT NULL AND ($owners IS NULL OR owner IN $owners)
RETURN owner, invariant, problem

// name: owned_labels
MemFact|MemTurn|MemSession|MemEntity|MemPredicate|MemCommunity|MemDecision|MemHeld|MemLane|MemAction

// name: breaches_between_owners
// Another tool's nodes may have edges to ours.
MATCH (node:<<owned_labels>>)-[link]->(other)
WHERE (node.owner <> other.owner OR node.owner <> link.owner) AND other:<<owned_labels>>
WITH node, 'owners' AS invariant, type(link) + ' joins ' + coalesce(node.uid, '?') + ' to another owner' AS problem
<<breaches_found>>;

// name: breaches_by_orphans
MATCH (node:<<owned_labels>>)
WITH node, CASE
  WHEN node.uid IS NULL THEN 'has no uid'
  WHEN node:MemFact AND NOT (node)-[:FROM]->() THEN 'has no source'
  WHEN node:MemTurn AND node.passing_since IS NULL AND NOT (node)<-[:FROM]-() THEN 'is the source of no fact'
  WHEN node:MemTurn AND COUNT { (node)<-[:HAS_TURN]-() } <> 1 THEN 'is not in one session'
  WHEN node:MemEntity AND NOT (node)<-[:MENTIONS]-() THEN 'is mentioned by no fact'
  WHEN node:MemCommunity AND NOT (node)<-[:MEMBER_OF]-() THEN 'has no member'
  WHEN node:MemDecision AND EXISTS {
    UNWIND [node.memory_id, node.other_id] AS id
    WITH id WHERE id IS NOT NULL AND NOT EXISTS { MATCH (:MemFact {id: id}) }
  } THEN 'is about a memory that is gone'
  WHEN NOT EXISTS { MATCH (:MemOwner {owner: node.owner}) } THEN 'has no owner'
END AS lack
WITH node, 'orphans' AS invariant, labels(node)[0] + ' ' + coalesce(node.uid, '?') + ' ' + lack AS problem
<<breaches_found>>;

// name: breaches_by_edges
MATCH (subject:MemEntity)-[node:RELATES]->(object:MemEntity)
WITH node, CASE
  WHEN NOT EXISTS { MATCH (:MemFact {uid: node.fact}) } THEN ['orphans', 'has no fact']
  WHEN EXISTS { (subject)-[:SAME_AS]->() } OR EXISTS { (object)-[:SAME_AS]->() } THEN ['edges', 'is on a merged entity']
END AS found
WITH node, found[0] AS invariant, 'an edge of ' + coalesce(node.fact, '?') + ' ' + found[1] AS problem
<<breaches_found>>;

// name: breaches_by_predicates
CALL () {
  MATCH (:MemEntity)-[edge:RELATES]->(:MemEntity) RETURN edge.owner AS owner, edge.relation AS name, -1 AS uses
  UNION ALL
  MATCH (predicate:MemPredicate) RETURN predicate.owner AS owner, predicate.name AS name, predicate.uses AS uses
}
WITH owner, name, sum(uses) AS surplus WHERE surplus <> 0
WITH {owner: owner} AS node, 'edges' AS invariant, 'the count of a predicate is off by ' + surplus AS problem
<<breaches_found>>;

// name: uids_of_all_facts
MATCH (fact:MemFact) WHERE fact.uid IS NOT NULL
RETURN fact.uid, coalesce(fact.owner, '');

// name: facts_to_verify
UNWIND $rows AS uid
MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
WITH fact, properties(fact) AS stored
RETURN stored <<fact_fields>>, {
  dimension: size(stored.embedding), has_terms: stored.terms IS NOT NULL,
  last_sequence: head(COLLECT { MATCH (owner:MemOwner {owner: stored.owner}) RETURN owner.sequence }),
  latest_versions: COUNT { MATCH (version:MemFact {id: stored.id}) WHERE version.latest },
  mentions: COLLECT { MATCH (fact)-[:MENTIONS]->(entity) RETURN entity.uid },
  successors: COLLECT { MATCH (fact)<-[:SUPERSEDES]-(successor) RETURN successor.id },
  conflicts: COLLECT { MATCH (fact)-[link:CONFLICTS_WITH]->(other) WHERE link.derived IS NULL RETURN other.id }
};

// name: edges_to_verify
// Each row is the key of an edge, and the facts that should have one with it.
UNWIND $rows AS row
MATCH (subject)-[edge:RELATES {key: row[0]}]->(object) USING INDEX SEEK edge:RELATES(key)
WHERE edge.fact IN row[1]
RETURN subject.uid, object.uid, properties(edge);

// name: hold_owners_still
// Takes their locks without changing anything. Gives those that an import has left half written.
UNWIND $owners AS name
MATCH (owner:MemOwner {owner: name})
SET owner.owner = owner.owner
WITH owner WHERE owner.importing IS NOT NULL
RETURN owner.owner;

// name: owners_being_imported
MATCH (owner:MemOwner) WHERE owner.importing IS NOT NULL
RETURN owner.owner;

// name: index_states
// A constraint's index has its name.
SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'mem_'
RETURN name, state;
