"""Vectors as a file holds them, and fresh ones for stored facts."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from memgraph_engine.errors import ModelError
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.models.protocols import Embedder
from memgraph_engine.rules.words import searched_text


def encode(vector: Sequence[float]) -> str:
    return base64.b64encode(np.asarray(vector, "<f4").tobytes()).decode()


def decode(text: str) -> list[float]:
    vector: list[float] = np.frombuffer(base64.b64decode(text), "<f4").tolist()
    return vector


def is_valid(text: str, dimension: int | None) -> bool:
    try:
        vector = np.frombuffer(base64.b64decode(text, validate=True), "<f4")
    except ValueError:
        return False
    return len(vector) == dimension and bool(np.isfinite(vector).all() and vector.any())


def dimension_of(embedder: Embedder) -> int:
    """Also shows that the embedder works, before anything depends on it."""
    return int(embed_checked(embedder, ["dimension"]).shape[1])


def embed_facts(embedder: Embedder, facts: Sequence[Mapping[str, Any]], dimension: int) -> list[list[float]]:
    matrix = embed_checked(
        embedder, [searched_text(fact["text"], fact.get("label"), fact.get("cues")) for fact in facts]
    )
    if facts and matrix.shape[1] != dimension:
        raise ModelError(f"The embedder gave {dimension} dimensions at first, and now {matrix.shape[1]}.")
    vectors: list[list[float]] = matrix.tolist()
    return vectors
