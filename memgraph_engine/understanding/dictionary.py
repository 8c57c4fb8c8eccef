"""Whether a word is common English. In lower-case text, that is what tells a name from a noun."""

import re
from collections.abc import Container, Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from memgraph_engine.models.parser import WordLists
from memgraph_engine.understanding import lexicon

_SHORTEST_TYPO = 6
_LONG_WORD = re.compile(rf"(?<!\S)(?<!\bat )(?<!called )(?<!named )[a-z]{{{_SHORTEST_TYPO},20}}(?!\S)")
_ENDINGS = {
    "noun": (("s", ""), ("es", ""), ("ies", "y")),
    "verb": (("s", ""), ("es", ""), ("ies", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    "adj": (("er", ""), ("er", "e"), ("est", ""), ("est", "e")),
    "adv": (),
}


class Dictionary:
    def __init__(self, lists: WordLists, nouns: Container[str], keywords: Iterable[str]) -> None:
        """`nouns` are the ontology's, some newer than the lists. `keywords` are the words worth correcting."""
        self._lists = lists
        self._nouns = nouns
        self._keywords = sorted(word for word in keywords if len(word) >= _SHORTEST_TYPO - 1)

    def corrected(self, text: str) -> str:
        """With the keywords that are one slip away put right. Short words are left: too many names are that near."""
        return _LONG_WORD.sub(lambda word: self._nearest(word[0]), text)

    def _nearest(self, word: str) -> str:
        if (
            self.is_common(word)
            or word in lexicon.PRONOUNS
            or word in lexicon.PREPOSITIONS
            or word in lexicon.CONJUNCTIONS
        ):
            return word
        found = process.extractOne(word, self._keywords, scorer=OSA.distance, score_cutoff=1)
        return found[0] if found and found[0][0] == word[0] else word

    def base_form(self, word: str, part: str) -> str | None:
        """The base of an inflected word, or None if it is not one."""
        known = self._lists.base_forms[part]
        bases = (word.removesuffix(ending) + tail for ending, tail in _ENDINGS[part] if word.endswith(ending))
        return self._lists.irregular_forms[part].get(word) or next((base for base in bases if base in known), None)

    def can_be(self, word: str, part: str) -> bool:
        return word in self._lists.base_forms[part] or self.base_form(word, part) is not None

    def is_common(self, word: str) -> bool:
        if word in lexicon.SLANG or word in self._nouns or word.removesuffix("s") in self._nouns:
            return True
        return any(self.can_be(word, part) for part in _ENDINGS)
