"""Keyword matching: BM25 over one owner's facts, where a word is also matched by what stands for it."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.recall.meanings import Strengths
from memgraph_engine.recall.question import Question
from memgraph_engine.recall.view import View
from memgraph_engine.rules.keys import term_token

_COUNT_CAP = 300
_MOST_STAND_INS = 60
_K1, _B, _TYPICAL_TERMS = 0.9, 0.4, 16


class Wording:
    def __init__(self, view: View, size: int, question: Question, stand_ins: Mapping[str, Strengths]) -> None:
        """`stand_ins` are further index terms, each with the cues that it stands for."""
        cues = question.cues
        identity = np.eye(len(cues), dtype=np.float32)
        strengths = dict(list(stand_ins.items())[:_MOST_STAND_INS])
        strengths |= {cue.term: np.maximum(identity[i], stand_ins.get(cue.term, 0)) for i, cue in enumerate(cues)}
        tokens = [term_token(view.owner, term) for term in strengths]
        counts = view.tx.one("term_counts", rows=tokens, cap=_COUNT_CAP)[0] if tokens else []
        count_of = dict(zip(strengths, counts, strict=True))
        rarity = {term: math.log(1 + (max(size, n) - n + 0.5) / (n + 0.5)) for term, n in count_of.items()}
        self.tokens = [token for token, count in zip(tokens, counts, strict=True) if count]
        self._row_of = {token: row for row, token in enumerate(tokens)}
        self._strengths = np.array(list(strengths.values()), dtype=np.float32).reshape(len(tokens), len(cues))
        self.rarity = np.array([rarity[cue.term] for cue in cues], dtype=np.float32)
        self.is_known = np.array([count_of[cue.term] > 0 for cue in cues], dtype=bool)
        # A stand-in is worth no more than the word, and less if it is commoner.
        own_rarity = np.array(list(rarity.values()), dtype=np.float32)[:, None]
        self._worth = self._strengths * np.minimum(own_rarity, self.rarity[None, :])
        self._present = np.array(counts, dtype=np.float32)[:, None] > 0

    def attainable(self) -> NDArray[np.float32]:
        """The most that any fact could score on each cue."""
        best: NDArray[np.float32] = (self._worth * self._present).max(axis=0, initial=0)
        return best

    def match(self, term_lists: Sequence[str | None]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """For each fact and cue: its BM25 score, and how surely the fact speaks of the cue."""
        frequencies = np.zeros((len(term_lists), len(self._row_of)), dtype=np.float32)
        lengths = np.zeros((len(term_lists), 1), dtype=np.float32)
        for index, text in enumerate(term_lists):
            tokens = (text or "").split()
            lengths[index] = len(tokens)
            for token in self._row_of.keys() & tokens:
                frequencies[index, self._row_of[token]] = tokens.count(token)
        saturated = frequencies * (_K1 + 1) / (frequencies + _K1 * (1 - _B + _B * lengths / _TYPICAL_TERMS))
        scores = (saturated[:, :, None] * self._worth[None]).max(axis=1, initial=0)
        covers = ((frequencies > 0)[:, :, None] * self._strengths[None]).max(axis=1, initial=0)
        return scores, covers
