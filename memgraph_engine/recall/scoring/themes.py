"""Broad questions, such as "tell me about my family": they are answered by the communities of an area of life."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from memgraph_engine.recall.asking.question import Question
from memgraph_engine.recall.links import Link, links_around
from memgraph_engine.recall.paths.spreading import Reached, spread
from memgraph_engine.recall.scoring.hits import Hit
from memgraph_engine.recall.view import View
from memgraph_engine.rules.areas import AREAS, OTHER, Area, area_of
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.keys import entity_uid
from memgraph_engine.rules.ontology import Ontology

SIGNAL = "theme"

_LONGEST_QUESTION_WORDS = 16
_POLITE = r"(?:(?:so|hi|hey|please|can you|could you|would you) )*"
_LATELY = r"(?: (?:now|right now|currently|lately|these days|at the moment|please))*"
_OVERVIEW = re.compile(
    rf"{_POLITE}(?:(?:(?:tell|remind) me|what (?:do you|can you) (?:know|remember|recall|tell me))"
    r"(?: (?:all|everything|more|a bit|a little|what))?(?: you (?:know|remember))? about|describe|summari[sz]e|"
    r"(?:give me )?(?:an? )?(?:overview|summary|rundown) of|catch me up on|who (?:is|s) in|"
    rf"what (?:is|s) (?:going on|happening) (?:with|in)) (?:me|myself|(?:my|our) (?P<area>.+?)){_LATELY}"
)
_WORKING_ON = re.compile(
    rf"{_POLITE}(?:what (?:projects |things )?(?:am i|are we|have (?:i|we) been)|(?:tell|remind) me what i (?:am|m))"
    rf"{_LATELY} (?:working on|busy with){_LATELY}"
)
_BY_WORDING = {wording: area for area in AREAS for wording in area.wordings}
_PROJECTS = _BY_WORDING["projects"]

_ENTRIES = 12
_FACTS = 20
_HOPS = 2
_HUB_DEGREE = 64
_HUB_RELATIONS = 40
_LOWEST_TOP = 0.6
_STEP = 0.998


@dataclass(frozen=True, slots=True)
class Theme:
    paths: dict[str, tuple[Link, ...]]
    """From the owner to each fact, the most central first."""
    wants_overview: bool

    def lift(self, hits: Sequence[Hit]) -> list[Hit]:
        """Its facts follow the best match, whether or not they share a word with the question."""
        by_uid = {hit.candidate.uid: hit for hit in hits}
        floor = max(hits[0].score if hits else 0, _LOWEST_TOP) * _STEP
        for hit in (by_uid[uid] for uid in self.paths if uid in by_uid):
            hit.signals[SIGNAL] = max(floor - hit.score, 0)
            hit.score += hit.signals[SIGNAL]
            hit.path = self.paths[hit.candidate.uid]
            floor *= _STEP
        return sorted(hits, key=lambda hit: -round(hit.score, 6))


def theme_of(view: View, question: Question, ontology: Ontology, relations: Sequence[str]) -> Theme | None:
    """None, at the cost of no query, unless the whole question has one of the broad forms."""
    if question.date or len(question.words) > _LONGEST_QUESTION_WORDS:
        return None
    areas = _areas_asked(" ".join(question.words))
    wanted = [relation for relation in relations if area_of(relation, ontology) in areas] if areas else []
    if not wanted:
        return None
    own = entity_uid(view.owner, SELF)
    links = links_around(view, [own], wanted[:_HUB_RELATIONS], _HUB_DEGREE)
    by_area = [[link for link in links if area_of(link.relation, ontology) is area] for area in areas]
    entries = [link for turn in zip_longest(*by_area) for link in turn if link][:_ENTRIES]
    paths: dict[str, tuple[Link, ...]] = {link.fact: (link,) for link in entries}
    starts = {link.other_end(own): Reached(1, (link,)) for link in entries if link.other_end(own) != own}
    for uid, reached in _within_communities(view, starts, relations)[: _FACTS - len(paths)]:
        paths.setdefault(uid, reached.path)
    return Theme(paths, not _WORKING_ON.fullmatch(" ".join(question.words))) if paths else None


def _areas_asked(text: str) -> Sequence[Area]:
    if _WORKING_ON.fullmatch(text):
        return [_PROJECTS]
    if not (match := _OVERVIEW.fullmatch(text)):
        return []
    if match["area"] in (None, "life"):
        return [*AREAS, OTHER]
    return [_BY_WORDING[match["area"]]] if match["area"] in _BY_WORDING else []


def _within_communities(view: View, starts: dict[str, Reached], relations: Sequence[str]) -> list[tuple[str, Reached]]:
    """Activation stops where the communities of the starts do. An entity that is in none yet is taken to belong.

    A read of another time ignores them, since consolidation must not change its answer.
    """

    def admit(entities: list[str]) -> list[str]:
        community_of = dict(map(tuple, view.tx.each("communities_of_entities", [*starts, *entities])))
        inside = {None, *map(community_of.get, starts)}
        return [entity for entity in entities if community_of.get(entity) in inside]

    facts = spread(view, starts, relations, _HOPS, admit if view.options.earliest is None else list).facts
    return sorted(facts.items(), key=lambda found: -found[1].activation)
