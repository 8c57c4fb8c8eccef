"""A classifier over embeddings that learns from a few examples of each label."""

import hashlib
import logging
import os
import tomllib
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.models.protocols import Embedder

CHATTER = "chatter"
FACT = "fact"
CHANGE = "change"

_SHARPNESS = 2.5
_RIDGE = 0.3
_REMEMBERED_SCORES = 8192

_log = logging.getLogger(__name__)


class Classifier:
    """Kernel ridge regression: it has a closed form, so it trains in a moment and never varies."""

    def __init__(self, examples: Mapping[str, Sequence[str]], embedder: Embedder, cache_dir: Path) -> None:
        self._examples = examples
        self._embedder = embedder
        self._cache_dir = cache_dir
        # A name is scored many times over. Keyed by hash, so that an erased text does not linger here.
        self._scored: dict[int, NDArray[np.float32]] = {}

    def scores(self, text: str) -> dict[str, float]:
        """For each label, about 1 if it fits and about 0 if not. All are low for a text unlike any example."""
        if (scores := self._scored.get(hash(text))) is None:
            vectors, weights = self._model
            # Not @, which hands so small a product to BLAS's threads, and they then spin on every core.
            likeness = _kernel(np.einsum("ij,j", vectors, embed_checked(self._embedder, [text])[0]))
            if len(self._scored) >= _REMEMBERED_SCORES:
                self._scored.clear()
            self._scored[hash(text)] = scores = np.einsum("i,ij", likeness, weights)
        return dict(zip(self._examples, scores.tolist(), strict=True))

    def left_out_scores(self) -> dict[str, dict[str, float]]:
        """The scores that each example would get had it not been learnt."""
        vectors, weights = self._model
        inverse = np.linalg.inv(_kernel(vectors @ vectors.T) + _RIDGE * np.eye(len(vectors)))
        scores = self._targets() - weights / np.diag(inverse)[:, None]
        texts = [text for group in self._examples.values() for text in group]
        rows = zip(texts, scores.tolist(), strict=True)
        return {text: dict(zip(self._examples, row, strict=True)) for text, row in rows}

    def _targets(self) -> NDArray[np.float64]:
        return np.repeat(np.eye(len(self._examples)), [len(group) for group in self._examples.values()], axis=0)

    @cached_property
    def _model(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Kept on disk, as embedding the examples takes seconds."""
        recipe = repr((self._embedder.name, _SHARPNESS, _RIDGE, self._examples))
        path = self._cache_dir / "classifiers" / f"{hashlib.sha256(recipe.encode()).hexdigest()[:24]}.npy"
        try:
            table = np.load(path)
        except (OSError, ValueError, EOFError):  # Missing or damaged.
            table = self._train()
            _save(table, path)
        labels = len(self._examples)
        return np.ascontiguousarray(table[:, :-labels]), np.ascontiguousarray(table[:, -labels:])

    def _train(self) -> NDArray[np.float32]:
        groups = self._examples.values()
        vectors = embed_checked(self._embedder, [text for group in groups for text in group])
        weights = np.linalg.solve(_kernel(vectors @ vectors.T) + _RIDGE * np.eye(len(vectors)), self._targets())
        return np.hstack([vectors, weights]).astype(np.float32)


def sentence_examples() -> dict[str, list[str]]:
    """Chatter, facts, changes, and for some predicates the roundabout ways of giving them a new value."""
    return tomllib.loads(Path(__file__).with_name("examples.toml").read_text(encoding="utf-8"))


def change_examples() -> dict[str, list[str]]:
    """The same with many more changes and near misses. They would outweigh the chatter, so the gate goes without."""
    base = sentence_examples()
    more = tomllib.loads(Path(__file__).with_name("change_examples.toml").read_text(encoding="utf-8"))
    return {label: [*base.get(label, ()), *more.get(label, ())] for label in base | more}


def _kernel(cosines: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(np.exp(_SHARPNESS * (cosines - 1)), dtype=np.float32)


def _save(table: NDArray[np.float32], path: Path) -> None:
    partial = path.with_name(f"{uuid.uuid4().hex}.npy")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(partial, table)
        os.replace(partial, path)
    except OSError as error:
        _log.warning("Cannot write to %s (%s), so each start will be slower.", path.parent, error.strerror)
        with suppress(OSError):
            partial.unlink()
