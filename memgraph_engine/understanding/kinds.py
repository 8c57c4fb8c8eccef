"""What type of thing a phrase names, by the ontology's words or by its likeness to their examples."""

from collections.abc import Sequence
from pathlib import Path

from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.models.protocols import Embedder
from memgraph_engine.rules.ontology import Ontology
from memgraph_engine.rules.words import name_key
from memgraph_engine.understanding.classifier import Classifier
from memgraph_engine.understanding.phrases import Phrase

_FAINT = 0.2
_LIKELY = 0.25
_SURE = 0.45
_MARGIN = 0.15


class Kinds:
    def __init__(self, ontology: Ontology, embedder: Embedder, cache_dir: Path) -> None:
        self._ontology = ontology
        self._embedder = embedder
        examples = {name: (*each.wordings, *each.examples) for name, each in ontology.types.items()}
        self._classifier = Classifier(examples, embedder, cache_dir)
        self._listed = {name_key(text): name for name, texts in examples.items() for text in texts}
        self._common_nouns = {name_key(text): name for name, each in ontology.types.items() for text in each.wordings}

    def is_a(self, kind: str | None, wanted: str) -> bool:
        return kind is not None and (kind == wanted or wanted in self._ontology.type_ancestors(kind))

    def listed(self, phrase: Phrase) -> str | None:
        """The type that the words themselves give, with no model."""
        if phrase.has_title:
            return "person"
        if phrase.is_time:
            return "time"
        if kind := self._listed.get(name_key(phrase.text)):
            return kind
        head = phrase.head.lemma if phrase.is_plural else phrase.head.lower
        by_head = self._listed.get(head)
        return by_head if by_head in ("occupation", "thing") and not phrase.is_name else self._common_nouns.get(head)

    def is_common_noun(self, phrase: Phrase) -> bool:
        """It names a type ("a laptop") and not one thing of the type."""
        return not phrase.is_name and phrase.head.lemma in self._common_nouns

    def scores(self, phrase: Phrase | str) -> dict[str, float]:
        if isinstance(phrase, str):
            kind, text = self._listed.get(name_key(phrase)), phrase
        else:
            kind, text = self.listed(phrase), phrase.text
        return {kind: 1.0} if kind else self._classifier.scores(text)

    def of(self, phrase: Phrase | str, *, sure: bool = False) -> str | None:
        """None for a name that resembles nothing."""
        kind, score = max(self.scores(phrase).items(), key=lambda item: item[1])
        return kind if score >= (_SURE if sure else _LIKELY) else None

    def among(self, phrase: Phrase, wanted: Sequence[str], *, sure: bool = False) -> str | None:
        """Its likeliest type under any of those wanted, if it fits."""
        scores = self.scores(phrase)
        options = [kind for kind in scores if any(self.is_a(kind, each) for each in wanted)]
        kind = max(options, key=lambda each: scores[each], default=None)
        floor = max(_SURE if sure else _LIKELY, max(scores.values()) - _MARGIN)
        return kind if kind is not None and scores[kind] >= floor else None

    def fits(self, phrase: Phrase, wanted: str) -> bool:
        """There is evidence that it is of this type."""
        return self.among(phrase, [wanted]) is not None

    def admits(self, phrase: Phrase, wanted: str) -> bool:
        """There is no firm evidence that it is not."""
        score, best = self._standing(phrase, wanted)
        return best < _SURE or score >= best - 2 * _MARGIN

    def resembles(self, text: str, wanted: str) -> bool:
        """By the model alone: a title does not make a person of a brand."""
        return self._classifier.scores(text)[wanted] >= _FAINT

    def likeness(self, one: str, other: str) -> float:
        first, second = embed_checked(self._embedder, [one, other])
        return float(first @ second)

    def _standing(self, phrase: Phrase, wanted: str) -> tuple[float, float]:
        scores = self.scores(phrase)
        fitting = [score for kind, score in scores.items() if self.is_a(kind, wanted)]
        return max(fitting, default=0.0), max(scores.values())
