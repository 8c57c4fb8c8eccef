"""An embedder behind an OpenAI-compatible server."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.errors import ModelError
from memgraph_engine.models.endpoint import Endpoint, RefusedError
from memgraph_engine.models.vectors import unit_rows

_BATCH_TEXTS = 32  # The smallest limit among the common servers.
_MAX_CHARS = 2000  # Servers refuse long input rather than truncate it.
_FEWEST_CHARS = 64


class EndpointEmbedder:
    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self._endpoint = endpoint
        self._model = model

    @property
    def name(self) -> str:
        return f"api:{self._model}"

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit-length row for each text, from its first 2,000 characters, or as many as the server takes."""
        # Servers also refuse an empty string.
        inputs = [text[:_MAX_CHARS].encode(errors="replace").decode() or " " for text in texts]
        vectors: list[object] = []
        for start in range(0, len(inputs), _BATCH_TEXTS):
            vectors += self._embed_what_fits(inputs[start : start + _BATCH_TEXTS])
        return unit_rows(vectors, len(texts))

    def _embed_what_fits(self, texts: list[str]) -> list[object]:
        """A server's limit is in its own tokens, and its refusal does not say which text passed it."""
        try:
            return self._embed_batch(texts)
        except RefusedError as error:
            if not error.is_too_long or sum(map(len, texts)) <= _FEWEST_CHARS:
                raise
        if half := len(texts) // 2:
            return self._embed_what_fits(texts[:half]) + self._embed_what_fits(texts[half:])
        return self._embed_what_fits([texts[0][: len(texts[0]) * 2 // 3]])

    def _embed_batch(self, texts: list[str]) -> list[object]:
        body = {"model": self._model, "input": texts, "encoding_format": "float"}
        reply = self._endpoint.request("/embeddings", body)
        try:
            by_index = {row.get("index", place): row["embedding"] for place, row in enumerate(reply["data"])}
            return [by_index[index] for index in range(len(texts))]
        except (AttributeError, KeyError, TypeError):
            raise ModelError(f"{self._endpoint.label} did not answer with an embedding for each text.") from None
