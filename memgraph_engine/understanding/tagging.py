"""Words with their classes: the tagger's reading, repaired where chat text misleads it."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.dictionary import Dictionary

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_PRODUCT_NAME = re.compile(r".*(?:[a-z][A-Z]|[A-Za-z]-?\d|[a-z]\.[a-z]{2}|[A-Za-z][+#]).*")
_ODD_FORMS = {
    "'m": "be",
    "'re": "be",
    "'ve": "have",
    "'d": "would",
    "'ll": "will",
    "wo": "will",
    "ca": "can",
    "'s": "be",
    "ai": "be",
    "does": "do",
    "doing": "do",
    "being": "be",
    "singing": "sing",
}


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


@dataclass(frozen=True, slots=True)
class WordKnowledge:
    dictionary: Dictionary
    verb_forms: Mapping[str, str]
    """The base of each form of the verbs that extraction knows."""
    frames: Container[str]
    """Those verbs with their prepositions."""


def tagged_words(doc: "Doc", knowledge: WordKnowledge) -> list[Word]:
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
            lemma = _lemma(token, knowledge.dictionary)
            lower = "not" if token.lower_ == "n't" else token.lower_
            words.append(Word(token.text, lower, lemma, token.tag_, _part(token, lower), token.whitespace_))
    _mark_names(words, knowledge)
    _repair(words, knowledge)
    return words


def _lemma(token: "Token", dictionary: Dictionary) -> str:
    word, tag = token.lower_, token.tag_
    if word in _ODD_FORMS:
        return _ODD_FORMS[word]
    if tag in ("NNS", "NNPS"):
        return dictionary.base_form(word, "noun") or word.removesuffix("s")
    is_inflected = (
        tag in ("VBD", "VBG", "VBN", "VBZ")
        or word in ("am", "are")
        or (tag.startswith("V") and word in lexicon.IRREGULAR_PASTS)
    )
    return (dictionary.base_form(word, "verb") or word) if is_inflected else word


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
    if lower in lexicon.INTERJECTIONS:
        return Part.OTHER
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


def _mark_names(words: list[Word], knowledge: WordKnowledge) -> None:
    """A word that is not English is a name, unless it stands where only a misspelt verb or adjective could."""
    dictionary = knowledge.dictionary
    for index, word in enumerate(words):
        if word.part not in (Part.NOUN, Part.ADJECTIVE, Part.VERB, Part.ADVERB) or not word.lower.isalpha():
            continue
        if word.lower in _CLOSED or word.lower in knowledge.verb_forms or word.lemma in (*lexicon.AUXILIARIES, "can"):
            continue
        if word.lower in lexicon.NUMBERS and word.lower != "one":
            word.part = Part.NUMBER
        elif dictionary.is_common(word.lower):
            if word.part is Part.VERB and not dictionary.can_be(word.lower, "verb"):
                word.part = Part.NOUN
        elif word.lower.endswith("ly") and len(word.lower) > 6:
            word.part = Part.ADVERB
        elif (
            index
            and words[index - 1].lower in ("the", "my", "our")
            and not any(each.part is Part.NUMBER for each in words[index + 1 : index + 3])
        ):
            word.part = Part.NOUN
        elif len(word.lower) > 2 and not (
            index and word.lower.endswith(("ed", "ing", "ly")) and word.part is not Part.NOUN
        ):
            word.part, word.lemma = Part.NAME, word.lower


def _repair(words: list[Word], knowledge: WordKnowledge) -> None:
    verb_forms, frames = knowledge.verb_forms, knowledge.frames
    previous: Word | None = None
    if _opens_with_a_noun(words, knowledge):
        words[0].part = Part.NOUN
    for index, word in enumerate(words):
        following = words[index + 1] if index + 1 < len(words) else None
        if following and (word.lower, following.lower) in (("no", "longer"), ("as", "well")):
            word.part = following.part = Part.ADVERB
        if word.lower in ("only", "very") and previous and previous.lower in ("my", "our", "the", "his", "her"):
            word.part = Part.ADJECTIVE
        if word.part is Part.ADVERB:
            continue
        if previous is not None:
            if previous.lower in ("i", "we", "he", "she", "they") and (word.part in NOMINAL or word.lower == "like"):
                _make_verb(word, verb_forms)
            elif _must_be_noun(words[:index], previous, word, frames):
                word.part, word.lemma = Part.NOUN, word.lower
        if word.lower == "'s" and following and _is_participle(following, words[index + 2 : index + 3]):
            is_perfect = following.lower in ("got", "been", "left", "joined") or (
                following.lower.endswith("ed") and verb_forms.get(following.lower) in lexicon.SWITCHING
            )
            word.part, word.lemma, word.tag = (
                Part.VERB,
                "have" if is_perfect else "be",
                "VBZ",
            )
            _make_verb(following, verb_forms)
        elif (
            word.part is Part.POSSESSIVE
            and following
            and following.part not in (Part.NOUN, Part.NAME, Part.ADJECTIVE, Part.VERB)
        ) and not any(each.part in (Part.VERB, Part.PREPOSITION) for each in words[:index]):  # "Rent's 900"
            word.part, word.lemma, word.tag = Part.VERB, "be", "VBZ"
        previous = word
    if not any(word.part is Part.VERB for word in words):
        for word in words[1:-1]:
            if word.part in (Part.NOUN, Part.ADJECTIVE) and _looks_like_the_verb(word, words, knowledge):
                _make_verb(word, verb_forms)
                break
    for word in words:
        if word.part is Part.VERB and word.lower in verb_forms:
            word.lemma = verb_forms[word.lower] if word.lower != "found" else word.lemma


def _opens_with_a_noun(words: list[Word], knowledge: WordKnowledge) -> bool:
    """As "Rent for the flat is 900" does, though it begins like an order."""
    if not words or words[0].part is not Part.VERB or words[0].lemma in lexicon.AUXILIARIES:
        return False
    for word in words[1:]:
        if word.lower in ("is", "are"):
            return knowledge.dictionary.can_be(words[0].lower, "noun")
        if word.part in (Part.VERB, Part.RELATIVE, Part.CONJUNCTION) or word.lower in (
            *lexicon.SUBJECT_PRONOUNS,
            "that",
            "me",
        ):
            break
    return False


def _is_participle(word: Word, following: list[Word]) -> bool:
    is_inflected = word.lower.endswith(("ed", "ing")) or word.lower in lexicon.IRREGULAR_PASTS
    return (
        is_inflected
        and word.part is not Part.NAME
        and not any(each.part in NOMINAL or each.lemma == "be" for each in following)
    )


def _looks_like_the_verb(word: Word, words: list[Word], knowledge: WordKnowledge) -> bool:
    if knowledge.verb_forms.get(word.lower, word.lower) != word.lower:
        return True
    agrees = word.lower.endswith(("s", "ed")) if words[0].part is Part.NAME else words[0].tag == "NNS"
    return word is words[1] and agrees and knowledge.dictionary.can_be(word.lower, "verb")


def _must_be_noun(before: list[Word], previous: Word, word: Word, frames: Container[str]) -> bool:
    if word.part is Part.PARTICLE:
        return previous.lower in ("my", "the", "a")
    if word.part is not Part.VERB or word.lemma in ("be", "have", "do"):
        return False
    if previous.lower == "to":  # "switched to vim"
        verb = next((each for each in reversed(before) if each.part is Part.VERB), None)
        takes_noun = verb is not None and (verb.lemma in lexicon.SWITCHING or f"{verb.lemma} to" in frames)
        return takes_noun and word.tag != "VBG" and verb is not None and verb.lower != "going"
    if previous.part is Part.VERB and previous.lemma in ("be", "have"):
        is_base_form = word.tag in ("VB", "VBP", "VBZ") or word.lemma == word.lower
        return (
            is_base_form
            and word.lower not in lexicon.IRREGULAR_PASTS
            and word.lower not in ("run", "set", "come", "read", "shut")
        )
    if (
        word.tag == "VBZ"
        and previous.part in (Part.NOUN, Part.ADJECTIVE)
        and len(before) > 2
        and before[-2].lemma == "be"
    ):
        return True  # The second noun of a compound.
    if previous.part is Part.NOUN and word.tag in ("VB", "VBP") and len(before) > 1 and before[-2].lower in ("a", "an"):
        return True  # "a line cook": a verb would end in -s.
    if previous.part is Part.PREPOSITION:
        return word.tag != "VBG"
    opens_phrase = previous.lower in ("a", "an", "the", "every", "my", "our", "his", "your", "their")
    return opens_phrase or previous.part is Part.POSSESSIVE or previous.lower.rstrip(".") in ("mr", "mrs", "ms", "dr")


def _make_verb(word: Word, verb_forms: Mapping[str, str]) -> None:
    word.part, word.lemma = Part.VERB, verb_forms.get(word.lower, word.lemma)
    past = word.lower.endswith("ed") or word.lower in lexicon.IRREGULAR_PASTS
    word.tag = "VBD" if past else "VBG" if word.lower.endswith("ing") else "VBP"
