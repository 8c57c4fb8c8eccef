"""The Neo4j that the engine downloads and runs for itself."""
