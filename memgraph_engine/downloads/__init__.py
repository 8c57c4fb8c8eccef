"""Fetching what the engine does not ship, into a cache that processes share."""
