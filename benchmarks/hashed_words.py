"""An embedder that costs nearly nothing, for filling a large store. It says nothing about the quality of search."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_DIMENSION = 384


@dataclass(frozen=True)
class HashedWords:
    name: str = "hashed-words"

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = np.zeros((len(texts), _DIMENSION), dtype=np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in text.lower().split():
                vector[[zlib.crc32(word.encode(), salt) % _DIMENSION for salt in range(4)]] += 1
        return vectors
