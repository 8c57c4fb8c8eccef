"""What a block can be made of: each memory and remark that may bear on a request, weighed, with its later news."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from memgraph_engine.engine import Engine
from memgraph_engine.recall.browsing.listing import views
from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.search import Finding
from memgraph_engine.recall.view import ALL_TIME, ReadOptions, Seen, View
from memgraph_engine.results import Row
from memgraph_engine.rules.claims import STATED_FACT
from memgraph_engine.rules.collections import MEMORY, collection_of
from memgraph_engine.rules.keys import term_token
from memgraph_engine.rules.words import terms
from memgraph_engine.store.facts import Fact
from memgraph_engine.store.transaction import Transaction

USUAL_REQUEST_FILE = Path(__file__).with_name("usual_request.npy")
"""The mean vector of many requests. `python -m benchmarks.fitting.rating` writes it."""

_REMARKS, _NEAR_OF_ALL_TIME = 12, 16
_MOST_OWNERS = 16
_MOST_NEWS = 3
_MOST_QUERY_TERMS = 64
_UNRATED, _LASTS = 0.7, 0.3
# Each relative to the cosine between request and memory.
_FOR_WORDS, _FOR_LASTING, _FOR_CHANGE = 0.2, 0.25, 0.1
# The first are weighed here instead. A task's "next week" says little of when its memories were told.
_SHARE_OF_SIGNAL = dict.fromkeys(
    ("meaning", "words", "words_nearby", "second_of_turn", "assistant", "later_news"), 0
) | {"date": 0.25}


@dataclass(slots=True, eq=False)
class Offer:
    fact: Fact
    row: Row
    nearness: float = 0
    """To the request: in meaning and in words."""
    support: float = 0
    """What a search found for it besides: a path, the speaker, the date."""
    score: float = 0
    """Both, with how likely it is to matter at all."""
    has_ended: bool = False
    news: list["Offer"] = field(default_factory=list)
    """What ended it, disputes it or follows it up, oldest first."""

    @property
    def may_change(self) -> bool:
        """It says something that no claim holds, so the graph cannot tell what it outdates."""
        statement = self.fact.statement
        return self.fact.role != "assistant" and self.lasting >= _LASTS and (statement.says_more or not statement.edges)

    @property
    def lasting(self) -> float:
        fact = self.fact
        if fact.pinned or (fact.role == STATED_FACT and collection_of(fact.owner) == MEMORY):
            return 1
        is_unrated = fact.lasting is None and fact.role == "user"
        return _UNRATED if is_unrated else fact.lasting or 0


def standing_offers(tx: Transaction, options: ReadOptions) -> list[Offer]:
    """The newest first."""
    found = [offer for view, _ in views(tx, options) for offer in _offers(view, "", None, None, [])]
    return sorted(found, key=lambda offer: -offer.fact.last_said_at)


def offers(
    engine: Engine, options: ReadOptions, request: str, vector: list[float], findings: Sequence[Finding]
) -> list[Offer]:
    """The best first. `findings` are those of a search for the request."""
    usual = _usual_request()[: len(vector)].tolist() if engine.has_own_embedder else None

    def work(tx: Transaction) -> list[Offer]:
        found: list[Offer] = []
        for count, (view, size) in enumerate(views(tx, options)):
            own = [finding for finding in findings if finding.seen.fact.owner == view.owner]
            if size and (own or count < _MOST_OWNERS):
                found += _offers(view, request, vector, usual, own)
        return found

    found = engine.database.read(work)
    if usual is None and len(found) > _REMARKS:  # Some embedders give even unrelated texts a high cosine.
        least = max(min(offer.nearness for offer in found), 0)
        for offer in found:
            offer.nearness, offer.score = offer.nearness - least, offer.score - least
    return sorted(found, key=lambda offer: -offer.score)


def _offers(
    view: View, request: str, vector: list[float] | None, usual: list[float] | None, findings: Sequence[Finding]
) -> list[Offer]:
    by_uid, asked = {finding.seen.fact.uid: finding for finding in findings}, set(terms(request))
    tokens = [term_token(view.owner, term) for term in sorted(asked, key=lambda t: (-len(t), t))[:_MOST_QUERY_TERMS]]
    ended = _ended_near(view, vector) if vector and any(one.seen.fact.cues is not None for one in findings) else set()
    records = view.tx.run(
        "block_candidates",
        uids=[*by_uid, *sorted(ended)],
        vector=vector,
        usual=usual,
        words=[" ".join(tokens)] if tokens else [],
        limit=0 if vector is None else _REMARKS * (8 if view.is_filtered else 1),
        **view.parameters,
    )
    seen = {uid: finding.seen for uid, finding in by_uid.items()}
    seen |= view.load([uid for first, _, _, later in records for uid in (first, *later) if uid not in seen])
    chosen = by_uid.keys() | ended
    records = [one for one in records if one[0] in chosen or (one[0] in seen and view.holds(seen[one[0]].fact))]
    rivals = _rivals(view, (seen[uid].fact for uid, *_ in records))
    shares = _shares_of_words(asked, [seen[uid].fact.searched_text for uid, *_ in records])
    found = []
    for (uid, cosine, like_any_request, later), share in zip(records, shares, strict=True):
        fact, finding = seen[uid].fact, by_uid.get(uid)
        offer = Offer(fact, finding.row(explain=True) if finding else to_row(seen[uid], view.options))
        offer.has_ended = fact.belief.interval.end <= view.now
        offer.nearness = (cosine or 0) + _FOR_WORDS * share
        signals = finding.hit.signals if finding else {}
        offer.support = sum(_SHARE_OF_SIGNAL.get(name, 1) * value for name, value in signals.items())
        prior = _FOR_LASTING * offer.lasting + _FOR_CHANGE * max(fact.change or 0, fact.standing)
        prior -= (like_any_request or 0) * float(np.linalg.norm(usual or [0]))
        offer.score = (offer.nearness + offer.support + prior) * view.options.weight(view.owner)
        sure = _successors(fact, rivals)
        offer.news = _news(view, sure, [seen[other] for other in later if other in seen])
        found.append(offer)
    return found


def _ended_near(view: View, vector: list[float]) -> set[str]:
    """Those that a model has read. What ended them may lean on them, as "back to the old day" does."""
    ever = view.parameters | {"start": ALL_TIME.start, "end": view.now + 1}
    near = view.load(view.tx.column("nearest_memories", vector=vector, limit=_NEAR_OF_ALL_TIME, **ever))
    facts = (one.fact for one in near.values() if one.fact.cues is not None and one.fact.belief.superseded_by)
    return {fact.uid for fact in facts if view.is_shown(fact) and fact.statement.is_believed(view.options.known_at)}


def _rivals(view: View, facts: Iterable[Fact]) -> dict[str, list[Seen]]:
    """By id, the versions of what ended or disputes these, and of what ended that in turn."""
    ids = [other for fact in facts for other in (*fact.belief.superseded_by, *fact.belief.conflicts)]
    found: dict[str, list[Seen]] = {}
    while fresh := [one for one in dict.fromkeys(ids) if one not in found]:
        found |= {one: [] for one in fresh}
        for seen in view.load([fact.uid for fact in view.graph.with_ids(fresh)]).values():
            found[seen.fact.id].append(seen)
            ids += seen.fact.belief.superseded_by
    return found


def _successors(fact: Fact, rivals: dict[str, list[Seen]]) -> list[Seen]:
    """The latest first, since that is the one that must not be left out."""
    ids = list(dict.fromkeys((*fact.belief.superseded_by, *fact.belief.conflicts)))
    for memory_id in ids:
        later = (other for one in rivals.get(memory_id, ()) for other in one.fact.belief.superseded_by)
        ids += [other for other in dict.fromkeys(later) if other not in ids and other != fact.id]
    return [one for memory_id in reversed(ids) for one in rivals.get(memory_id, ())]


def _news(view: View, sure: Sequence[Seen], guessed: Sequence[Seen]) -> list[Offer]:
    def is_known(seen: Seen) -> bool:
        fact = seen.fact
        has_begun = fact.belief.interval.start <= view.now
        return has_begun and fact.statement.is_believed(view.options.known_at) and view.is_shown(fact)

    latest = sorted(filter(is_known, guessed), key=lambda seen: -seen.fact.last_said_at)
    chosen = list({seen.fact.id: seen for seen in (*filter(is_known, sure), *latest)}.values())[:_MOST_NEWS]
    return [
        Offer(one.fact, to_row(one, view.options)) for one in sorted(chosen, key=lambda seen: seen.fact.last_said_at)
    ]


def _shares_of_words(asked: set[str], texts: Sequence[str]) -> list[float]:
    """For each text, the share of the request's words that it holds. One that many of them hold counts less."""
    held = [asked.intersection(terms(text)) for text in texts]
    weights = {term: float(np.log(1 + 100 / (0.5 + sum(term in one for one in held)))) for term in asked}
    return [sum(weights[term] for term in one) / sum(weights.values()) if one else 0 for one in held]


@cache
def _usual_request() -> np.ndarray:
    return np.asarray(np.load(USUAL_REQUEST_FILE), dtype=np.float32)
