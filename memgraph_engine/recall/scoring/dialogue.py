"""Signals from the turns around a fact: an answer often lies beside the words that were asked for."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.recall.scoring.hits import Hit, Weights

_BACKGROUND_RANK = 45
"""A turn lends only what it has over the turn of this rank."""
_TYPICAL_TERMS = 14
_NEARBY = (-2, -1, 1)


@dataclass(slots=True)
class _Turn:
    relevance: float
    words: NDArray[np.float32]
    asks: bool
    voice: tuple[str, str | None]


def add_context(hits: Sequence[Hit], word_scores: NDArray[np.float32], weights: Weights) -> None:
    turns: dict[tuple[str, int], _Turn] = {}
    for hit, words in zip(hits, word_scores, strict=True):
        candidate, relevance = hit.candidate, hit.signals["meaning"] + 0.7 * float(words.sum())
        turn = turns.setdefault(_place(hit), _Turn(relevance, words, False, (candidate.role, candidate.speaker)))
        turn.relevance, turn.words = max(turn.relevance, relevance), np.maximum(turn.words, words)
        turn.asks |= candidate.asks
    ranked = sorted((turn.relevance for turn in turns.values()), reverse=True)
    background = ranked[min(_BACKGROUND_RANK, len(ranked) // 2)]
    voices: dict[str, set[tuple[str, str | None]]] = defaultdict(set)
    best: dict[str, float] = defaultdict(float)
    for (sitting, _), turn in turns.items():
        turn.relevance = max(turn.relevance - background, 0)
        voices[sitting].add(turn.voice)
        best[sitting] = max(best[sitting], turn.relevance)

    for hit in hits:
        sitting, position = _place(hit)
        own, candidate, signals = turns[sitting, position], hit.candidate, hit.signals
        # Notes that one person adds one after another are no dialogue: each is its own context.
        if len(voices[sitting]) == 1 and not (candidate.speaker and candidate.sitting):
            signals["words_nearby"] = weights.words_nearby * float(own.words.sum())
            signals["sitting"] = weights.sitting * own.relevance
            continue
        around = {
            step: turns[sitting, position + step] for step in (*_NEARBY, 2) if (sitting, position + step) in turns
        }
        nearby = np.maximum.reduce([own.words, *(around[step].words for step in _NEARBY if step in around)])
        signals["words_nearby"] = weights.words_nearby * float(nearby.sum())
        signals["sitting"] = weights.sitting * best[sitting]
        signals["neighbours"] = sum(_lent(step, turn, weights) for step, turn in around.items())
        length = min((candidate.terms or "").count(" ") + 1, 3 * _TYPICAL_TERMS)
        signals["substance"] = (
            weights.substance * math.log(length / _TYPICAL_TERMS)
            + weights.dated * candidate.gives_a_date
            + weights.asks * (candidate.asks and candidate.speaker is not None)
        )


def _place(hit: Hit) -> tuple[str, int]:
    return hit.candidate.sitting or hit.candidate.turn, hit.candidate.position


def _lent(step: int, turn: _Turn, weights: Weights) -> float:
    if step == -1:
        return (weights.after_hit + weights.after_question * turn.asks) * turn.relevance
    return weights.two_apart * turn.relevance if abs(step) == 2 else 0
