"""The engine's own embedder, inside a peer's process."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from memgraph_engine.models.granite import GraniteEmbedder
from memgraph_engine.models.model_files import ENGLISH_MODEL, ModelSource
from memgraph_engine.models.onnx_embedder import OnnxEmbedder
from memgraph_engine.models.paired_embedder import PairedEmbedder

DIMENSIONS = 768


class Embedder:
    def __init__(self, cache_dir: str, vectors: str | None) -> None:
        """With `vectors`, a text is embedded only once for all peers and runs."""
        cache = Path(cache_dir)
        self._model = PairedEmbedder(OnnxEmbedder(ModelSource(ENGLISH_MODEL, cache)), GraniteEmbedder(cache))
        self._kept = sqlite3.connect(vectors, timeout=60, check_same_thread=False) if vectors else None
        if self._kept:
            self._kept.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
                "CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)"
            )

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        if self._kept is None:
            return self._model.embed(texts).tolist()
        lookup = "SELECT vector FROM vectors WHERE text = ?"
        found = {text: row[0] for text in texts if (row := self._kept.execute(lookup, [text]).fetchone())}
        missing = list(set(texts).difference(found))
        made = {text: vector.tobytes() for text, vector in zip(missing, self._model.embed(missing), strict=True)}
        with self._kept:
            self._kept.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", made.items())
        found |= made
        return [np.frombuffer(found[text], dtype=np.float32).tolist() for text in texts]
