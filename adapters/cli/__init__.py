"""The mge command."""
