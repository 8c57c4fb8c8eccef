"""Putting a plugin beside a host's settings file, and taking it out again."""
