"""Keyword matching: BM25 over one owner's facts, where a word is also matched by what stands for it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.recall.asking.meanings import Strengths
from memgraph_engine.recall.asking.question import Question
from memgraph_engine.rules.keys import term_token

_MOST_STAND_INS = 24
_K1, _B, _TYPICAL_TERMS = 0.9, 0.4, 16


class Matches(NamedTuple):
    scores: NDArray[np.float32]
    """For each fact and cue. A fact with every word sums to about 1."""
    covers: NDArray[np.float32]
    """How surely each fact speaks of each cue."""
    rarity: Strengths
    is_known: NDArray[np.bool_]
    """Whether any of the owner's facts speaks of the cue."""


class Wording:
    def __init__(self, owner: str, question: Question, stand_ins: Mapping[str, Strengths], counted: Strengths) -> None:
        """`stand_ins` are further index terms, each with the cues that it stands for. `counted` weighs the cues."""
        identity = np.eye(len(question.cues), dtype=np.float32)
        own = {
            cue.term: np.maximum(row, stand_ins.get(cue.term, 0))
            for cue, row in zip(question.cues, identity, strict=True)
        }
        strengths = own | {term: stand_ins[term] for term in list(stand_ins)[:_MOST_STAND_INS] if term not in own}
        self.tokens = [term_token(owner, term) for term in strengths]
        self._strengths = np.array(list(strengths.values()), dtype=np.float32).reshape(len(strengths), len(own))
        self._counted = counted

    def match(self, term_lists: Sequence[str | None], counts: Sequence[int], size: int) -> Matches:
        """`counts` says in how many of the owner's `size` facts each of `tokens` stands."""
        found = np.array(counts[: len(self.tokens)], dtype=np.float32)
        rarity = np.log1p((np.maximum(size, found) - found + 0.5) / (found + 0.5)).astype(np.float32)
        cue_rarity = rarity[: len(self._counted)]
        # A stand-in is worth no more than its word, and less if it is commoner.
        worth = self._strengths * np.minimum(rarity[:, None], cue_rarity[None, :]) * self._counted
        attainable = (worth * (found[:, None] > 0)).max(axis=0, initial=0)
        # Words that no fact holds count a little, so that matching only the rest is not a perfect match.
        worth /= max(float(np.maximum(attainable, 0.3 * cue_rarity * self._counted).sum()), 1e-6)

        column_of = {token: column for column, token in enumerate(self.tokens)}
        frequencies = np.zeros((len(term_lists), len(self.tokens)), dtype=np.float32)
        lengths = np.zeros((len(term_lists), 1), dtype=np.float32)
        for row, text in enumerate(term_lists):
            tokens = (text or "").split()
            lengths[row] = len(tokens)
            for token in column_of.keys() & tokens:
                frequencies[row, column_of[token]] = tokens.count(token)
        saturated = frequencies * (_K1 + 1) / (frequencies + _K1 * (1 - _B + _B * lengths / _TYPICAL_TERMS))
        return Matches(
            (saturated[:, :, None] * worth[None]).max(axis=1, initial=0),
            ((frequencies > 0)[:, :, None] * self._strengths[None]).max(axis=1, initial=0),
            cue_rarity,
            (self._strengths * (found[:, None] > 0)).max(axis=0, initial=0) > 0.5,
        )
