"""Putting the engine into Hermes's Python, which is usually not ours, and taking it out again."""
