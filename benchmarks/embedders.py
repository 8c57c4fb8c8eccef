"""Embedders side by side, by plain cosine on a folder of lives: python -m benchmarks.embedders FOLDER DATA

It needs sentence-transformers, which runs every model here unquantised.
"""

import sys
import time
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

from benchmarks.sets import lives

MODELS = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "ibm-granite/granite-embedding-107m-multilingual",
    "ibm-granite/granite-embedding-97m-multilingual-r2",
    "ibm-granite/granite-embedding-278m-multilingual",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sentence-transformers/all-mpnet-base-v2",
)


class Known:
    def __init__(self, texts: list[str], vectors: np.ndarray) -> None:
        self._vectors = dict(zip(texts, vectors, strict=True))

    def embed(self, texts: list[str]) -> np.ndarray:
        return np.array([self._vectors[text] for text in texts])


def main() -> None:
    every = lives.read_lives(Path(sys.argv[1]), Path(sys.argv[2]))
    typed = [message["text"] for life in every for message in life["messages"] if message["role"] == "user"]
    texts = sorted({*typed, *(check["ask"] for life in every for check in life["checks"])})
    vectors = []
    for name in MODELS:
        model, started = SentenceTransformer(name).float(), time.perf_counter()
        vectors.append(model.encode(texts, normalize_embeddings=True))
        size = sum(weights.numel() for weights in model.parameters()) / 1e6
        label = f"{name}, {size:.0f} million weights, {len(texts) / (time.perf_counter() - started):.0f} texts a second"
        lives.print_scores(label, lives.score(every, lives.by_cosine(Known(texts, vectors[-1]))))
    centred = vectors[1] - vectors[1].mean(axis=0)
    pair = np.hstack([vectors[0], centred / np.linalg.norm(centred, axis=1, keepdims=True)])
    lives.print_scores("The first two side by side", lives.score(every, lives.by_cosine(Known(texts, pair))))


if __name__ == "__main__":
    main()
