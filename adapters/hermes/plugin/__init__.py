"""The memgraph MemoryProvider for Hermes. This folder is both the entry point and the plugin that gets installed."""

from typing import Any

from .engine import load_engine


def register(ctx: Any) -> None:
    load_engine()
    from memgraph_engine.adapters.hermes.provider import MemgraphProvider

    ctx.register_memory_provider(MemgraphProvider())
