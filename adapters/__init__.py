"""Ways into the engine. They use the public API only."""
