"""The default embedder: an English and a multilingual model, side by side."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.models.protocols import Embedder

PAIR = "minilm+granite"


class PairedEmbedder:
    """A cosine is the mean of the two models' cosines. They err in different places, so it beats either."""

    name = PAIR

    def __init__(self, english: Embedder, multilingual: Embedder) -> None:
        self._halves = english, multilingual

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return np.asarray(np.hstack([half.embed(texts) for half in self._halves]) * 0.5**0.5, dtype=np.float32)
