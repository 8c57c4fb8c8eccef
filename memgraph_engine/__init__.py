"""Bi-temporal graph memory for AI agents."""
