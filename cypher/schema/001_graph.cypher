// Version 1. Every statement can be repeated, because an interrupted migration starts its file again.

CREATE CONSTRAINT mem_owner IF NOT EXISTS FOR (n:MemOwner) REQUIRE n.owner IS UNIQUE;
CREATE CONSTRAINT mem_session IF NOT EXISTS FOR (n:MemSession) REQUIRE n.uid IS UNIQUE;
CREATE CONSTRAINT mem_turn IF NOT EXISTS FOR (n:MemTurn) REQUIRE n.uid IS UNIQUE;
CREATE CONSTRAINT mem_fact IF NOT EXISTS FOR (n:MemFact) REQUIRE n.uid IS UNIQUE;
CREATE CONSTRAINT mem_entity IF NOT EXISTS FOR (n:MemEntity) REQUIRE n.uid IS UNIQUE;
CREATE CONSTRAINT mem_predicate IF NOT EXISTS FOR (n:MemPredicate) REQUIRE n.uid IS UNIQUE;
CREATE CONSTRAINT mem_tombstone IF NOT EXISTS FOR (n:MemTombstone) REQUIRE n.uid IS UNIQUE;
CREATE CONSTRAINT mem_decision IF NOT EXISTS FOR (n:MemDecision) REQUIRE n.uid IS UNIQUE;
CREATE CONSTRAINT mem_community IF NOT EXISTS FOR (n:MemCommunity) REQUIRE n.uid IS UNIQUE;
CREATE CONSTRAINT mem_held IF NOT EXISTS FOR (n:MemHeld) REQUIRE n.uid IS UNIQUE;
CREATE CONSTRAINT mem_lane IF NOT EXISTS FOR (n:MemLane) REQUIRE n.uid IS UNIQUE;

CREATE INDEX mem_session_owner IF NOT EXISTS FOR (n:MemSession) ON (n.owner);
CREATE INDEX mem_session_agent IF NOT EXISTS FOR (n:MemSession) ON (n.agent);
CREATE INDEX mem_session_run IF NOT EXISTS FOR (n:MemSession) ON (n.run);
CREATE INDEX mem_fact_id IF NOT EXISTS FOR (n:MemFact) ON (n.id);
CREATE INDEX mem_fact_key IF NOT EXISTS FOR (n:MemFact) ON (n.key);
CREATE INDEX mem_fact_sequence IF NOT EXISTS FOR (n:MemFact) ON (n.owner, n.sequence);
CREATE INDEX mem_entity_owner IF NOT EXISTS FOR (n:MemEntity) ON (n.owner);
CREATE INDEX mem_predicate_owner IF NOT EXISTS FOR (n:MemPredicate) ON (n.owner);
CREATE INDEX mem_decision_owner IF NOT EXISTS FOR (n:MemDecision) ON (n.owner, n.sequence);
CREATE INDEX mem_community_owner IF NOT EXISTS FOR (n:MemCommunity) ON (n.owner);
CREATE INDEX mem_held_owner IF NOT EXISTS FOR (n:MemHeld) ON (n.owner);
CREATE INDEX mem_lane_owner IF NOT EXISTS FOR (n:MemLane) ON (n.owner);
CREATE INDEX mem_decision_agent IF NOT EXISTS FOR (n:MemDecision) ON (n.agent);
CREATE INDEX mem_decision_run IF NOT EXISTS FOR (n:MemDecision) ON (n.run);
CREATE INDEX mem_held_agent IF NOT EXISTS FOR (n:MemHeld) ON (n.agent);
CREATE INDEX mem_held_run IF NOT EXISTS FOR (n:MemHeld) ON (n.run);

// An edge by subject, relation and object, and by object and relation: a hub is never expanded whole.
CREATE INDEX mem_edge_key IF NOT EXISTS FOR ()-[r:RELATES]-() ON (r.key);
CREATE INDEX mem_edge_back IF NOT EXISTS FOR ()-[r:RELATES]-() ON (r.back_key);
CREATE INDEX mem_edge_exclusive IF NOT EXISTS FOR ()-[r:RELATES]-() ON (r.exclusive_slot);
CREATE INDEX mem_conflict_owner IF NOT EXISTS FOR ()-[r:CONFLICTS_WITH]-() ON (r.owner);

// Consolidation: facts that are worded alike, and the facts and derived links that it must look at again.
CREATE INDEX mem_fact_frame IF NOT EXISTS FOR (n:MemFact) ON (n.frame);
CREATE INDEX mem_fact_due IF NOT EXISTS FOR (n:MemFact) ON (n.owner, n.due_at);
CREATE INDEX mem_related_due IF NOT EXISTS FOR ()-[r:RELATED_TO]-() ON (r.owner, r.due_at);

// The engine makes its own terms, so Lucene only has to split on spaces.
CREATE FULLTEXT INDEX mem_fact_terms IF NOT EXISTS FOR (n:MemFact) ON EACH [n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
CREATE FULLTEXT INDEX mem_entity_terms IF NOT EXISTS FOR (n:MemEntity) ON EACH [n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};

// It depends on the server: see cypher/dialects/.
<<vector_index>>;
