"""The parts that every pipeline works with."""

import threading
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakSet

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.models.embedders import load_embedder, load_local_embedder
from memgraph_engine.models.llm import load_llm
from memgraph_engine.models.protocols import LLM, Embedder
from memgraph_engine.rules.ontology import Ontology, load_ontology
from memgraph_engine.rules.text_caches import clear_text_caches
from memgraph_engine.settings import Settings
from memgraph_engine.store.database import Database

if TYPE_CHECKING:
    from memgraph_engine.understanding.extractor import LocalExtractor
    from memgraph_engine.understanding.llm_extraction import LLMExtractor

_engines: "WeakSet[Engine]" = WeakSet()
_lock = threading.Lock()


class Engine:
    """Nothing is connected or loaded until it is needed: a search never pays for the parser."""

    def __init__(self, settings: Settings, llm: LLM | None, embedder: Embedder | None) -> None:
        if embedder is not None and not (hasattr(embedder, "embed") and hasattr(embedder, "name")):
            raise InvalidInputError("embedder needs a `name` and a method `embed(texts)` that gives their vectors.")
        if llm is not None and not hasattr(llm, "complete"):
            raise InvalidInputError("llm needs a method `complete(messages, *, schema=None)` that gives its reply.")
        self.settings = settings
        self.database = Database(settings)
        self.embedder = load_embedder(settings) if embedder is None else embedder
        self.llm = load_llm(settings) if llm is None else llm
        with _lock:
            _engines.add(self)

    @cached_property
    def ontology(self) -> Ontology:
        return load_ontology(self.settings.ontology)

    @cached_property
    def word_embedder(self) -> Embedder:
        """Compares words with predicates. The thresholds on those comparisons belong to the default model."""
        return load_local_embedder(self.settings)

    @cached_property
    def extractor(self) -> "LocalExtractor":
        from memgraph_engine.understanding.extractor import LocalExtractor

        return LocalExtractor(self.settings, self.ontology, self.word_embedder)

    @cached_property
    def llm_extractor(self) -> "LLMExtractor | None":
        if self.llm is None:
            return None
        from memgraph_engine.understanding.llm_extraction import LLMExtractor

        return LLMExtractor(self.llm, self.ontology, self.extractor.quality, self.settings.quality_floor)

    def forget_cached_text(self) -> None:
        """After an erasure, in every engine of this process."""
        clear_text_caches()
        with _lock:
            loaded = [vars(engine) for engine in _engines]
        for parts in loaded:
            if extractor := parts.get("llm_extractor"):
                extractor.clear_cache()
