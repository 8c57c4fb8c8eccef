"""Whether a word is common English. In lower-case text, that is what tells a name from a noun."""

from collections.abc import Container, Mapping

from memgraph_engine.understanding import lexicon

_ENDINGS = {
    "noun": (("s", ""), ("es", ""), ("ies", "y")),
    "verb": (("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"), ("in", "")),
    "adj": (("er", ""), ("er", "e"), ("est", ""), ("est", "e")),
    "adv": (),
}


class Dictionary:
    def __init__(self, base_forms: Mapping[str, Container[str]], nouns: Container[str]) -> None:
        """`nouns` are the ontology's, which include words that are newer than the dictionary."""
        self._base_forms = base_forms
        self._nouns = nouns

    def can_be(self, word: str, part: str) -> bool:
        known = self._base_forms[part]
        bases = (word.removesuffix(ending) + tail for ending, tail in _ENDINGS[part] if word.endswith(ending))
        return word in known or any(base in known for base in bases)

    def is_common(self, word: str) -> bool:
        if word in lexicon.SLANG or word in self._nouns or word.removesuffix("s") in self._nouns:
            return True
        return any(self.can_be(word, part) for part in _ENDINGS)
