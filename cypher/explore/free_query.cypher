// What decides whether a caller's own Cypher may run.

// name: plugin_functions
SHOW USER DEFINED FUNCTIONS YIELD name;

// name: other_tenants
// Whether another owner is stored, and the labels in use, which give away other tools' data.
CALL db.labels() YIELD label
WITH collect(label) AS labels
RETURN EXISTS { MATCH (other:MemOwner) WHERE NOT other.owner IN $owners }, labels;
