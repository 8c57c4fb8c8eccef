"""Lanes: which of a user's memories fit the job of one agent."""
