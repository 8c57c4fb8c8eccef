"""What the engine needs from a model that the host provides."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Recorded in the store, so that vectors of two models are never mixed."""

    def embed(self, texts: Sequence[str]) -> Any:
        """One vector for each text, as lists of floats or a numpy matrix."""


class LLM(Protocol):
    def complete(self, messages: Sequence[Mapping[str, str]], *, schema: Mapping[str, Any] | None = None) -> str:
        """The reply to chat messages; JSON text when a JSON schema is given. Raises on any failure."""
