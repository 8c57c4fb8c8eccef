"""From a parsed English sentence to its claims."""
