// name: store_fields
{.schema_version, .embedder, .dimension, .reembedding}

// name: read_store
// The schema version and the embedder; null in a database that we have not used.
OPTIONAL MATCH (store:MemStore {uid: 'store'})
RETURN store <<store_fields>> AS store;

// name: ping
RETURN 1;

// name: server_version
CALL dbms.components() YIELD name, versions
WHERE name = 'Neo4j Kernel'
RETURN versions[0] AS version;

// name: await_indexes
CALL db.awaitIndexes(600);

// name: set_schema_version
// Never lowers the version, whichever of two racing processes comes last.
MERGE (store:MemStore {uid: 'store'})
SET store.schema_version = CASE WHEN store.schema_version > $version THEN store.schema_version ELSE $version END;

// name: claim_embedder
// The first write decides the embedder. Touching the node first locks it, so two first writes cannot both win.
MATCH (store:MemStore {uid: 'store'})
SET store.uid = 'store'
SET store.embedder = coalesce(store.embedder, $name), store.dimension = coalesce(store.dimension, $dimension)
RETURN store <<store_fields>> AS store;
