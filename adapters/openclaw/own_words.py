"""What the sender wrote, without what OpenClaw puts around it."""

from memgraph_engine.adapters.inbox import without_secrets


def own_words(prompt: str) -> str:
    return without_secrets(prompt)
