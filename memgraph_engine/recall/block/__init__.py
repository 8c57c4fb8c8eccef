"""The block for a prompt."""
