"""Other memory engines, each in a process and an environment of its own, with no LLM and our embedder."""
