// Version 2: the log, remarks, standing memories and forgetting. No stored node changes.

CREATE CONSTRAINT mem_action IF NOT EXISTS FOR (n:MemAction) REQUIRE n.uid IS UNIQUE;
CREATE INDEX mem_action_owner IF NOT EXISTS FOR (n:MemAction) ON (n.owner);

// Each holds only the few nodes that have its second property.
CREATE INDEX mem_fact_standing IF NOT EXISTS FOR (n:MemFact) ON (n.owner, n.standing);
CREATE INDEX mem_fact_forgotten IF NOT EXISTS FOR (n:MemFact) ON (n.owner, n.forgotten_at);
CREATE INDEX mem_fact_event IF NOT EXISTS FOR (n:MemFact) ON (n.owner, n.event_at);
CREATE INDEX mem_turn_unread IF NOT EXISTS FOR (n:MemTurn) ON (n.owner, n.unread);
CREATE INDEX mem_turn_passing IF NOT EXISTS FOR (n:MemTurn) ON (n.owner, n.passing_since);

// It now tells memories from remarks.
DROP INDEX mem_fact_embedding IF EXISTS;
<<vector_index>>;
