"""Measurements through the public API. docs/benchmarks.md says how to run them."""
