"""The write path: from a call to one transaction."""
