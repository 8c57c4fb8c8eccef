// name: store_fields
{.schema_version, .embedder, .dimension, .reembedding, .unfiltered}

// name: read_store
// The schema version and the embedder; null in a database that we have not used.
OPTIONAL MATCH (store:MemStore {uid: 'store'})
RETURN store <<store_fields>> AS store;

// name: ping
RETURN 1;

// name: await_indexes
CALL db.awaitIndexes(600);

// name: constrain_store
// Before any migration, so that two processes cannot each lock a node of their own.
CREATE CONSTRAINT mem_store IF NOT EXISTS FOR (n:MemStore) REQUIRE n.uid IS UNIQUE;

// name: lock_store
// Held while a migration's statements run in other transactions, so none of those may touch MemStore.
MERGE (store:MemStore {uid: 'store'})
  ON CREATE SET store.schema_version = 0, store.unfiltered = CASE WHEN $unfiltered THEN true END
SET store.uid = 'store'
RETURN store <<store_fields>> AS store;

// name: set_schema_version
MATCH (store:MemStore {uid: 'store'})
SET store.schema_version = $version;

// name: touch_unfiltered
// An upgraded Neo4j gives a database its new kinds of index only after a write to it.
MATCH (store:MemStore {uid: 'store'}) WHERE store.unfiltered
SET store.unfiltered = false
WITH store
SET store.unfiltered = true;

// name: state_of_filtered_index
SHOW VECTOR INDEXES YIELD name, state WHERE name = 'mem_fact_embedding'
RETURN state;

// name: drop_unfiltered_index
DROP INDEX mem_fact_embedding_unfiltered IF EXISTS;

// name: mark_filtered
MATCH (store:MemStore {uid: 'store'})
REMOVE store.unfiltered;

// name: claim_embedder
// The first write decides the embedder. Touching the node first locks it, so two first writes cannot both win.
MATCH (store:MemStore {uid: 'store'})
SET store.uid = 'store'
SET store.embedder = coalesce(store.embedder, $name), store.dimension = coalesce(store.dimension, $dimension)
RETURN store <<store_fields>> AS store;
