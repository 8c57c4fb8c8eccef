"""mem0 with `infer=False`, a local Qdrant for each user, and its keyword search on."""

import os
import warnings
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import spacy
from fastembed import SparseTextEmbedding
from spacy.lang.en.stop_words import STOP_WORDS

from benchmarks.peers.embedding import DIMENSIONS, Embedder
from benchmarks.peers.interface import Item, Setup

# Its clients must be made, and are then taken away.
_UNUSED = {"provider": "openai", "config": {"api_key": "unused"}}


class Mem0:
    def __init__(self, setup: Setup, embedder: Embedder) -> None:
        warnings.filterwarnings("ignore", "Payload indexes have no effect")
        os.environ["MEM0_DIR"] = setup.folder  # It is read on import.
        from mem0.utils import spacy_models

        # mem0 would download these two models, and on a failure go on without keywords and entities.
        spacy_models._nlp_full = spacy.load(setup.parser)
        spacy_models._nlp_lemma = spacy.load(setup.parser, disable=["ner", "parser"])
        Path(setup.path("english.txt")).write_text("\n".join(sorted(STOP_WORDS)), encoding="utf-8")
        self._keywords = SparseTextEmbedding("Qdrant/bm25", cache_dir=setup.folder, specific_model_path=setup.folder)
        self._embedder = SimpleNamespace(
            embed=lambda text, *_, **__: embedder.embed([text])[0],
            embed_batch=lambda texts, *_, **__: embedder.embed(texts),
        )
        self._setup = setup
        self._open: dict[str, Any] = {}

    def add(self, user: str, items: list[Item]) -> list[list[str]]:
        memory = self._memory(user)
        added = [memory.add(item.attributed_text, user_id=user, infer=False) for item in items]
        return [[row["id"] for row in each["results"]] for each in added]

    def search(self, user: str, query: str, top_k: int, as_of: str | None) -> list[str]:
        return [
            row["id"] for row in self._memory(user).search(query, filters={"user_id": user}, top_k=top_k)["results"]
        ]

    def close(self) -> None:
        while self._open:
            _, memory = self._open.popitem()
            memory.vector_store.client.close()
            memory.close()

    def _memory(self, user: str) -> Any:
        from mem0 import Memory

        if user not in self._open:
            self.close()
            qdrant = {"path": self._setup.path(user), "on_disk": True, "embedding_model_dims": DIMENSIONS}
            memory = self._open[user] = Memory.from_config(
                {
                    "vector_store": {"provider": "qdrant", "config": qdrant},
                    "history_db_path": self._setup.path("history.db"),
                    "llm": _UNUSED,
                    "embedder": _UNUSED,
                }
            )
            memory.llm, memory.embedding_model = None, self._embedder
            memory.vector_store._bm25_encoder = self._keywords
        return self._open[user]


start = Mem0
