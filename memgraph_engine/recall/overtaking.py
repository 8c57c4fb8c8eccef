"""Remarks that give way to others: to a later one that tells of a change, or, as a mere aside, to the real thing.

A write must not end a fact on a guess. A question says which slot is meant, so here less is needed, and nothing stored
changes.
"""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.engine import Engine
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.models.network import load_network
from memgraph_engine.recall.candidates import Candidate
from memgraph_engine.recall.hits import Hit
from memgraph_engine.recall.question import Question, Tense
from memgraph_engine.recall.remarks import Remark, Signs, rivalries
from memgraph_engine.recall.view import View
from memgraph_engine.understanding import markers

MODEL_FILE = Path(__file__).with_name("overtaking_model.json")
"""Fitted by `python -m benchmarks.fitting.overtaking`."""
SIGNAL = "gives_way"

_COMPARED = 20
_MOST_CHARS = 300
_MOST_CUES = 8
_LEAST_ODDS = -0.4
_FITTED_SIZE, _DOUBT_PER_TENFOLD = 50, 0.7
"""In a larger memory, more remarks lie near each other by chance."""
_KEPT_SHARE = 0.05
_GATHERS = re.compile(r"\b(?:all|each|both|total|different|combined|want|plan\w*|think\w*|consider\w*)\b")


def with_later_news(engine: Engine, view: View, question: Question, hits: list[Hit], size: int) -> list[Hit]:
    """The same hits, ranked anew."""
    least = _LEAST_ODDS + _DOUBT_PER_TENFOLD * math.log10(max(size / _FITTED_SIZE, 1))
    if pairs := list(contests(engine, view, question, hits)):
        settle(pairs, load_network(MODEL_FILE).log_odds([signs for _, _, signs in pairs]) - least)
        hits.sort(key=lambda hit: -round(hit.score, 6))
    return hits


def contests(
    engine: Engine, view: View, question: Question, hits: Sequence[Hit]
) -> Iterator[tuple[Remark, Remark, Signs]]:
    told = [hit for hit in hits[:_COMPARED] if _is_a_remark(hit.candidate)]
    if len(told) < 2 or not _asks_what_holds(question):
        return
    seen = view.load([hit.candidate.uid for hit in hits[:_COMPARED]])
    facts = {uid: one.fact for uid, one in seen.items() if len(one.fact.text) <= _MOST_CHARS}
    remarks = [
        Remark(hit, facts[hit.candidate.uid], rank, engine.ontology)
        for rank, hit in enumerate(hits[:_COMPARED])
        if hit in told and hit.candidate.uid in facts and hit.candidate.cosine is not None
    ]
    if len(remarks) > 1:
        yield from rivalries(question, remarks, _vectors(engine, view, remarks))


def settle(pairs: Sequence[tuple[Remark, Remark, Signs]], margins: NDArray[np.float64]) -> None:
    """Each leader gives its place to its likeliest rival, the oldest first, so that a chain ends at the newest."""
    likeliest = sorted(zip(margins.tolist(), pairs, strict=True), key=lambda pair: pair[0])
    # Which side of a conflict holds is for the user to say.
    winners = {one: rival for margin, (one, rival, signs) in likeliest if margin > 0 and not signs["in_conflict"]}
    for leader in sorted(winners, key=lambda remark: remark.fact.last_said_at):
        loser, winner = leader.hit, winners[leader].hit
        if SIGNAL in winner.signals:
            continue
        if (lift := loser.score - winner.score) > 0:
            winner.signals["takes_over"] = winner.signals.get("takes_over", 0) + lift
            winner.score += lift
        winner.covers = np.maximum(winner.covers, loser.covers)
        loser.signals[SIGNAL] = (_KEPT_SHARE - 1) * max(loser.score, 0)
        loser.score += loser.signals[SIGNAL]


def _is_a_remark(candidate: Candidate) -> bool:
    """Of the user's. When an explicit claim ends is for the timeline alone to say."""
    return candidate.role == "user" and candidate.speaker is None and not (candidate.is_explicit and candidate.is_state)


def _asks_what_holds(question: Question) -> bool:
    """Not what is wished for, nor a sum of several memories. A long text is no question about one slot."""
    text = " ".join(question.words)
    is_plain = not (_GATHERS.search(text) or markers.WISHES.search(text)) and 0 < len(question.cues) <= _MOST_CUES
    return is_plain and question.tense is Tense.PRESENT and question.date is None


def _vectors(engine: Engine, view: View, remarks: Sequence[Remark]) -> NDArray[np.float32]:
    """Always in the default model's space, in which the network was fitted."""
    stored = {}
    if engine.embedder is engine.word_embedder:
        stored = dict(view.tx.one("vectors_of_facts", rows=[remark.fact.uid for remark in remarks])[0])
    if all(stored.get(remark.fact.uid) for remark in remarks):
        return np.array([stored[remark.fact.uid] for remark in remarks], dtype=np.float32)
    return embed_checked(engine.word_embedder, [remark.fact.text for remark in remarks])
