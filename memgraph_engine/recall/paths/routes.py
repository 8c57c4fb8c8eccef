"""Questions of the form "how does X connect to Y?", which the shortest paths between the two answer."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from memgraph_engine.recall.asking.linking import Seed
from memgraph_engine.recall.asking.meanings import Meanings
from memgraph_engine.recall.asking.question import Question
from memgraph_engine.recall.paths.connections import entities_along, shortest
from memgraph_engine.recall.paths.walk import Path
from memgraph_engine.recall.view import View
from memgraph_engine.rules.claims import SELF

_CONNECTS = re.compile(r"(?:join|connect|link)(?:s|ed)?|relate[sd]?")
_ASKS_HOW = re.compile(r"how (?!many|much|long|often)|what (?:join|connect|link|relate)s\b")
_MOST_ROUTES = 3
_MOST_HOPS = 6
_RELATIONS_COMPARED = 10
_NAMED, _SPOKEN_OF = 0.8, 0.9


class Routes(NamedTuple):
    paths: Sequence[Path] = ()
    relations: frozenset[str] = frozenset()
    """Those that the question's verb names, such as `joins_to`. If there are any, no other is followed."""


def routes_asked_for(view: View, question: Question, meanings: Meanings, seeds: Sequence[Seed]) -> Routes:
    is_verb = np.array([_CONNECTS.fullmatch(cue.word) is not None for cue in question.cues], dtype=bool)
    if not is_verb.any() or not _ASKS_HOW.match(" ".join(question.words)):
        return Routes()
    likely = meanings.likeliest_relations(_RELATIONS_COMPARED)
    relations = frozenset(one for one in likely if meanings.of_relation(one)[is_verb].max() > _SPOKEN_OF)
    ends = _ends(question, [seed for seed in seeds if not seed.covers[is_verb].any()])
    if len(ends) != 2:
        return Routes((), relations)
    found = shortest(view, ends[0], ends[1], max_hops=_MOST_HOPS, only=relations or None)
    covers = np.ones(len(question.cues), dtype=np.float32)
    paths = [
        Path(entities_along(route, ends[0]), tuple(route), covers, float(covers.sum()))
        for route in found[:_MOST_ROUTES]
    ]
    return Routes(paths, relations)


def _ends(question: Question, seeds: Sequence[Seed]) -> list[str]:
    """The entities that the question names, in its order."""
    exact = [seed for seed in seeds if seed.covers.max() == 1]
    named = exact if len(exact) == 2 else [seed for seed in seeds if seed.covers.max() > _NAMED]
    places = {
        seed.entity: question.cues[int(seed.covers.argmax())].place
        for seed in named
        if not any(_is_plainer(other, seed) for other in named)
    }
    own = next((place for place, word in enumerate(question.words) if word in ("i", "me", SELF)), None)
    if len(places) == 1 and own is not None:
        places |= {seed.entity: own for seed in seeds if seed.is_self}
    return sorted(places, key=places.__getitem__)


def _is_plainer(one: Seed, other: Seed) -> bool:
    """Where two names fit the same words, the one with none to spare is meant."""
    return len(one.name) < len(other.name) and bool(((one.covers > 0) == (other.covers > 0)).all())
