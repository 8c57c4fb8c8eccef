"""What a message's words say of its intent, whatever it is about. Embeddings know the topic, and little of this."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from memgraph_engine.rules.words import STOP_WORDS, stem, words

WEIGHTS_FILE = Path(__file__).with_name("phrasing_weights.tsv")
BIAS = "<bias>"
_MAX_CHARS = 400
_FIGURE = re.compile(r"\d+\w*")


class Phrasing(NamedTuple):
    """Log odds, from linear models over words and pairs of words."""

    change: float
    """It gives something a new value."""
    aside: float
    """It only sounds so: a wish, a trial, a memory, somebody else's news."""
    chatter: float
    """It is not worth remembering."""


def phrasing_of(text: str) -> Phrasing:
    weights = _weights()
    known = [weights[feature] for feature in (BIAS, *features_of(text)) if feature in weights]
    return Phrasing(*map(sum, zip(*known, strict=True)))


def features_of(text: str) -> list[str]:
    """Its stems, its first word, its length, and each pair of words that holds a small one."""
    said = [_FIGURE.sub("0", word) for word in words(text[:_MAX_CHARS])]
    pairs = [f"{one} {other}" for one, other in pairwise(["^", *said]) if one == "^" or {one, other} & STOP_WORDS]
    shape = [f"<length {len(said).bit_length()}>", *(["<asks>"] if "?" in text[:_MAX_CHARS] else [])]
    return list(dict.fromkeys([*map(stem, said), *pairs, *shape]))


@cache
def _weights() -> dict[str, tuple[float, ...]]:
    rows = (line.split("\t") for line in WEIGHTS_FILE.read_text(encoding="utf-8").splitlines()[1:])
    return {feature: tuple(map(float, weights)) for feature, *weights in rows}
