"""Neo4j: the connection, the schema, and rows turned into objects."""
