"""Where an ONNX model's files are: in a folder of the user's, or downloaded from the model hub."""

import hashlib
import os
import re
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from memgraph_engine.errors import DownloadError, ModelError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# Pinned, so that vectors made on different days stay comparable.
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_DEFAULT_FINGERPRINT = "24ecf51ef112b746"

_TOKENIZER = "tokenizer.json"
_WEIGHTS = "onnx/model.onnx"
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
        self._on_hub = model == DEFAULT_MODEL or (_HUB_NAME.fullmatch(model) is not None and not folder.is_dir())
        self.folder = cache_dir / "models" / model.replace("/", "--") if self._on_hub else folder

    @cached_property
    def name(self) -> str:
        """A folder is named by its weights, so that it can be moved, and a swap of its model is noticed."""
        if self._on_hub:
            return self._model
        fingerprint = _fingerprint(self.files().weights)
        return DEFAULT_MODEL if fingerprint == _DEFAULT_FINGERPRINT else f"onnx:{fingerprint}"

    def present(self) -> ModelFiles | None:
        """The files, if they are on this machine."""
        for weights in (self.folder / _WEIGHTS, self.folder / "model.onnx"):
            if weights.is_file() and (self.folder / _TOKENIZER).is_file():
                return ModelFiles(self.folder / _TOKENIZER, weights)
        return None

    def files(self) -> ModelFiles:
        """The files, downloaded first if need be."""
        if self._on_hub and not self.present():
            self._download()
        if files := self.present():
            return files
        raise ModelError(
            f"MGE_EMBEDDER_MODEL is {self._model!r}, which is neither a hub name (owner/model) "
            f"nor a folder with {_TOKENIZER} and model.onnx or {_WEIGHTS}."
        )

    def _download(self) -> None:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # It is read on import.
        from filelock import FileLock
        from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

        revision = _DEFAULT_REVISION if self._model == DEFAULT_MODEL else None
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / "download.lock"):
                if self.present():
                    return
                # A download retries for half a minute on a machine that is offline; this fails at once.
                address = hf_hub_url(self._model, _TOKENIZER, revision=revision)
                get_hf_file_metadata(address, timeout=constants.HF_HUB_ETAG_TIMEOUT)
                print(f"Downloading the embedding model {self._model} (once)", file=sys.stderr)
                for filename in (_TOKENIZER, _WEIGHTS):
                    hf_hub_download(self._model, filename, revision=revision, local_dir=self.folder)
        except Exception as error:  # The hub client raises its HTTP library's errors, which change between versions.
            cause = " ".join(str(error.__cause__ or error).split())
            raise DownloadError(
                f"The embedding model {self._model} could not be downloaded ({cause:.160}). "
                "Check the name and the network, or set MGE_EMBEDDER_MODEL to a folder that holds the model."
            ) from error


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
