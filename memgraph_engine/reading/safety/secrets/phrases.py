"""A wallet's recovery phrase, known by the BIP-39 word list."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from memgraph_engine.reading.safety.secrets.values import Secret

PHRASE = r"(?:seed|recovery|backup|wallet|secret) (?:phrase|words)|mnemonic|wallet seed"

_SHORTEST = 12
_WORDS = re.compile(rf"\b[a-z]{{3,8}}\b(?:[\s,\d.)-]{{1,12}}+[a-z]{{3,8}}\b){{{_SHORTEST - 1},}}+", re.IGNORECASE)
_NAMED = re.compile(rf"{PHRASE}|wallet|seed", re.IGNORECASE)


def recovery_phrases(text: str) -> Iterator[Secret]:
    """Prose never has twelve of the list's words in a row. A shopping list may, so commas need a name or a checksum."""
    for run in _WORDS.finditer(text):
        words = list(re.finditer("[A-Za-z]+", run[0]))
        listed = [word[0].lower() in _word_list() for word in words]
        if is_named := _NAMED.search(text, max(0, run.start() - 100), run.end() + 100) is not None:
            # A mistyped word does not end it.
            listed = [known or listed[max(0, at - 1) : at + 2].count(True) == 2 for at, known in enumerate(listed)]
        for known, group in groupby(zip(listed, words, strict=True), key=lambda pair: pair[0]):
            found = [word for _, word in group]
            start, end = run.start() + found[0].start(), run.start() + found[-1].end()
            if not known or len(found) < _SHORTEST:
                continue
            if is_named or "," not in text[start:end] or _adds_up([word[0].lower() for word in found]):
                yield Secret(start, end, "recovery_phrase")


def _adds_up(words: list[str]) -> bool:
    from mnemonic import Mnemonic

    return Mnemonic("english").check(" ".join(words))


@cache
def _word_list() -> frozenset[str]:
    from mnemonic import Mnemonic

    return frozenset(Mnemonic("english").wordlist)
