"""What ranking takes in and gives out, and the weights of its signals."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.recall.asking.meanings import Strengths
from memgraph_engine.recall.asking.question import Question
from memgraph_engine.recall.candidates import Candidate
from memgraph_engine.recall.links import Link
from memgraph_engine.recall.paths.walk import Path


@dataclass(frozen=True, slots=True)
class Weights:
    """Each relative to the cosine between question and memory. One set serves every kind of memory."""

    words: float = 0.2
    words_nearby: float = 0.4
    """The question's words that its message holds, or in a dialogue the turns around it."""
    speaker: float = 0.18
    first_speaker: float = 0.18
    date: float = 0.9
    gives_a_date: float = 0.25
    path: float = 0.6
    bridge: float = 0.35
    assistant: float = -0.25
    second_of_turn: float = 0.7

    # In a dialogue only.
    after_hit: float = 0.12
    after_question: float = 0.3
    two_apart: float = 0.11
    sitting: float = 0.45
    substance: float = 0.06
    dated: float = 0.08
    asks: float = -0.1


@dataclass(frozen=True, slots=True)
class Evidence:
    """The matrices have a row for each candidate and a column for each cue of the question."""

    question: Question
    candidates: Sequence[Candidate]
    word_scores: NDArray[np.float32]
    """BM25, scaled so that a row with every word sums to about 1."""
    word_covers: NDArray[np.float32]
    speakers: dict[str, Strengths]
    """Those whom the question names, each with the cues that do."""
    paths: Sequence[Path]
    bridges: Sequence[Path | None]
    """For each candidate, a path that leads to an entity that it mentions."""
    predecessor: Path | None


@dataclass(slots=True, eq=False)
class Hit:
    candidate: Candidate
    covers: Strengths
    signals: dict[str, float] = field(default_factory=dict)
    score: float = 0.0
    path: tuple[Link, ...] = ()
    date_fit: float = 0.0
