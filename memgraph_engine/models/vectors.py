"""Checking and normalising the vectors that come from outside."""

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.errors import ModelError


def unit_rows(vectors: object, count: int) -> NDArray[np.float32]:
    """A matrix of `count` unit-length rows, or ModelError."""
    if count == 0:
        return np.zeros((0, 0), dtype=np.float32)
    try:
        matrix = np.asarray(vectors, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise ModelError("The embedder returned vectors of different lengths, or not of numbers.") from None
    if matrix.ndim != 2 or len(matrix) != count:
        raise ModelError(f"The embedder returned shape {matrix.shape} for {count} texts, not a vector for each.")
    with np.errstate(over="ignore"):
        lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    if not (np.isfinite(lengths) & (lengths > 0)).all():
        raise ModelError("The embedder returned a vector that is empty, all zeros, or holds NaN or infinity.")
    unit: NDArray[np.float32] = (matrix / lengths).astype(np.float32)
    return unit
