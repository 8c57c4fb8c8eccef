"""Consolidation: what the engine does to an owner's memory while nobody is asking."""
