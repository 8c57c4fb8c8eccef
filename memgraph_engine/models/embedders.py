"""Choosing an embedder, and checking what any embedder returns."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.errors import MemoryEngineError, ModelError
from memgraph_engine.models.endpoint import Endpoint
from memgraph_engine.models.endpoint_embedder import EndpointEmbedder
from memgraph_engine.models.granite import GraniteEmbedder
from memgraph_engine.models.model_files import ENGLISH_MODEL, ModelSource
from memgraph_engine.models.onnx_embedder import OnnxEmbedder
from memgraph_engine.models.paired_embedder import PAIR, PairedEmbedder
from memgraph_engine.models.protocols import Embedder
from memgraph_engine.models.vectors import unit_rows
from memgraph_engine.observing import EMBEDDER_FAILURES, observed
from memgraph_engine.settings import Settings

_remote: dict[tuple[object, ...], EndpointEmbedder] = {}
_lock = threading.Lock()


def load_embedder(settings: Settings) -> Embedder:
    """The embedder that the settings name, or else the default. It loads its model when first used."""
    model = settings.embedder_model
    if not settings.embedder_base_url:
        if model is None or model == PAIR:
            return PairedEmbedder(load_english(settings), load_multilingual(settings))
        return _onnx(model, settings.cache_dir)
    connection = (settings.embedder_base_url, settings.embedder_api_key, settings.llm_timeout_seconds)
    embedder = EndpointEmbedder(Endpoint("MGE_EMBEDDER", *connection), model or ENGLISH_MODEL)
    with _lock:
        return _remote.setdefault((*connection, model), embedder)


def load_english(settings: Settings) -> OnnxEmbedder:
    """Whichever embedder the store has: local extraction and the lanes are calibrated on this one's vectors."""
    if settings.embedder_model not in (None, PAIR) and not settings.embedder_base_url:
        chosen = _onnx(str(settings.embedder_model), settings.cache_dir)
        if chosen.name == ENGLISH_MODEL:  # A folder with a copy of it needs no download.
            return chosen
    return _onnx(ENGLISH_MODEL, settings.cache_dir)


def load_multilingual(settings: Settings) -> GraniteEmbedder:
    """Whichever embedder the store has: the classifier of sentences was fitted on this one's vectors."""
    return _granite(settings.cache_dir)


def install(settings: Settings) -> None:
    """Download the models that these settings need, without loading them."""
    load_english(settings).source.files()
    load_multilingual(settings).install()
    if isinstance(chosen := load_embedder(settings), OnnxEmbedder):
        chosen.source.files()


def embed_checked(embedder: Embedder, texts: Sequence[str]) -> NDArray[np.float32]:
    """One unit-length row for each text, or ModelError. With no texts the embedder is not called."""
    if not texts:
        return unit_rows([], 0)
    with observed("embed", EMBEDDER_FAILURES) as sizes:
        sizes["texts"] = len(texts)
        return _embed(embedder, texts)


def _embed(embedder: Embedder, texts: Sequence[str]) -> NDArray[np.float32]:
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


@cache
def _onnx(model: str, cache_dir: Path) -> OnnxEmbedder:
    return OnnxEmbedder(ModelSource(model, cache_dir))


@cache
def _granite(cache_dir: Path) -> GraniteEmbedder:
    return GraniteEmbedder(cache_dir)
