"""Reads that do not rank."""
