// Changing the embedder. While `reembedding` is set on the store's node, no search or write goes through.

// name: reembedding_state
MATCH (store:MemStore {uid: 'store'})
SET store.uid = 'store'
RETURN store {.embedder, .dimension, .reembedding, .reembedding_dimension, .reembedded_through};

// name: mark_reembedding
MATCH (store:MemStore {uid: 'store'})
SET store.reembedding = $name, store.reembedding_dimension = $dimension, store.reembedded_through = $through;

// name: facts_to_embed
// An imported relation has no vector.
MATCH (fact:MemFact) WHERE fact.uid > $after
WITH fact ORDER BY fact.uid LIMIT $limit
RETURN fact {.uid, .text, .label, .cues, has_vector: fact.listed OR fact.passing};

// name: set_embeddings
UNWIND $rows AS row
MATCH (fact:MemFact {uid: row.uid})
CALL db.create.setNodeVectorProperty(fact, 'embedding', row.embedding);

// name: finish_reembedding
MATCH (store:MemStore {uid: 'store'})
SET store.embedder = store.reembedding, store.dimension = store.reembedding_dimension
REMOVE store.reembedding, store.reembedding_dimension, store.reembedded_through;
