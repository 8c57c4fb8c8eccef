"""Words with their classes: the tagger's reading, repaired where chat text misleads it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from memgraph_engine.understanding import lexicon

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_PRODUCT_NAME = re.compile(r".*(?:[a-z][A-Z]|[A-Za-z]-?\d|[a-z]\.[a-z]{2}|[A-Za-z][+#]).*")
_CONTRACTIONS = {"'m": "be", "'re": "be", "'ve": "have", "'d": "would", "'ll": "will", "wo": "will", "ca": "can"}


class Part(Enum):
    NOUN = auto()
    NAME = auto()
    NUMBER = auto()
    ADJECTIVE = auto()
    VERB = auto()
    MODAL = auto()
    ADVERB = auto()
    PRONOUN = auto()
    DETERMINER = auto()
    POSSESSIVE = auto()
    PREPOSITION = auto()
    PARTICLE = auto()
    CONJUNCTION = auto()
    RELATIVE = auto()
    OTHER = auto()


NOMINAL = frozenset({Part.NOUN, Part.NAME, Part.NUMBER, Part.ADJECTIVE})
_CLOSED = {
    word: part
    for words, part in (
        (lexicon.ADVERBS, Part.ADVERB),
        (lexicon.PARTICLES, Part.PARTICLE),
        (lexicon.PREPOSITIONS, Part.PREPOSITION),
        (lexicon.CONJUNCTIONS, Part.CONJUNCTION),
        (lexicon.QUESTION_WORDS | lexicon.RELATIVES, Part.RELATIVE),
        (lexicon.DETERMINERS, Part.DETERMINER),
        (lexicon.PRONOUNS, Part.PRONOUN),
    )
    for word in words
}


@dataclass(slots=True)
class Word:
    text: str
    lower: str
    lemma: str
    tag: str
    """The Penn Treebank tag, which carries tense and number."""
    part: Part
    space: str


def tagged_words(doc: "Doc", verb_forms: Mapping[str, str]) -> list[Word]:
    """`verb_forms` gives the base form for each form of the verbs that the ontology knows."""
    words: list[Word] = []
    for token in doc:
        if words and not words[-1].space and _joins(words[-1], token):
            last = words[-1]
            last.text += token.text
            last.lower = last.lemma = last.text.lower()
            last.tag, last.space = token.tag_ if token.tag_ == "NNS" else "NN", token.whitespace_
            named = last.text[0].isupper() and len(words) > 1
            last.part = Part.NAME if named else Part.NUMBER if last.part is Part.NUMBER else Part.NOUN
        else:
            lemma = _CONTRACTIONS.get(token.lower_, token.lemma_.lower())
            lower = "not" if token.lower_ == "n't" else token.lower_
            words.append(Word(token.text, lower, lemma, token.tag_, _part(token, lower), token.whitespace_))
    _repair(words, verb_forms)
    return words


def _joins(last: Word, token: "Token") -> bool:
    """Hyphens, amounts and "C#" are one word."""
    if token.text in ("-", "/"):
        return not token.whitespace_
    if last.part is Part.NUMBER or last.text in ("$", "£", "€"):
        return token.text[0].isalnum() or token.text == "%"
    return last.text.endswith(("-", "/")) or token.text in ("#", "+")


def _part(token: "Token", lower: str) -> Part:
    tag, text = token.tag_, token.text
    capitalised = token.i > 0 and text[0].isupper() and text != "I"
    if lower in _CLOSED and not (capitalised and (len(text) == 1 or text in ("US", "IT") or text.istitle())):
        return Part.RELATIVE if tag == "WDT" else _CLOSED[lower]
    if tag == "POS" or (lower == "'s" and not tag.startswith("V")):
        return Part.POSSESSIVE
    if text[0].isdigit() or text in ("$", "£", "€"):
        return Part.NUMBER
    if not any(letter.isalnum() for letter in text):
        return Part.NAME if text == "&" else Part.OTHER
    if (capitalised and not (text.isupper() and tag.startswith("V"))) or _PRODUCT_NAME.fullmatch(text):
        return Part.NAME
    if tag == "MD":
        return Part.MODAL
    if tag.startswith("V"):
        return Part.VERB
    if lower.endswith("ly") and tag.startswith("RB") and lower not in lexicon.NOUNS_IN_LY:
        return Part.ADVERB
    if lower == "like":
        return Part.PREPOSITION
    if tag.startswith("NNP") and text[0].isupper():
        return Part.NAME
    return Part.NUMBER if tag == "CD" else Part.ADJECTIVE if tag.startswith("JJ") else Part.NOUN


def _repair(words: list[Word], verb_forms: Mapping[str, str]) -> None:
    previous: Word | None = None
    for index, word in enumerate(words):
        following = words[index + 1] if index + 1 < len(words) else None
        if word.lower == "no" and following and following.lower == "longer":
            word.part = following.part = Part.ADVERB
        if word.part is Part.ADVERB:
            continue
        if previous is not None:
            if previous.lower in ("i", "we", "he", "she", "they") and (word.part in NOMINAL or word.lower == "like"):
                _make_verb(word, verb_forms)
            elif _must_be_noun(words[:index], previous, word):
                word.part, word.lemma = Part.NOUN, word.lower
        previous = word
    if not any(word.part is Part.VERB for word in words):
        for word in words[1:-1]:
            if word.part in (Part.NOUN, Part.ADJECTIVE) and verb_forms.get(word.lower, word.lower) != word.lower:
                _make_verb(word, verb_forms)
                break
    for word in words:
        if word.part is Part.VERB and word.lower in verb_forms:
            word.lemma = verb_forms[word.lower] if word.lower != "found" else word.lemma


def _must_be_noun(before: list[Word], previous: Word, word: Word) -> bool:
    if word.part is Part.PARTICLE:
        return previous.lower in ("my", "the", "a")
    if word.part is not Part.VERB or word.lemma in ("be", "have", "do"):
        return False
    if previous.lower == "to":  # "switched to vim"
        return word.lemma == word.lower and any(w.part is Part.VERB and w.lemma in lexicon.SWITCHING for w in before)
    if previous.part is Part.PREPOSITION:
        return word.tag != "VBG"
    opens_phrase = previous.lower in ("a", "an", "the", "every", "my", "our", "his", "your", "their")
    return opens_phrase or previous.part is Part.POSSESSIVE or previous.lower.rstrip(".") in ("mr", "mrs", "ms", "dr")


def _make_verb(word: Word, verb_forms: Mapping[str, str]) -> None:
    word.part, word.lemma = Part.VERB, verb_forms.get(word.lower, word.lemma)
    past = word.lower.endswith("ed") or word.lower in lexicon.IRREGULAR_PASTS
    word.tag = "VBD" if past else "VBG" if word.lower.endswith("ing") else "VBP"
