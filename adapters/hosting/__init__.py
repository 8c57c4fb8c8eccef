"""What the adapters of agents' hosts have in common."""
