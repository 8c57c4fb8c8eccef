"""Communities: the themes of one owner's entity graph."""

from memgraph_engine.communities.refreshing import refresh

__all__ = ["refresh"]
