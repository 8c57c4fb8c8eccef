"""IBM's small multilingual embedder."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from memgraph_engine.models import bert, hub
from memgraph_engine.models.local_embedder import MAX_TOKENS, LocalEmbedder, Vector, unloadable, usable_threads

MODEL = "ibm-granite/granite-embedding-107m-multilingual"
# Pinned, so that vectors made on different days stay comparable.
_REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
_PIECES = "sentencepiece.bpe.model"
_FILES = (bert.CONFIG, _PIECES, bert.WEIGHTS)
_START, _END, _UNKNOWN = 0, 2, 3
CENTRE_FILE = Path(__file__).with_name("granite_centre.txt")
"""The mean vector of 6,489 model-written chat sentences. Stored vectors depend on it, so it must never change."""


class GraniteEmbedder(LocalEmbedder):
    """The model's own vectors all point much the same way. Less their centre, unrelated texts have a cosine near 0."""

    def __init__(self, cache_dir: Path) -> None:
        super().__init__()
        self.folder = cache_dir / "models" / MODEL.replace("/", "--")

    @property
    def name(self) -> str:
        return MODEL

    def is_installed(self) -> bool:
        return all((self.folder / name).is_file() for name in _FILES)

    def install(self) -> None:
        if not self.is_installed():
            remedy = f"copy {self.folder} from a machine that has it"
            hub.download("multilingual", MODEL, _FILES, self.folder, revision=_REVISION, remedy=remedy)

    def _load(self) -> Callable[[str], Vector]:
        from sentencepiece import SentencePieceProcessor

        self.install()
        try:
            network = bert.Bert(self.folder, threads=usable_threads())
            # The same pieces as its tokenizer.json, in a fifth of the memory.
            pieces = SentencePieceProcessor(str(self.folder / _PIECES))
        except Exception as error:  # Neither library has a narrower root class.
            raise unloadable(self.folder, error) from error
        centre = np.loadtxt(CENTRE_FILE, dtype=np.float32).ravel()

        def vector(text: str) -> Vector:
            # XLM-RoBERTa numbers each piece one higher than SentencePiece does.
            ids = [piece + 1 if piece else _UNKNOWN for piece in pieces.encode(text)[: MAX_TOKENS - 2]]
            state = network.first_state([_START, *ids, _END])
            return np.asarray(state / np.linalg.norm(state) - centre)

        return vector
