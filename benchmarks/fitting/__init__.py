"""Scripts that fit the engine's small models to model-labelled text. They look inside the engine."""
