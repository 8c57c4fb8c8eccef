"""Embedders, the parser and language models."""
