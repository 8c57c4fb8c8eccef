"""A BERT cross-encoder, from its safetensors."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from tokenizers import Tokenizer

from memgraph_engine.errors import ModelError
from memgraph_engine.models import bert, hub
from memgraph_engine.rules.keys import digest

_FILES = (bert.CONFIG, "tokenizer.json", bert.WEIGHTS)
_HEAD = ("pooler.dense.weight", "pooler.dense.bias", "classifier.weight", "classifier.bias")
_MOST_TOKENS = 192


class CrossEncoder:
    def __init__(self, folder: Path, cache_dir: Path) -> None:
        weights = bert.read_weights(folder)
        if not weights.keys() >= set(_HEAD):
            raise ValueError("it is not a BERT model for sequence classification")
        self._head = [weights[name].astype(np.float32) for name in _HEAD]
        # The folder may be the user's own, so the converted copy lies elsewhere.
        version = digest(str(folder.resolve()), (folder / bert.WEIGHTS).stat().st_mtime_ns)
        self._network = bert.Bert(folder, converted=cache_dir / "models" / f"reranker-{version}")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)

    def scores(self, question: str, passages: Sequence[str]) -> list[float]:
        """The log odds that each passage answers the question."""
        pooler, pooler_bias, classifier, bias = self._head
        pairs = (self._tokenizer.encode(question[:2000], passage[:2000]) for passage in passages)
        states = (self._network.first_state(pair.ids, pair.type_ids) for pair in pairs)
        return [float((classifier @ np.tanh(pooler @ state + pooler_bias) + bias)[0]) for state in states]


@cache
def load_cross_encoder(model: str, cache_dir: Path) -> CrossEncoder:
    """`model` is a folder, or else a hub name."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = cache_dir / "models" / model.replace("/", "--")
        if not all((folder / name).is_file() for name in _FILES):
            remedy = "set MGE_RERANKER_MODEL to a folder that holds the model"
            hub.download("reranking", model, _FILES, folder, revision=None, remedy=remedy)
    try:
        return CrossEncoder(folder, cache_dir)
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise ModelError(f"MGE_RERANKER_MODEL {model!r} cannot be used: {error}.") from error
