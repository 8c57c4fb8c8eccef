"""The parts that every pipeline works with."""

from functools import cached_property
from typing import TYPE_CHECKING

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.models.embedders import load_embedder, load_english, load_multilingual
from memgraph_engine.models.llm import load_llm
from memgraph_engine.models.model_files import ENGLISH_MODEL
from memgraph_engine.models.paired_embedder import PairedEmbedder
from memgraph_engine.models.protocols import LLM, Embedder
from memgraph_engine.rules.ontology import Ontology, load_ontology
from memgraph_engine.settings import Settings
from memgraph_engine.store.database import Database

if TYPE_CHECKING:
    from memgraph_engine.reading.local import LocalReader
    from memgraph_engine.reading.rating import Rater


class Engine:
    """Nothing is connected or loaded until it is needed: a search never pays for the parser."""

    def __init__(self, settings: Settings, llm: LLM | None, embedder: Embedder | None) -> None:
        if embedder is not None and not (hasattr(embedder, "embed") and hasattr(embedder, "name")):
            raise InvalidInputError("embedder needs a `name` and a method `embed(texts)` that gives their vectors.")
        self.settings = settings
        self.database = Database(settings)
        self.wanted_embedder = load_embedder(settings) if embedder is None else embedder
        """That of a new store, and what `reembed` changes a store to."""
        self.follows_store = embedder is None and not (settings.embedder_model or settings.embedder_base_url)
        self._embedder = None if self.follows_store else self.wanted_embedder
        self.llm = load_llm(settings) if llm is None else checked_llm(llm)

    @property
    def embedder(self) -> Embedder:
        """Unless another was asked for, a store that has the English model's vectors keeps that model."""
        if self._embedder:
            return self._embedder
        stored = self.database.read(lambda tx: tx.one("read_store")["store"])["embedder"]
        embedder = self.word_embedder if stored == ENGLISH_MODEL else self.wanted_embedder
        self._embedder = embedder if stored else None
        return embedder

    def forget_embedder(self) -> None:
        """After the store's has changed."""
        self._embedder = None if self.follows_store else self.wanted_embedder

    @property
    def has_own_embedder(self) -> bool:
        """One of the two whose cosines the engine's thresholds suit, and which any thread may call."""
        return self.embedder is self.word_embedder or isinstance(self.embedder, PairedEmbedder)

    @cached_property
    def ontology(self) -> Ontology:
        return load_ontology(self.settings.ontology)

    @cached_property
    def word_embedder(self) -> Embedder:
        """Compares words with predicates. The thresholds on those comparisons belong to the English model."""
        return load_english(self.settings)

    @cached_property
    def own_embedder(self) -> Embedder:
        """The default, whichever one the store has."""
        return PairedEmbedder(self.word_embedder, load_multilingual(self.settings))

    @cached_property
    def rater(self) -> "Rater":
        from memgraph_engine.reading.rating import Rater

        return Rater(load_multilingual(self.settings))

    @cached_property
    def reader(self) -> "LocalReader":
        from memgraph_engine.reading.local import LocalReader

        return LocalReader(self.settings, self.ontology)


def checked_llm(llm: LLM) -> LLM:
    if not hasattr(llm, "complete"):
        raise InvalidInputError("llm needs a method `complete(messages, *, schema=None)` that gives its reply.")
    return llm
