"""Choosing an embedder, and checking what any embedder returns."""

import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.errors import MemoryEngineError, ModelError
from memgraph_engine.models.endpoint import Endpoint
from memgraph_engine.models.endpoint_embedder import EndpointEmbedder
from memgraph_engine.models.model_files import DEFAULT_MODEL, ModelSource
from memgraph_engine.models.onnx_embedder import OnnxEmbedder
from memgraph_engine.models.protocols import Embedder
from memgraph_engine.models.vectors import unit_rows
from memgraph_engine.settings import Settings

_local: dict[tuple[str, Path], OnnxEmbedder] = {}
_remote: dict[tuple[object, ...], EndpointEmbedder] = {}
_lock = threading.Lock()


def load_embedder(settings: Settings) -> Embedder:
    """The embedder that the settings name, shared within the process. It loads its model when first used."""
    if not settings.embedder_base_url:
        return _shared_local(settings.embedder_model, settings.cache_dir)
    connection = (settings.embedder_base_url, settings.embedder_api_key, settings.llm_timeout_seconds)
    embedder = EndpointEmbedder(Endpoint("MGE_EMBEDDER", *connection), settings.embedder_model)
    with _lock:
        return _remote.setdefault((*connection, settings.embedder_model), embedder)


def load_local_embedder(settings: Settings) -> Embedder:
    """The default model, whichever one the store uses: local extraction is calibrated on its vectors."""
    return _default_model(settings)


def install(settings: Settings) -> None:
    """Download the models that these settings need, without loading them."""
    _default_model(settings).source.files()
    if not settings.embedder_base_url:
        _shared_local(settings.embedder_model, settings.cache_dir).source.files()


def embed_checked(embedder: Embedder, texts: Sequence[str]) -> NDArray[np.float32]:
    """One unit-length row for each text, or ModelError. With no texts the embedder is not called."""
    if not texts:
        return unit_rows([], 0)
    try:
        vectors = embedder.embed(list(texts))
        if not hasattr(vectors, "__len__"):
            vectors = list(vectors)  # fastembed and others return a generator.
    except MemoryEngineError:
        raise
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise ModelError(f"The embedder failed: {cause:.200}") from error
    return unit_rows(vectors, len(texts))


def _default_model(settings: Settings) -> OnnxEmbedder:
    if not settings.embedder_base_url:
        chosen = _shared_local(settings.embedder_model, settings.cache_dir)
        if chosen.name == DEFAULT_MODEL:  # A folder with a copy of it needs no download.
            return chosen
    return _shared_local(DEFAULT_MODEL, settings.cache_dir)


def _shared_local(model: str, cache_dir: Path) -> OnnxEmbedder:
    with _lock:
        if (model, cache_dir) not in _local:
            _local[model, cache_dir] = OnnxEmbedder(ModelSource(model, cache_dir))
        return _local[model, cache_dir]
