"""Ranking what a search has found."""
