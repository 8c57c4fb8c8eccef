"""A durable queue between a host's turn and Neo4j. Writing to it needs only the standard library."""

from memgraph_engine.adapters.inbox.calls import Call, Message, make_call, without_secrets
from memgraph_engine.adapters.inbox.draining import Drainer, drain
from memgraph_engine.adapters.inbox.folder import Inbox

__all__ = ["Call", "Drainer", "Inbox", "Message", "drain", "make_call", "without_secrets"]
