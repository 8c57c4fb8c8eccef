"""Copying the stored graph to a file and back, and changing its embedder."""
