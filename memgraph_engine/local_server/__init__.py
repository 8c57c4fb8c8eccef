"""The Neo4j that the engine downloads and runs for itself. docs/running.md describes it.

Finding a running server is on the path of every command, and the supervisor lives as long as the server, so what only
a download or a cold start needs is imported where it is used.
"""

from memgraph_engine.local_server.server import Endpoint, LocalServer

__all__ = ["Endpoint", "LocalServer"]
