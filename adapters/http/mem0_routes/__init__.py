"""The routes that mem0's clients call: those of its hosted service, and those of its own REST server."""
