"""Vectors of single words, remembered between questions."""

import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.models.protocols import Embedder

_MOST_WORDS = 20_000
_lock = threading.Lock()
# Keyed by hash, so that the words of an erased memory do not linger here.
_vectors: dict[int, NDArray[np.float32]] = {}


def word_similarities(embedder: Embedder, rows: Sequence[str], columns: Sequence[str]) -> NDArray[np.float32]:
    """The cosine of each word in `rows` with each in `columns`."""
    if not rows or not columns:
        return np.zeros((len(rows), len(columns)), dtype=np.float32)
    keys = {word: hash((embedder.name, word)) for word in (*rows, *columns)}
    with _lock:
        known = {word: _vectors[key] for word, key in keys.items() if key in _vectors}
    missing = [word for word in keys if word not in known]
    known |= dict(zip(missing, embed_checked(embedder, missing), strict=True))
    with _lock:
        if len(_vectors) > _MOST_WORDS:
            _vectors.clear()
        _vectors.update((keys[word], known[word].copy()) for word in missing)
    similarities: NDArray[np.float32] = np.stack([known[w] for w in rows]) @ np.stack([known[w] for w in columns]).T
    return similarities
