"""One module for each evaluation set: `load(memory, data)` fills the store, `score(memory, data)` asks."""
