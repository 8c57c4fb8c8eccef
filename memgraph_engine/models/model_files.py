"""Where an ONNX model's files are: in a folder of the user's, or downloaded from the model hub."""

import hashlib
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from memgraph_engine.errors import ModelError
from memgraph_engine.models import hub

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
# Pinned, so that vectors made on different days stay comparable.
_ENGLISH_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_ENGLISH_FINGERPRINT = "c3c12cb6b0442b90"

_TOKENIZER = "tokenizer.json"
_WEIGHTS = "onnx/model.onnx"
_ENGLISH_WEIGHTS = "onnx/model_quantized.onnx"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


@dataclass(frozen=True, slots=True)
class ModelFiles:
    tokenizer: Path
    weights: Path


class ModelSource:
    """A hub name or a folder. A folder that exists wins."""

    def __init__(self, model: str, cache_dir: Path) -> None:
        self._model = model
        folder = Path(os.path.expanduser(model)).absolute()
        self._on_hub = model == ENGLISH_MODEL or (_HUB_NAME.fullmatch(model) is not None and not folder.is_dir())
        self._hub_weights = _ENGLISH_WEIGHTS if model == ENGLISH_MODEL else _WEIGHTS
        self.folder = cache_dir / "models" / model.replace("/", "--") if self._on_hub else folder

    @cached_property
    def name(self) -> str:
        """A folder is named by its weights, so that it can be moved, and a swap of its model is noticed."""
        if self._on_hub:
            return self._model
        fingerprint = _fingerprint(self.files().weights)
        return ENGLISH_MODEL if fingerprint == _ENGLISH_FINGERPRINT else f"onnx:{fingerprint}"

    def present(self) -> ModelFiles | None:
        """The files, if they are on this machine."""
        names = [self._hub_weights] if self._on_hub else [_WEIGHTS, "model.onnx", _ENGLISH_WEIGHTS]
        for weights in (self.folder / name for name in names):
            if weights.is_file() and (self.folder / _TOKENIZER).is_file():
                return ModelFiles(self.folder / _TOKENIZER, weights)
        return None

    def files(self) -> ModelFiles:
        """The files, downloaded first if need be."""
        if self._on_hub and not self.present():
            revision = _ENGLISH_REVISION if self._model == ENGLISH_MODEL else None
            wanted = (_TOKENIZER, self._hub_weights)
            remedy = "set MGE_EMBEDDER_MODEL to a folder that holds the model"
            hub.download("embedding", self._model, wanted, self.folder, revision=revision, remedy=remedy)
        if files := self.present():
            return files
        raise ModelError(
            f"MGE_EMBEDDER_MODEL is {self._model!r}, which is neither a hub name (owner/model) "
            f"nor a folder with {_TOKENIZER} and model.onnx or {_WEIGHTS}."
        )


def _fingerprint(weights: Path) -> str:
    """Samples from all over the file tell two models apart without reading hundreds of megabytes."""
    try:
        size = weights.stat().st_size
        digest = hashlib.sha256(str(size).encode())
        with weights.open("rb") as file:
            for offset in range(0, size, max(size // 256, 4096)):
                file.seek(offset)
                digest.update(file.read(4096))
    except OSError as error:
        raise ModelError(f"The embedding model {weights} cannot be read: {error.strerror}.") from error
    return digest.hexdigest()[:16]
