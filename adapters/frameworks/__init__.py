"""What the adapters of agent frameworks have in common."""
