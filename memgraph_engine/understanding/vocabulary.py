"""The ontology indexed by the words that sentences use."""

from collections import defaultdict
from dataclasses import dataclass

from memgraph_engine.rules.ontology import Ontology, Predicate
from memgraph_engine.rules.words import fold
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.phrases import Phrase
from memgraph_engine.understanding.tagging import Part

_FORMER = ("ex", "former", "old", "previous", "last", "first")
_NOT_INFLECTED = {"be", "have", "allergic", "intolerant", "fond", "fluent", "due"}
_OFTEN_MISSPELT = lexicon.ADVERBS | lexicon.TIME_NOUNS | lexicon.MODALS | {
    "favourite", "finally", "recently", "moved", "started", "switched", "changed", "joined", "working", "living",
}  # fmt: skip
_ANOTHER = ("other", "second", "third", "another")


@dataclass(frozen=True, slots=True)
class Slot:
    """What a noun such as "sister" or "bike lock" makes its bearer to its owner."""

    predicate: str
    object_type: str | None = None
    exclusive: bool | None = None
    """None for a predicate of the ontology."""


class Vocabulary:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.frames: dict[str, list[Predicate]] = defaultdict(list)
        self._nouns: dict[str, Predicate] = {}
        self._by_type: dict[str, Predicate] = {}
        for predicate in ontology.predicates.values():
            for frame in predicate.verbs:
                self.frames[frame.lower()].append(predicate)
            self._nouns |= {fold(noun): predicate for noun in predicate.nouns}
            if predicate.exclusive and predicate.object_type not in (None, "person", "time"):
                self._by_type.setdefault(predicate.object_type or "", predicate)
        self._by_type["place"] = ontology.predicates["lives_in"]
        self._animals = {*ontology.types["animal"].wordings, *ontology.types["animal"].examples}
        self._trades = {example.split()[-1].lower() for example in ontology.types["occupation"].examples}
        self.roles = frozenset(self._roles())
        """Nouns that a name may follow, as in "my sister Ana"."""
        listed = [text for each in ontology.types.values() for text in (*each.wordings, *each.examples)]
        self.common_words = frozenset(" ".join(filter(str.islower, [*listed, *self._nouns])).split())
        verbs = {frame.split()[0] for frame in self.frames} | lexicon.SWITCHING | lexicon.ENDING | lexicon.STATIVE
        self.verb_forms = {form: verb for verb in sorted(verbs - _NOT_INFLECTED) for form in _forms(verb)}
        self.keywords = frozenset(" ".join([*self.frames, *self._nouns]).split()) | _OFTEN_MISSPELT
        """The words on which a reading turns, so that a typo in one is worth correcting."""
        self.openers = frozenset(self._openers())
        """How a statement begins when it has dropped its subject, unlike an order such as "Use tabs"."""

    def _roles(self) -> set[str]:
        types, predicates = self.ontology.types, self.ontology.predicates.values()
        named = (each for each in predicates if each.object_type in ("person", "animal") or each.parent == "knows")
        nouns = {noun.split()[-1].lower() for each in named for noun in each.nouns}
        return (
            nouns
            | self._trades
            | self._animals
            | {*types["work_of_art"].wordings, *types["project"].wordings, "project", "tool"}
        )

    def _openers(self) -> set[str]:
        found = {form for form, verb in self.verb_forms.items() if form != verb and not form.endswith("s")}
        found |= {f"{verb}s" for verb in lexicon.STATIVE} | {"studies", "teaches", "goes"}
        found |= {"like", "love", "hate", "prefer", "enjoy", "own", "speak", "drive", "dislike", "don't like"}
        return found | {
            frame for frame in self.frames if frame.split()[0] in ("live", "work", "report") and " " in frame
        }

    def slot(self, phrase: Phrase) -> Slot:
        words = [fold(word.lemma if phrase.is_plural and word is phrase.head else word.lower) for word in phrase.core]
        open_name = self.ontology.canonical(" ".join(word.lower for word in phrase.core))
        one_of_several = phrase.is_plural or words[0] in _ANOTHER
        for start in range(len(words)):
            if (known := self._nouns.get(" ".join(words[start:]))) is None:
                continue
            modifiers = phrase.core[:start]
            describes = all(word.part is Part.ADJECTIVE and word.lower != "favourite" for word in modifiers)
            is_person = known.object_type in ("person", "animal")
            if known.exclusive and (one_of_several or words[0] in _FORMER):
                return Slot(open_name, known.object_type, False)
            if not modifiers or (is_person and (describes or not known.exclusive)):
                return Slot(known.name, known.object_type)
            return Slot(open_name, known.object_type if is_person else None, not one_of_several)
        if words[-1] in self._animals and words[0] != "favourite":
            return Slot("pet", "animal")
        if open_name in self.ontology.predicates:
            return Slot(open_name, self.ontology.predicates[open_name].object_type)
        is_single = not one_of_several and words[0] not in _FORMER
        return Slot(open_name, "person" if words[-1] in self._trades else None, is_single)

    def slot_for_type(self, kind: str | None) -> Predicate | None:
        """The exclusive predicate that things of this type fill."""
        return self._by_type.get(kind or "")

    def is_under(self, predicate: str, *parents: str) -> bool:
        return any(name in parents for name in (predicate, *self.ontology.ancestors(predicate)))


def _forms(verb: str) -> set[str]:
    root = verb.removesuffix("e")
    forms = {verb, f"{verb}s", f"{root}ed", f"{root}ing", f"{verb}{verb[-1]}ed", f"{verb}{verb[-1]}ing"}
    if verb.endswith("y"):
        forms |= {f"{verb[:-1]}ies", f"{verb[:-1]}ied"}
    forms -= {"scraped", "scraping"}  # Elsewhere a single consonant is a slip: "stoped".
    return forms | ({f"{verb}es"} if verb.endswith(("ch", "sh", "o")) else set())
