"""Which memories a question in a lane is about, as a pure function."""

import numpy as np

from memgraph_engine.lanes.areas import Floats
from memgraph_engine.lanes.sorting import EVERYONE, OWN, inside

# Chosen on the development and tuning users of `benchmarks.sets.lanes`.
_SHARPNESS = 20
_TRUST_IN_THE_QUESTION = 0.5
"""A question is short, so its own words say less of its lane than a memory's do."""
_LEAST_SHARE = 0.0025
_ASKED_IN_THE_LANE = 5.0
_ABOUT_THE_LANE = 0.8
_LEAST_RELEVANCE = 0.16
_DOUBTFUL, _CLEARLY_MEANT = 0.1, 0.4
_CERTAIN = 0.8
_BESIDE_THE_BEST = (0.04, 0.25, 0.45, 0.6, 0.7)
"""How likely each further line must be, as a share of the first."""


def choose(relevance: Floats, of_memories: Floats, of_question: Floats) -> list[int]:
    """Indexes of the memories to serve, the likeliest first; none if the question belongs elsewhere.

    The memories are the best of the user's whole memory, so that an answer in another lane speaks against this one.
    `relevance` is on the scale of a cosine, and the other two are `sorting.shares`.
    """
    topic = (of_question + _LEAST_SHARE) ** _TRUST_IN_THE_QUESTION
    topic[OWN] *= _ASKED_IN_THE_LANE
    joint = np.exp(_SHARPNESS * (relevance - relevance.max()))[:, None] * of_memories * topic
    meant = joint[:, [OWN, EVERYONE]].sum(axis=1) / joint.sum()
    if meant.sum() < _ABOUT_THE_LANE:
        return []
    belongs = of_memories[:, [OWN, EVERYONE]].sum(axis=1)
    # "Sessions last an hour" could be anyone's, until a question in the lane asks for just that.
    allowed = inside(of_memories) | ((belongs >= _DOUBTFUL) & (meant >= _CLEARLY_MEANT))
    meant *= allowed & (relevance >= _LEAST_RELEVANCE)
    best, *rest = np.argsort(-meant, kind="stable").tolist()
    certain = (index for index in rest if belongs[index] >= _CERTAIN)
    beside = [
        index for index, least in zip(certain, _BESIDE_THE_BEST, strict=False) if meant[index] >= least * meant[best]
    ]
    return [best, *beside] if meant[best] > _LEAST_SHARE else []
