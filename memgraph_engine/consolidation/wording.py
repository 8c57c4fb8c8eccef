"""Sentences compared word by word. Vectors cannot do this: they put "is" next to "is not", and 4412 next to 9981."""

import re
from typing import NamedTuple

from memgraph_engine.rules.words import plain_dashes

# A number keeps its sign and separators. Any symbol but plain punctuation is a word, and so is the minus of "O-".
_NUMBER = r"-?(?:(?<!\w)\.)?\d+(?:[.,:/-]\d+)*(?!\w)"
_MINUS = r"(?<=\w)-(?![\w-])|(?<![\w-])-(?=[^\w\s-])"
_TOKEN = re.compile(rf"{_NUMBER}|{_MINUS}|\w+(?:'\w+)*|[^\w\s.,;:!'\"“”–—-]")
_SHORT_FORMS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not", "no longer": "not anymore"}
_SHORT_FORMS |= {"'m": " am", "'re": " are", "'ve": " have", "'ll": " will"}
_SHORT_FORM = re.compile(f"(?:{'|'.join(_SHORT_FORMS)})\\b")
_FILLERS = frozenset({"the", "really", "actually", "also", "btw", "fyi"})
_CHANGE_WORDS = frozenset({"now", "anymore"})
_OUTSIDE_THE_FRAME = _CHANGE_WORDS | {"not", "do", "does"}
_BEFORE_A_VALUE = frozenset({"is", "are", "costs", "="})
_POINTERS = frozenset({"it", "this", "that", "these", "those", "he", "she", "they", "his", "her", "their", "there"})


class Wording(NamedTuple):
    words: tuple[str, ...]
    """Equal for two texts that differ only in case, punctuation, contractions and fillers."""
    frame: tuple[str, ...]
    """Equal, too, for two that differ in a negation, or in the number that they say something is."""
    stand: tuple[bool, tuple[str, ...]]
    """What the frame leaves out: whether it is negated, and the numbers."""

    @property
    def reports_a_change(self) -> bool:
        return not _CHANGE_WORDS.isdisjoint(self.words)

    @property
    def stands_alone(self) -> bool:
        """It asks nothing, and no word of it points at something that only the conversation names."""
        return "?" not in self.words and _POINTERS.isdisjoint(self.words)

    def contradicts(self, other: "Wording") -> bool:
        """Given the same frame. "It is 5" agrees with "it is not 6"."""
        (negated, values), (other_negated, other_values) = self.stand, other.stand
        return negated != other_negated if values == other_values else not (negated or other_negated)


def wording_of(text: str) -> Wording:
    spelled_out = _SHORT_FORM.sub(lambda found: _SHORT_FORMS[found[0]], plain_dashes(text).casefold().replace("’", "'"))
    words = tuple(word for word in _TOKEN.findall(spelled_out) if word not in _FILLERS)
    frame: list[str] = []
    values: list[str] = []
    for word in words:
        if frame and frame[-1] in _BEFORE_A_VALUE and word.lstrip("-")[:1].isdigit():
            values.append(word)
            frame.append("<number>")
        elif word not in _OUTSIDE_THE_FRAME:
            frame.append(word)
    return Wording(words, tuple(frame), ("not" in words, tuple(values)))
