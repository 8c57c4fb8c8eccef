"""The one fitted classifier: what sort of thing a typed sentence is. `python -m benchmarks.fitting.rating` fits it."""

import re
import zlib
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.models.protocols import Embedder

WEIGHTS_FILE = Path(__file__).with_name("rating_weights.npy")
"""A column for each label. The rows are the word buckets, the vector's dimensions, and last the bias."""
WORD_BUCKETS = 2**15

_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|[^\w\s]")
_MOST_CHARS = 2_000


class Rating(NamedTuple):
    """The chance of each label. They add up to 1."""

    rule: float
    """How the agent must behave from now on."""
    safety: float
    """A constraint of health or safety."""
    fact: float
    change: float
    """Something that held before has ended, moved or been corrected."""
    passing: float
    handover: float
    """What follows is pasted, or play."""
    general: float
    """A request whose answer is the same whoever asks."""
    personal: float
    """A request that what is known of the user could help with."""

    @property
    def standing(self) -> float:
        return self.rule + self.safety

    @property
    def lasting(self) -> float:
        return self.standing + self.fact + self.change

    @property
    def impersonal(self) -> float:
        """Taken as a request, the chance that it needs nothing known of the user. `passing` says neither."""
        return self.general / max(self.general + self.personal + self.lasting, 1e-9)


class Rater:
    """Logistic regression over a sentence's words, its pairs of words and its multilingual vector."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    def rate(self, texts: Sequence[str]) -> list[Rating]:
        weights, ratings = _weights(), []
        for text, vector in zip(texts, embed_checked(self._embedder, texts), strict=True):
            buckets = word_buckets(text)
            # Not @, which hands so small a product to BLAS's threads, and they then spin on every core.
            odds = np.einsum("i,ij", vector, weights[WORD_BUCKETS:-1]) + weights[-1]
            odds = np.exp(odds + weights[buckets].sum(axis=0) / len(buckets) ** 0.5)
            ratings.append(Rating(*(odds / odds.sum()).tolist()))
        return ratings


def word_buckets(text: str) -> list[int]:
    tokens = ["^", *_TOKEN.findall(text[:_MOST_CHARS].lower().replace("’", "").replace("'", "")), "$"]
    features = (*tokens, *map(" ".join, pairwise(tokens)))
    return sorted({zlib.crc32(feature.encode(errors="replace")) % WORD_BUCKETS for feature in features})


@cache
def _weights() -> NDArray[np.float32]:
    return np.asarray(np.load(WEIGHTS_FILE), dtype=np.float32)
