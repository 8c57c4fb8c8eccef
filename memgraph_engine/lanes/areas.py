"""Areas of life and work, as directions among the default model's vectors, fitted by `benchmarks.fitting.lanes`."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.rules.words import terms

Floats: TypeAlias = NDArray[np.floating[Any]]

FILE = Path(__file__).with_name("areas.json")
SCALE = 1000


@dataclass(frozen=True, slots=True)
class Areas:
    names: tuple[str, ...]
    jobs: tuple[tuple[frozenset[str], ...], ...]
    """For each area, the terms of each job that looks after it."""
    topics: tuple[frozenset[frozenset[str]], ...]
    """The same for what is spoken of in it."""
    for_everyone: NDArray[np.bool_]
    searches: tuple[str, ...]
    """Words that find the memories of each area that concerns every agent."""
    of_text: Floats
    of_persona: Floats
    usual_sentence: Floats
    usual_words: Floats
    usual_job: Floats


@cache
def load_areas() -> Areas:
    fitted = json.loads(FILE.read_text(encoding="utf-8"))
    areas, means = fitted["areas"], fitted["means"]
    return Areas(
        names=tuple(area["name"] for area in areas),
        jobs=tuple(tuple(frozenset(terms(job)) for job in area["jobs"]) for area in areas),
        topics=tuple(frozenset(frozenset(terms(topic)) for topic in area["words"]) for area in areas),
        for_everyone=np.array([area["everyone"] for area in areas]),
        searches=tuple(", ".join(area["words"]) for area in areas if area["everyone"]),
        of_text=_floats([area["of_text"] for area in areas]),
        of_persona=_floats([area["of_persona"] for area in areas]),
        usual_sentence=_floats(means["examples"]),
        usual_words=_floats(means["words"]),
        usual_job=_floats(means["jobs"]),
    )


def away_from(usual: Floats, vectors: Floats) -> Floats:
    """What sets each vector apart from the usual one of its kind, at length 1."""
    apart = vectors - usual
    unit: Floats = apart / np.linalg.norm(apart, axis=-1, keepdims=True)
    return unit


def _floats(rounded: list[Any]) -> Floats:
    return np.array(rounded, dtype=np.float64) / SCALE
