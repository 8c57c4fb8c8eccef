"""How well each word of a question speaks of a relation or a type: by the ontology's wordings, else by embedding."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.models.protocols import Embedder
from memgraph_engine.models.word_vectors import word_similarities
from memgraph_engine.recall.asking.question import Question
from memgraph_engine.recall.links import Link
from memgraph_engine.rules.keys import relation_marker, type_marker
from memgraph_engine.rules.ontology import Ontology, Predicate
from memgraph_engine.rules.text_caches import text_cache
from memgraph_engine.rules.words import STOP_WORDS, stem, words

Strengths: TypeAlias = NDArray[np.float32]
"""One number from 0 to 1 for each cue of the question."""

_SCATTERED = 0.8
_LOOSE = 0.88
_BROADER = 0.93
_NARROWER = 0.4
_TYPE = 0.7
_BACKWARDS = 0.85
_ROLE_BACKWARDS = 0.6
_UNRELATED_COSINE, _SYNONYM_COSINE, _EMBEDDED = 0.25, 0.8, 0.85
_RUNNER_UP = 0.4
_UNGENDERED = 0.75
_GENDERS = {"female": "female", "woman": "female", "f": "female", "male": "male", "man": "male", "m": "male"}
_IDIOM_OPENERS = frozenset({"do", "for", "in", "on", "at"})
_NO_ANSWER_TO = {"where": {"person", "occupation", "time"}, "who": {"place", "occupation", "time"}}
_EMBEDDED_RELATIONS = 200


class _Phrases:
    """Wordings by their first meaningful stem, so a question is matched in one pass."""

    def __init__(self, wordings: Mapping[str, Iterable[str]]) -> None:
        self._by_stem: dict[str, list[tuple[str, tuple[str, ...], list[str]]]] = defaultdict(list)
        for name, phrases in wordings.items():
            for phrase in map(words, phrases):
                if meaningful := [stem(word) for word in phrase if word not in STOP_WORDS]:
                    self._by_stem[meaningful[0]].append((name, tuple(map(stem, phrase)), meaningful))

    def match(self, question: Question) -> dict[str, Strengths]:
        cue_of = {cue.term: index for index, cue in enumerate(question.cues)}
        spoken = f" {' '.join(map(stem, question.words))} "
        found: dict[str, Strengths] = {}
        for term in cue_of:
            for name, stems, meaningful in self._by_stem.get(term, ()):
                in_order = f" {' '.join(stems)} " in spoken
                # The words of an idiom such as "for a living" mean something else apart.
                if (in_order or stems[0] not in _IDIOM_OPENERS) and all(one in cue_of for one in meaningful):
                    strength = 1.0 if in_order else _SCATTERED
                    strengths = found.setdefault(name, np.zeros(len(cue_of), dtype=np.float32))
                    places = [cue_of[one] for one in meaningful]
                    strengths[places] = np.maximum(strengths[places], strength)
        return found


class _Lexicon:
    def __init__(self, ontology: Ontology) -> None:
        predicates = ontology.predicates
        inverses = {p.inverse: [p.inverse] for p in predicates.values() if p.inverse and p.inverse not in predicates}
        naming = {name: (name, *p.synonyms, *p.nouns, *p.verbs) for name, p in predicates.items()}
        self.namings = _Phrases(naming | inverses)
        self.wordings = _Phrases({name: predicate.wordings for name, predicate in predicates.items()})
        self.types = _Phrases({name: kind.wordings for name, kind in ontology.types.items()})
        self.nouns = {stem(noun.lower()) for predicate in predicates.values() for noun in predicate.nouns}
        self.people = {name for name in predicates if "knows" in ontology.ancestors(name)}
        self.roles = _Phrases({name: predicates[name].nouns for name in self.people})
        roles = [p for p in predicates.values() if p.name in self.people]
        self.role_words = {_stems(verb): (p, True) for p in roles for verb in p.verbs if verb != "date"}
        self.role_words |= {_stems(noun): (p, False) for p in roles for noun in p.nouns}
        self.species = {stem(noun) for noun in predicates["pet"].nouns[1:]}
        self.by_phrase = {_stems(phrase): name for name, phrases in naming.items() for phrase in phrases}
        self.below: dict[str, list[str]] = defaultdict(list)
        for name in predicates:
            for ancestor in ontology.ancestors(name):
                self.below[ancestor].append(name)


_lexicon = lru_cache(maxsize=8)(_Lexicon)


class Meanings:
    def __init__(self, question: Question, ontology: Ontology, embedder: Embedder, relations: Sequence[str]) -> None:
        """`relations` are the owner's, the most used first."""
        self._question, self.ontology, self._embedder = question, ontology, embedder
        self._lexicon = _lexicon(ontology)
        self._relations = relations
        self._none: Strengths = np.zeros(len(question.cues), dtype=np.float32)
        self._named = {name: _LOOSE * found for name, found in self._lexicon.wordings.match(question).items()}
        for name, found in self._lexicon.namings.match(question).items():
            self._named[name] = np.maximum(found, self._named.get(name, found))
        self._types = self._lexicon.types.match(question)
        self.is_noun = np.array([cue.term in self._lexicon.nouns for cue in question.cues], dtype=bool)
        self.is_role = np.maximum.reduce([self._none, *self._lexicon.roles.match(question).values()]) == 1
        self._by_words: dict[str, Strengths] = {}
        self._strengths: dict[tuple[str, bool], Strengths] = {}

    def prepare(self, relations: Iterable[str]) -> None:
        """Compare the question with the words of many relations' names at once."""
        names = {r: _name_words(r) for r in relations if r not in self._by_words}
        if not names:
            return
        vocabulary = list({word: None for found in names.values() for word in found})
        cues = self._question.cues
        common = [index for index, cue in enumerate(cues) if not cue.is_name]
        cosines = np.zeros((len(vocabulary), len(cues)), dtype=np.float32)
        cosines[:, common] = word_similarities(self._embedder, vocabulary, [cues[index].word for index in common])
        scaled = _EMBEDDED * np.clip((cosines - _UNRELATED_COSINE) / (_SYNONYM_COSINE - _UNRELATED_COSINE), 0, 1)
        # A word of a relation's name stands for one word of the question, and only faintly for its runners-up.
        scaled = np.where(scaled < scaled.max(axis=1, keepdims=True, initial=0), _RUNNER_UP * scaled, scaled)
        row_of = {word: row for row, word in enumerate(vocabulary)}
        for relation, found in names.items():
            strengths = scaled[[row_of[word] for word in found]].max(axis=0) if found else self._none
            if relation in self.ontology.predicates:
                # Embeddings put "brother" beside "sister"; the ontology knows better.
                strengths = np.where(self.is_noun, 0, strengths) / max(len(found), 1)
            else:
                strengths = np.maximum(strengths, self._literal(relation))
            self._by_words[relation] = strengths.astype(np.float32)

    def of_relation(self, relation: str, forwards: bool = True) -> Strengths:
        if (relation, forwards) not in self._strengths:
            if relation not in self._by_words:
                self.prepare([relation])
            predicate = self.ontology.predicates.get(self._known_as(relation))
            strengths = np.maximum(self._by_words[relation], self._in_ontology(relation))
            if not forwards:
                inverse = self._in_ontology(predicate.inverse) if predicate and predicate.inverse else self._none
                # Read backwards, "Ana's daughter" would be Ana's mother.
                turned = _ROLE_BACKWARDS if relation in self._lexicon.people else _BACKWARDS
                strengths = np.maximum(turned * strengths, _BROADER * inverse)
            if predicate and (reached := predicate.object_type if forwards else predicate.subject_type):
                strengths = np.maximum(strengths, _TYPE * self._of_type(reached))
            self._strengths[relation, forwards] = strengths
        return self._strengths[relation, forwards]

    def names_a_species(self, term: str) -> bool:
        return term in self._lexicon.species

    def role_named(self, stems: tuple[str, ...]) -> tuple[Predicate, bool] | None:
        """The role, and whether these words are its verb."""
        return self._lexicon.role_words.get(stems)

    def common_role(self, one: Predicate, other: Predicate | None) -> Predicate | None:
        lines = [[role.name, *self.ontology.ancestors(role.name)] for role in (one, other or one)]
        return next((self.ontology.predicates[name] for name in lines[0] if name in lines[1]), None)

    def of_role(self, role: Predicate, relation: str, forwards: bool, gender: str | None = None) -> float:
        """How surely a hop leads to someone in that role. `gender` is theirs, where it is known."""
        predicate = self.ontology.predicates.get(self._known_as(relation))
        name = predicate and (predicate.name if forwards else predicate.inverse)
        sureness = 1 if forwards else _BROADER
        if name and role.name in (name, *self.ontology.ancestors(name)):
            return sureness
        if name and role.gender and name == role.parent:
            return sureness * (_UNGENDERED if gender is None else gender == role.gender)
        return 0

    def gender_of(self, links: Iterable[Link], entity: str) -> str | None:
        """By an edge that says so, or by a role that someone has."""
        for link in links:
            known = self.ontology.predicates.get(self._known_as(link.relation))
            if known and known.gender and link.target == entity:
                return known.gender
            if known and known.name == "gender" and link.source == entity:
                return _GENDERS.get(link.object.lower())
        return None

    def likeness(self, is_name: NDArray[np.bool_], chains: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """Of the question, without its names, to each chain of relations put in words: "office of manager"."""
        names = {cue.word for cue, named in zip(self._question.cues, is_name, strict=True) if named}
        texts = [" of ".join(relation.replace("_", " ") for relation in reversed(chain)) for chain in chains]
        return word_similarities(self._embedder, texts, [self._question.without(names)])[:, 0]

    def leads_to_a_person(self, relation: str) -> bool:
        return self._known_as(relation) in self._lexicon.people

    def is_wrong_kind(self, relation: str, forwards: bool) -> bool:
        """Whether the relation leads to something that cannot answer the question's "where" or "who"."""
        predicate = self.ontology.predicates.get(relation)
        reached = predicate and (predicate.object_type if forwards else predicate.subject_type)
        return reached in _NO_ANSWER_TO.get(self._question.words[0], ())

    def likeliest_relations(self, count: int, roles: Sequence[Predicate] = ()) -> list[str]:
        """Those of the owner's relations that the question most speaks of."""
        self.prepare(self._relations[:_EMBEDDED_RELATIONS])
        fits = {}
        for relation in self._relations:
            predicate = self.ontology.predicates.get(self._known_as(relation))
            by_words = self._by_words[relation] if relation in self._by_words else self._literal(relation)
            options = [by_words, self._in_ontology(relation)]
            if predicate:
                options += [
                    self._named.get(predicate.inverse or "", self._none),
                    _TYPE * self._of_type(predicate.object_type or ""),
                ]
            by_role = (self.of_role(role, relation, way) for role in roles if predicate for way in (True, False))
            fits[relation] = float(np.maximum.reduce(options).sum()) + max(by_role, default=0)
        return sorted((relation for relation in fits if fits[relation] > 0.2), key=lambda r: -fits[r])[:count]

    def markers(self) -> dict[str, Strengths]:
        """Index terms that stand for what the question names, and for all below it: "events" finds incidents."""
        found = {}
        for relation in self._relations:
            strengths = self._up(self._named, relation, self.ontology.ancestors(relation))
            if strengths.any():
                found[relation_marker(relation)] = strengths
        for name in self.ontology.types if self._types else ():
            if (strengths := self._of_type(name)).any():
                found[type_marker(name)] = _TYPE * strengths
        return found

    def _literal(self, relation: str) -> Strengths:
        stems = {stem(word) for word in _name_words(relation)}
        return np.array([cue.term in stems for cue in self._question.cues], dtype=np.float32)

    def _known_as(self, relation: str) -> str:
        """The predicate whose wording a relation is, as "married to" is of `partner`. It lends its other wordings."""
        if relation in self.ontology.predicates:
            return relation
        return self._lexicon.by_phrase.get(_stems(relation.removeprefix("is_")), relation)

    def _in_ontology(self, relation: str) -> Strengths:
        relation = self._known_as(relation)
        strengths = self._up(self._named, relation, self.ontology.ancestors(relation))
        for narrower in self._lexicon.below.get(relation, ()):
            if narrower in self._named:
                strengths = np.maximum(strengths, _NARROWER * self._named[narrower])
        return strengths

    def _of_type(self, name: str) -> Strengths:
        return self._up(self._types, name, self.ontology.type_ancestors(name))

    def _up(self, matched: Mapping[str, Strengths], name: str, ancestors: Iterable[str]) -> Strengths:
        strengths = matched.get(name, self._none)
        for ancestor in ancestors:
            if ancestor in matched:
                strengths = np.maximum(strengths, _BROADER * matched[ancestor])
        return strengths


@text_cache(8192)
def _name_words(relation: str) -> tuple[str, ...]:
    return tuple(word for word in words(relation) if word not in STOP_WORDS)[:8]


@text_cache(8192)
def _stems(phrase: str) -> tuple[str, ...]:
    return tuple(map(stem, words(phrase)))
