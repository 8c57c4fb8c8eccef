"""Linking news of a change to the earlier memory that it is most likely about.

It is a guess, so it ends nothing: a block that shows the one also shows the other.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from memgraph_engine.engine import Engine
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.rules.instants import LATEST, OPEN_END, UNKNOWN_START
from memgraph_engine.rules.words import terms
from memgraph_engine.store.facts import Fact
from memgraph_engine.writing.change import Change

_COMPARED = 24
_LASTS = 0.4
_LEAST_CHANGE = 0.1
# Added to the cosine, which must then reach _LINKED.
_FOR_CHANGE, _FOR_A_RARE_WORD, _LINKED = 0.25, 0.1, 0.45


class News(NamedTuple):
    fact: Fact
    vector: list[float]


def link(engine: Engine, change: Change, news: Sequence[News]) -> None:
    """The change must be saved first."""
    # The vector index has nothing yet of this transaction.
    fresh = [one for one in news if one.fact.listed and one.fact.uid in change.graph.facts]
    vectors, rows = np.array([one.vector for one in fresh]), []
    always = {"start": UNKNOWN_START, "end": OPEN_END, "known_at": LATEST, "limit": _COMPARED}
    for one in fresh:
        if (one.fact.change or 0) >= _LEAST_CHANGE and (one.fact.lasting or 0) >= _LASTS:
            cosines = dict(
                map(tuple, change.tx.run("nearest_memories", owner=change.owner, vector=one.vector, **always))
            )
            cosines |= zip((other.fact.uid for other in fresh), np.einsum("ij,j", vectors, one.vector), strict=True)
            nearest = sorted(cosines, key=lambda uid: -cosines[uid])[:_COMPARED]
            if earlier := _subject(engine, one, change.graph.with_uids(nearest), cosines):
                rows.append([one.fact.uid, earlier.uid])
    change.tx.each("link_follow_ups", rows)


def _subject(engine: Engine, news: News, near: Sequence[Fact], cosines: dict[str, float]) -> Fact | None:
    new = news.fact
    others = [fact for fact in near if fact.turn != new.turn and fact.believed and fact.role != "assistant"]
    earlier = [
        fact for fact in others if _order(fact) < _order(new) and (fact.lasting is None or fact.lasting >= _LASTS)
    ]
    if not earlier:
        return None
    if not engine.has_own_embedder:  # Another embedder's cosines are on a scale of their own.
        vectors = embed_checked(engine.own_embedder, [fact.text for fact in (new, *earlier)])
        cosines = dict(zip((fact.uid for fact in earlier), (vectors[1:] @ vectors[0]).tolist(), strict=True))
    shared = {fact.uid: set(terms(fact.text)).intersection(terms(new.text)) for fact in others}
    uses = Counter(term for found in shared.values() for term in found)

    def likelihood(fact: Fact) -> float:
        rarity = max((1 / uses[term] for term in shared[fact.uid]), default=0)
        return cosines[fact.uid] + _FOR_A_RARE_WORD * rarity + _FOR_CHANGE * (new.change or 0)

    best = max(earlier, key=likelihood)
    return best if likelihood(best) >= _LINKED else None


def _order(fact: Fact) -> tuple[int, int]:
    return fact.statement.said_at, fact.statement.sequence
