"""Whether one memory, in its own words, answers a question in full."""

from collections.abc import Sequence

from memgraph_engine.recall.offers import Offer
from memgraph_engine.recall.question import Question
from memgraph_engine.recall.search import Finding
from memgraph_engine.recall.values import Proved


def fit(offer: Offer) -> float:
    return offer.nearness + offer.support


def that_answers(question: Question, findings: Sequence[Finding], offers: Sequence[Offer]) -> Proved | None:
    return None
