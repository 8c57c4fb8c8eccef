"""The signs that one remark should give way to another as the answer to a question. Each is from about 0 to 1."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.recall.hits import Hit
from memgraph_engine.recall.question import Question
from memgraph_engine.rules.claims import SELF, Stance
from memgraph_engine.rules.instants import DAY, OPEN_END
from memgraph_engine.rules.ontology import Ontology
from memgraph_engine.rules.words import stem, words
from memgraph_engine.store.facts import Fact
from memgraph_engine.understanding import lexicon, markers
from memgraph_engine.understanding.phrasing import phrasing_of
from memgraph_engine.understanding.topics import topic_words

Signs: TypeAlias = dict[str, float]

LEADERS = 5
"""Only so many of the best can be asked to give way."""
_FAR_BEHIND = 0.4
NAME = re.compile(r"(?<=[^\s.!?:])\s+[\"'“(]?([A-Z]\w+)")
_FIGURE = re.compile(r"\d[\d.,:]*\d|\d|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day", re.IGNORECASE)
_OVER = {*map(stem, lexicon.ENDING), "left", "sold", "gone", "off", "old", "die", "dead", "over", "done", "bye"}


class Remark:
    """A short thing that the user said, as it stands in one ranking."""

    def __init__(self, hit: Hit, fact: Fact, rank: int, ontology: Ontology) -> None:
        self.hit, self.fact, self.rank, self._ontology = hit, fact, rank, ontology
        self.phrasing = phrasing_of(fact.text)
        self.topics = topic_words(fact.text)
        self.stems = set(map(stem, words(fact.text)))
        self.names = topic_words(" ".join(NAME.findall(fact.text)))
        self.figures = {figure.lower() for figure in _FIGURE.findall(fact.text)}
        self.edges = [edge for edge in fact.statement.edges if not edge.claim.incidental]
        self.cosine = hit.candidate.cosine or 0

    @cached_property
    def signs(self) -> Signs:
        text, ontology = self.fact.text, self._ontology
        stances = {edge.claim.stance for edge in self.fact.statement.edges}
        known = [edge for edge in self.edges if edge.relation in ontology.predicates]
        return {
            "cosine": self.cosine,
            "rank": 1 / (1 + self.rank),
            "covers": float(self.hit.covers.mean()),
            "ends_a_path": min(self.hit.signals.get("path", 0), 1),
            "leads_to_an_answer": "on_path" in self.hit.signals,
            "change": math.tanh(self.phrasing.change / 4),
            "aside": math.tanh(self.phrasing.aside / 4),
            "one_valued": any(edge.exclusive for edge in self.edges),
            "many_valued": any(not edge.exclusive for edge in known),
            "names_a_role": any("knows" in ontology.ancestors(edge.relation) for edge in known),
            "claims_a_change": Stance.CHANGED in stances,
            "claims_no_present": bool(stances & {Stance.PLANNED, Stance.PAST}),
            "doubtful": Stance.DOUBTFUL in stances,
            "partly_ended": any(held.end < OPEN_END for held in self.fact.belief.edge_intervals),
            "word_of_ending": bool(self.stems & _OVER),
            "word_of_change": bool(markers.CHANGES.search(text)),
            "adds": bool(markers.ADDS.search(text)),
            "not_now": any(marker.search(text) for marker in (markers.WISHES, markers.AHEAD, markers.REMINISCES)),
            "for_a_while": bool(markers.FOR_A_WHILE.search(text)),
        }


def rivalries(
    question: Question, remarks: Sequence[Remark], vectors: NDArray[np.float32]
) -> Iterator[tuple[Remark, Remark, Signs]]:
    """Each leader with each remark of another message that lies near both it and the question."""
    likeness = vectors @ vectors.T
    uses = Counter(word for remark in remarks for word in remark.topics)
    top = max(remarks[0].hit.score, 1e-3)
    for row, leader in enumerate(remarks[:LEADERS]):
        for is_later in (True, False):
            near = [
                (rival, float(likeness[row, column]) + rival.cosine)
                for column, rival in enumerate(remarks)
                if rival.fact.turn != leader.fact.turn
                and (rival.fact.last_said_at > leader.fact.last_said_at) == is_later
            ]
            nearest = max((nearness for _, nearness in near), default=0)
            for rival, nearness in near:
                if nearest - nearness < _FAR_BEHIND:
                    signs = _pair_signs(question, leader, rival, uses)
                    signs |= {"later": is_later, "likeness": nearness - rival.cosine, "outdone": nearest - nearness}
                    signs |= {"leader_share": leader.hit.score / top, "rival_share": rival.hit.score / top}
                    signs |= {f"leader_{name}": value for name, value in leader.signs.items()}
                    yield leader, rival, signs | {f"rival_{name}": value for name, value in rival.signs.items()}


def _pair_signs(question: Question, leader: Remark, rival: Remark, uses: Counter[str]) -> Signs:
    asked = topic_words(question.text)
    shared = (leader.topics & rival.topics) - asked
    rarest = max((1 / (uses[word] - 1) for word in shared), default=0)
    value = (leader.names | topic_words(" ".join(edge.claim.object or "" for edge in leader.edges))) - asked
    has_new_name = bool(rival.names - leader.topics - asked)
    in_view = leader.topics | asked
    return {
        "rare_word_shared": rarest,
        "rare_word_ended": rarest * rival.signs["word_of_ending"],
        "words_shared": min(len(shared), 3) / 3,
        "names_the_value": bool(value & rival.topics),
        "new_name": has_new_name,
        "name_for_name": has_new_name and bool(leader.names - asked),
        "figure_for_figure": bool(leader.figures and rival.figures - leader.figures),
        "no_figure": bool(leader.figures) and not rival.figures,
        "same_slot": any(one.slot == other.slot for one in leader.edges for other in rival.edges),
        "chained": any(one.object == other.subject for one in leader.edges for other in rival.edges),
        "of_another": any(e.claim.subject != SELF and not topic_words(e.claim.subject) & in_view for e in rival.edges),
        "covers_less": float(np.maximum(leader.hit.covers - rival.hit.covers, 0).mean()),
        "time_between": math.log1p(max(rival.fact.last_said_at - leader.fact.last_said_at, 0) / DAY) / 6,
        "in_conflict": rival.fact.id in leader.fact.belief.conflicts,
        "asks_for_several": question.asks_for_several,
    }
