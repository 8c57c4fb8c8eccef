"""A sentence embedder that runs in this process."""

import hashlib
import os
import threading
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.errors import ModelError
from memgraph_engine.models.model_files import ModelFiles, ModelSource

MAX_TOKENS = 256
_MAX_CHARS = MAX_TOKENS * 32  # The tokenizer reads a whole text before it truncates.
_MAX_THREADS = 8
_TEXTS_PER_THREAD = 2
_REMEMBERED_VECTORS = 8192


class OnnxEmbedder:
    """Thread-safe. The same text gives the same vector, whatever else is in the call."""

    def __init__(self, source: ModelSource) -> None:
        self.source = source
        self._network: _Network | None = None
        self._lock = threading.Lock()
        # Extraction and the store embed the same sentences. The keys are digests, so erased text does not linger.
        self._recent: OrderedDict[bytes, NDArray[np.float32]] = OrderedDict()

    @property
    def name(self) -> str:
        return self.source.name

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit-length row for each text, from its first 256 tokens."""
        if not texts:
            return np.zeros((0, 0), dtype=np.float32)
        encoded = [text[:_MAX_CHARS].encode(errors="replace") for text in texts]  # Lone surrogates become "?".
        keys = [hashlib.blake2b(text, digest_size=16).digest() for text in encoded]
        with self._lock:
            if self._network is None:
                self._network = _Network(self.source.files())
            vectors = {key: self._recent[key] for key in keys if key in self._recent}
        missing = {key: text.decode() for key, text in zip(keys, encoded, strict=True) if key not in vectors}
        vectors.update(zip(missing, self._network.run(list(missing.values())), strict=True))
        with self._lock:
            for key in keys[-_REMEMBERED_VECTORS:]:
                self._recent[key] = vectors[key]
                self._recent.move_to_end(key)
            while len(self._recent) > _REMEMBERED_VECTORS:
                self._recent.popitem(last=False)
        return np.stack([vectors[key] for key in keys])


class _Network:
    def __init__(self, files: ModelFiles) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # On by default, and read when the runtime starts.
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # Failures arrive as exceptions.
        try:
            self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
            self._session = onnxruntime.InferenceSession(str(files.weights), options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a narrower root class.
            raise ModelError(
                f"The embedding model in {files.tokenizer.parent} cannot be loaded ({_one_line(error)}). "
                "If it was downloaded, delete that folder to download it again."
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._inputs = [node.name for node in self._session.get_inputs()]
        outputs = [node.name for node in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]

    def run(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """A text to a run and a run to a core: a quantised model scales its numbers by all that a batch holds."""
        threads = min(_usable_cores(), _MAX_THREADS, len(texts) // _TEXTS_PER_THREAD)
        try:
            # encode_batch would start a thread pool, which complains in every forked child.
            tokens = [self._tokenizer.encode(text).ids for text in texts]
            if threads < 2:
                return [self._vector(ids) for ids in tokens]
            with ThreadPoolExecutor(threads) as pool:
                return list(pool.map(self._vector, tokens))
        except Exception as error:
            raise ModelError(f"The embedding model failed: {_one_line(error)}") from error

    def _vector(self, tokens: list[int]) -> NDArray[np.float32]:
        ids = np.array([tokens], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run([self._output], {name: feed[name] for name in self._inputs})[0][0]
        vector = states.sum(axis=0) if states.ndim == 2 else states
        return np.asarray(vector / np.linalg.norm(vector), dtype=np.float32)


def _usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)  # Linux only.
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())[:160]
