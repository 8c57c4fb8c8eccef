// Examining facts, and counting their use.
// plans: fixed

// name: fact_stands
// It is believed, holds at $now, and is neither expired nor archived.
fact.recorded_at <= $now AND fact.retracted_at > $latest AND fact.valid_from <= $now AND fact.valid_to > $now
AND fact.expires_at > $now AND fact.listed AND size([stamp IN coalesce(fact.paused, []) WHERE stamp <= $now]) % 2 = 0

// name: facts_between
MATCH (fact:MemFact) USING INDEX SEEK fact:MemFact(owner, sequence)
WHERE fact.owner = $owner AND fact.sequence > $after AND fact.sequence <= $through

// name: examined_values
// As few values as will do, since a first run reads them for every fact.
WITH fact, fact.retracted_at > $latest AND fact.archived_at IS NULL AS live
RETURN collect(CASE WHEN live AND fact.listed THEN [fact.uid, fact.text, fact.speaker] END) AS texts,
       collect(CASE WHEN live AND fact.protected IS NULL AND (fact.kind = 'working' OR fact.expires_at < $latest)
               THEN fact.uid END) AS expiring,
       collect(CASE WHEN fact.due_at IS NOT NULL THEN fact.uid END) AS due

// name: examine_new_facts
<<facts_between>>
<<examined_values>>;

// name: examine_facts
UNWIND $rows AS uid
MATCH (fact:MemFact {uid: uid}) USING INDEX SEEK fact:MemFact(uid)
<<examined_values>>;

// name: uids_of_due_facts
WITH $owner AS name
<<due_facts>>
RETURN fact.uid ORDER BY fact.sequence, fact.version;

// name: set_frames
UNWIND $rows AS row
MATCH (fact:MemFact {uid: row[0]}) USING INDEX SEEK fact:MemFact(uid)
SET fact.frame = row[1];

// name: set_due
UNWIND $rows AS row
MATCH (fact:MemFact {uid: row[0]}) USING INDEX SEEK fact:MemFact(uid)
SET fact.due_at = row[1];

// name: facts_with_frames
// A frame includes its owner.
UNWIND $rows AS frame
CALL (frame) {
  MATCH (fact:MemFact {frame: frame}) USING INDEX SEEK fact:MemFact(frame) WHERE <<fact_stands>>
  RETURN fact.uid AS uid ORDER BY fact.sequence DESC LIMIT $limit
}
RETURN frame, uid;

// name: link_findings
UNWIND $rows AS row
MATCH (fact:MemFact {uid: row.fact}) USING INDEX SEEK fact:MemFact(uid)
MATCH (other:MemFact {uid: row.other}) USING INDEX SEEK other:MemFact(uid)
CREATE (fact)-[:$(row.type) {owner: fact.owner, derived: true, recorded_at: row.at}]->(other);

// name: count_standing
<<facts_between>> AND <<fact_stands>>
RETURN count(fact);

// name: records_of_standing
<<facts_between>> AND <<fact_stands>>
WITH fact ORDER BY fact.sequence
WITH fact, COUNT { (fact)-[:FROM]->() } AS tellings
RETURN collect([fact.uid] + <<record_of_fact>>), collect(CASE WHEN fact.has_findings THEN fact.uid END);

// name: count_uses
// A use belongs to the memory, so it goes to the latest version. `used_at` lets a retry know its own commit.
<<locked_owner>> WHERE owner.importing IS NULL
CALL () {
  UNWIND $uses AS row
  MATCH (fact:MemFact {id: row.id}) USING INDEX SEEK fact:MemFact(id)
  WHERE fact.latest AND coalesce(fact.used_at, 0) <> row.at
  SET fact.uses = coalesce(fact.uses, 0) + row.times, fact.used_at = row.at
}
// Until consolidation has weighed it, a new link has no strength.
UNWIND $pairs AS row
MATCH (one:MemFact {id: row.one}) USING INDEX SEEK one:MemFact(id) WHERE one.latest
MATCH (other:MemFact {id: row.other}) USING INDEX SEEK other:MemFact(id) WHERE other.latest
MERGE (one)-[link:RELATED_TO]-(other)
  ON CREATE SET link = {owner: one.owner, derived: true, rule: 'used_together', recorded_at: row.at, strength: 0.0}
WITH row, link WHERE coalesce(link.used_at, 0) <> row.at
SET link.new_uses = coalesce(link.new_uses, 0) + row.times, link.used_at = row.at, link.due_at = 0;
