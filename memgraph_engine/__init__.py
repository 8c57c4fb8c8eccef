"""Bi-temporal graph memory for AI agents."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from memgraph_engine.errors import (
    DownloadError,
    InvalidInputError,
    MemoryEngineError,
    ModelError,
    NotFoundError,
    StoreError,
    StoreUnavailableError,
)

if TYPE_CHECKING:
    from memgraph_engine.async_memory import AsyncMemory
    from memgraph_engine.memory import Memory
    from memgraph_engine.settings import Settings

__all__ = [
    "AsyncMemory",
    "DownloadError",
    "InvalidInputError",
    "Memory",
    "MemoryEngineError",
    "ModelError",
    "NotFoundError",
    "Settings",
    "StoreError",
    "StoreUnavailableError",
]

# Imported on first use, so that `mge --help` and the hosts' hooks start at once.
_MODULES = {"AsyncMemory": "async_memory", "Memory": "memory", "Settings": "settings"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
