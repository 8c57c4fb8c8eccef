"""A BERT cross-encoder in numpy. Reading safetensors spares users both torch and an ONNX export of their model."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from memgraph_engine.errors import ModelError
from memgraph_engine.models import hub

_Matrix: TypeAlias = NDArray[np.float32]

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MOST_TOKENS = 192


class CrossEncoder:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._weights = {name: w.astype(np.float32) for name, w in load_file(folder / "model.safetensors").items()}
        if "bert.pooler.dense.weight" not in self._weights or "classifier.weight" not in self._weights:
            raise ValueError("it is not a BERT model for sequence classification")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)

    def scores(self, question: str, passages: Sequence[str]) -> list[float]:
        """The log odds that each passage answers the question."""
        return [self._score(question, passage) for passage in passages]

    def _score(self, question: str, passage: str) -> float:
        tokens, weights = self._tokenizer.encode(question[:2000], passage[:2000]), self._weights
        embedded = (
            weights["bert.embeddings.word_embeddings.weight"][tokens.ids]
            + weights["bert.embeddings.position_embeddings.weight"][: len(tokens.ids)]
            + weights["bert.embeddings.token_type_embeddings.weight"][tokens.type_ids]
        )
        state = self._normalised(embedded, "bert.embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"bert.encoder.layer.{number}"
            attended = self._dense(self._attention(state, f"{layer}.attention.self"), f"{layer}.attention.output.dense")
            state = self._normalised(state + attended, f"{layer}.attention.output")
            widened = _gelu(self._dense(state, f"{layer}.intermediate.dense"))
            state = self._normalised(state + self._dense(widened, f"{layer}.output.dense"), f"{layer}.output")
        return float(self._dense(np.tanh(self._dense(state[0], "bert.pooler.dense")), "classifier")[0])

    def _attention(self, state: _Matrix, name: str) -> _Matrix:
        shape = (len(state), self._config["num_attention_heads"], -1)
        query, key, value = (
            self._dense(state, f"{name}.{part}").reshape(shape).swapaxes(0, 1) for part in ("query", "key", "value")
        )
        affinity = query @ key.swapaxes(1, 2) * query.shape[-1] ** -0.5
        shares = np.exp(affinity - affinity.max(axis=-1, keepdims=True))
        mixed: _Matrix = (shares / shares.sum(axis=-1, keepdims=True)) @ value
        return mixed.swapaxes(0, 1).reshape(state.shape)

    def _dense(self, state: _Matrix, name: str) -> _Matrix:
        result: _Matrix = state @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return result

    def _normalised(self, state: _Matrix, name: str) -> _Matrix:
        centred = state - state.mean(axis=-1, keepdims=True)
        scaled = centred / np.sqrt(centred.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        result: _Matrix = scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
        return result


def _gelu(x: _Matrix) -> _Matrix:
    """The usual tanh form, since numpy has no erf."""
    result: _Matrix = 0.5 * x * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x)))
    return result


@cache
def load_cross_encoder(model: str, cache_dir: Path) -> CrossEncoder:
    """`model` is a folder, or else a hub name."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = cache_dir / "models" / model.replace("/", "--")
        if not all((folder / name).is_file() for name in _FILES):
            hub.download("reranking", model, _FILES, folder, revision=None, setting="MGE_RERANKER_MODEL")
    try:
        return CrossEncoder(folder)
    except (OSError, ValueError, SafetensorError) as error:
        raise ModelError(f"MGE_RERANKER_MODEL {model!r} cannot be used: {error}.") from error
