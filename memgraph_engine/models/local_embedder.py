"""What the embedders that run in this process share: loading on first use, a cache, and a text to each core."""

import hashlib
import os
import threading
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.errors import ModelError

Vector: TypeAlias = NDArray[np.float32]

MAX_TOKENS = 256
_MAX_CHARS = MAX_TOKENS * 32  # A tokenizer reads a whole text before it truncates.
_MAX_THREADS = 8
_TEXTS_PER_THREAD = 2
_REMEMBERED_VECTORS = 8192


class LocalEmbedder(ABC):
    """Thread-safe. The same text gives the same vector, whatever else is in the call."""

    def __init__(self) -> None:
        self._model: Callable[[str], Vector] | None = None
        self._lock = threading.Lock()
        # Extraction and the store embed the same sentences. The keys are digests, so erased text does not linger.
        self._recent: OrderedDict[bytes, Vector] = OrderedDict()

    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def _load(self) -> Callable[[str], Vector]: ...

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit-length row for each text, from its first 256 tokens."""
        if not texts:
            return np.zeros((0, 0), dtype=np.float32)
        encoded = [text[:_MAX_CHARS].encode(errors="replace") for text in texts]  # Lone surrogates become "?".
        keys = [hashlib.blake2b(text, digest_size=16).digest() for text in encoded]
        with self._lock:
            model = self._model = self._model or self._load()
            vectors = {key: self._recent[key] for key in keys if key in self._recent}
        missing = {key: text.decode() for key, text in zip(keys, encoded, strict=True) if key not in vectors}
        vectors.update(zip(missing, _run(model, list(missing.values())), strict=True))
        with self._lock:
            for key in keys[-_REMEMBERED_VECTORS:]:
                self._recent[key] = vectors[key]
                self._recent.move_to_end(key)
            while len(self._recent) > _REMEMBERED_VECTORS:
                self._recent.popitem(last=False)
        return np.stack([vectors[key] for key in keys])


def usable_threads() -> int:
    affinity = getattr(os, "sched_getaffinity", None)  # Linux only.
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, _MAX_THREADS)


def unloadable(folder: object, error: Exception) -> ModelError:
    return ModelError(
        f"The embedding model in {folder} cannot be loaded ({_one_line(error)}). "
        "If it was downloaded, delete that folder to download it again."
    )


def _run(model: Callable[[str], Vector], texts: Sequence[str]) -> list[Vector]:
    """No batches: a quantised model may scale its numbers by all that a batch holds."""
    threads = min(usable_threads(), len(texts) // _TEXTS_PER_THREAD)
    try:
        if threads < 2:
            vectors = [model(text) for text in texts]
        else:
            with ThreadPoolExecutor(threads) as pool:
                vectors = list(pool.map(model, texts))
    except Exception as error:  # No runtime has a narrower root class.
        raise ModelError(f"The embedding model failed: {_one_line(error)}") from error
    return [np.asarray(vector / np.linalg.norm(vector), dtype=np.float32) for vector in vectors]


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())[:160]
