"""A sentence embedder in the ONNX format."""

import os
from collections.abc import Callable

import numpy as np

from memgraph_engine.models.local_embedder import MAX_TOKENS, LocalEmbedder, Vector, unloadable
from memgraph_engine.models.model_files import ModelSource


class OnnxEmbedder(LocalEmbedder):
    def __init__(self, source: ModelSource) -> None:
        super().__init__()
        self.source = source

    @property
    def name(self) -> str:
        return self.source.name

    def _load(self) -> Callable[[str], Vector]:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # On by default, and read when the runtime starts.
        import onnxruntime
        from tokenizers import Tokenizer

        files = self.source.files()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # Failures arrive as exceptions.
        try:
            tokenizer = Tokenizer.from_file(str(files.tokenizer))
            session = onnxruntime.InferenceSession(str(files.weights), options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a narrower root class.
            raise unloadable(files.tokenizer.parent, error) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        inputs, outputs = ([node.name for node in nodes] for nodes in (session.get_inputs(), session.get_outputs()))
        output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]

        def vector(text: str) -> Vector:
            ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
            feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            states: Vector = session.run([output], {name: feed[name] for name in inputs})[0][0]
            return states.sum(axis=0) if states.ndim == 2 else states

        return vector
