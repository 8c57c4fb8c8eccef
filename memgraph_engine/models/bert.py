"""A model of the BERT family, from its safetensors. CTranslate2 runs it, which spares users torch."""

import ctypes
import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

WEIGHTS, CONFIG = "model.safetensors", "config.json"


class Bert:
    """`folder` has the model's files, and gets a converted copy on first use. `threads` texts may run at once."""

    def __init__(self, folder: Path, *, threads: int = 1, converted: Path | None = None) -> None:
        self._converted, self._threads = converted or folder / "ctranslate2", threads
        if not self._converted.is_dir():
            self._converted.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self._converted}.lock"):
                if not self._converted.is_dir():
                    _convert(folder, self._converted)
        self._start()

    def first_state(self, ids: Sequence[int], types: Sequence[int] | None = None) -> NDArray[np.float32]:
        """The last layer's state of a text's first token."""
        if self._pid != os.getpid():
            self._start()
        output = self._encoder.forward_batch([list(ids)], token_type_ids=[list(types)] if types else None)
        state: NDArray[np.float32] = np.array(output.last_hidden_state)[0, 0]
        return state

    def _start(self) -> None:
        """A forked process has none of its parent's threads. It would wait for them to run a text, or to clean up."""
        import ctranslate2

        encoder = ctranslate2.Encoder(str(self._converted), intra_threads=1, inter_threads=self._threads)
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(encoder))
        self._encoder, self._pid = encoder, os.getpid()


def read_weights(folder: Path) -> dict[str, NDArray[Any]]:
    import ml_dtypes  # noqa: F401  It teaches numpy bfloat16.
    from safetensors.numpy import load_file

    return {name.removeprefix("bert."): values for name, values in load_file(folder / WEIGHTS).items()}


def _convert(folder: Path, target: Path) -> None:
    """Write the weights in 8 bits, in CTranslate2's format. `target` appears whole or not at all."""
    from ctranslate2 import specs
    from ctranslate2.specs.common_spec import Activation, EmbeddingsMerge

    config = json.loads((folder / CONFIG).read_bytes())
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    # RoBERTa counts positions from after its padding token.
    _fill(encoder, read_weights(folder), 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1)
    model = specs.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.register_vocabulary([str(number) for number in range(config["vocab_size"])])
    model.validate()
    model.optimize("int8")
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        os.mkdir(proposal := Path(scratch, "model"))
        model.save(str(proposal))
        (proposal / "vocabulary.json").write_text("[]")  # Texts arrive as ids, and a long list is slow to load.
        proposal.rename(target)


def _fill(encoder: Any, weights: Mapping[str, NDArray[Any]], first_position: int) -> None:
    def stacked(part: str, *names: str) -> NDArray[np.float32]:
        return np.concatenate([weights[f"{name}.{part}"] for name in names], dtype=np.float32)

    def linear(spec: Any, *names: str) -> None:
        spec.weight, spec.bias = stacked("weight", *names), stacked("bias", *names)

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = stacked("weight", f"{name}.LayerNorm"), stacked("bias", f"{name}.LayerNorm")

    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = stacked("weight", "embeddings.word_embeddings")
    encoder.embeddings[1].weight = stacked("weight", "embeddings.token_type_embeddings")
    encoder.position_encodings.encodings = stacked("weight", "embeddings.position_embeddings")[first_position:]
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        name = f"encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{name}.attention.self.{one}" for one in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{name}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{name}.attention.output")
        linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{name}.output.dense")
        norm(layer.ffn.layer_norm, f"{name}.output")
