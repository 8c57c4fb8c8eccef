"""From a lane's description to what it covers."""

import re
from dataclasses import dataclass

import numpy as np

from memgraph_engine.lanes.areas import Floats, away_from, load_areas
from memgraph_engine.lanes.definition import Definition
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.models.protocols import Embedder
from memgraph_engine.rules.keys import digest
from memgraph_engine.rules.words import STOP_WORDS, terms

_REFUSAL = re.compile(
    r"(?:\b(?:not|never|no|nothing|except|excluding|without)|n['’]t)\s((?:(?!\b(?:but|only|just)\b)[^.;!\n])*)",
    re.IGNORECASE,
)
_BETWEEN_DUTIES = re.compile(r"[,;:.!]\s|\n|\s(?:and|or|&|plus)\s", re.IGNORECASE)
_WORD = re.compile(r"[\w'’+#-]+")
# They say that it is an agent, and nothing of its field.
_OF_ANY_JOB = STOP_WORDS | frozenset(
    "assistant adviser advisor helper help helps coach agent manager keeps track looks helpful bot".split()  # noqa: SIM905
)
_MOST_DUTIES = 12
_MOST_REMEMBERED = 2_000
# An area is covered in part from the first share of the best area's score, and wholly from the second.
_PARTLY, _WHOLLY = 0.35, 0.7
# Under this score the runners-up are mostly chance, so their shares are raised to a power.
_CLEAR_MATCH, _ONLY_NEAR_THE_BEST = 0.4, 4
_SOME_FIELD, _CLEAR_DUTY = 0.17, 0.22
_NAMED = 0.8
_COVERED = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class Outline:
    cover: Floats
    """From 0 to 1 for each area."""
    directions: Floats
    """The description's own words, a row for the whole and one for each tag that is a topic."""

    @property
    def areas(self) -> list[str]:
        names = load_areas().names
        return [names[index] for index in np.argsort(-self.cover, kind="stable") if self.cover[index] >= _COVERED]


# Keyed by digest, so that the words of an erased lane do not linger here.
_outlines: dict[str, Outline] = {}


def outline_of(lane: Definition, embedder: Embedder) -> Outline:
    key = digest(embedder.name, lane.persona, lane.domain, lane.scope_tags)
    if (outline := _outlines.get(key)) is None:
        if len(_outlines) >= _MOST_REMEMBERED:
            _outlines.clear()
        outline = _outlines[key] = _derived(lane, embedder)
    return outline


def _derived(lane: Definition, embedder: Embedder) -> Outline:
    areas, persona = load_areas(), lane.persona or ""
    wanted = _REFUSAL.sub(" ", persona)
    if not _subject(wanted):  # "Never lets me miss a bill" rules nothing out.
        wanted, refused = persona, []
    else:
        refused = [duty for clause in _REFUSAL.findall(persona) for duty in _duties(clause)]
    # A tag with a capital is a name, and a service called Marzipan has nothing to do with baking.
    topics = [tag for tag in lane.scope_tags if tag == tag.lower()]
    whole = ", ".join(filter(None, (wanted.strip(), lane.domain))) or ", ".join(topics)
    covers = [
        _cover([whole] if whole else [], embedder, _SOME_FIELD),
        _cover(_duties(whole), embedder, _CLEAR_DUTY),
        _cover(topics, embedder, _CLEAR_MATCH),
        _NAMED * _named(whole, [*_duties(whole), *topics]),
    ]
    cover = np.max(covers, axis=0)
    ruled_out = _cover(refused, embedder, _CLEAR_DUTY) >= _COVERED
    ruled_out[cover.argmax()] = False
    directions = embed_checked(embedder, [_subject(whole) or whole or ", ".join(lane.scope_tags), *topics])
    return Outline(cover * ~(ruled_out | areas.for_everyone), away_from(areas.usual_words, directions))


def _duties(text: str) -> list[str]:
    return [duty for duty in _BETWEEN_DUTIES.split(text) if _subject(duty)][:_MOST_DUTIES]


def _named(whole: str, duties: list[str]) -> Floats:
    """1 for each area with a job that the description names, or a topic that is one of its duties."""
    areas, said = load_areas(), set(terms(whole))
    topics = {frozenset(terms(_subject(duty))) for duty in duties}.difference([frozenset()])
    # One word says too little of a job: a cloud architect builds no houses.
    by_job = [any(len(job) > 1 and job <= said for job in jobs) for jobs in areas.jobs]
    named: Floats = np.maximum(by_job, [not topics.isdisjoint(known) for known in areas.topics], dtype=float)
    return named


def _subject(text: str) -> str:
    return " ".join(word for word in _WORD.findall(text) if word.lower() not in _OF_ANY_JOB)


def _cover(duties: list[str], embedder: Embedder, least: float) -> Floats:
    """A duty counts only if its best area scores `least`. Areas that are wholly covered keep their order."""
    areas = load_areas()
    if not duties:
        return np.zeros(len(areas.names))
    as_job = away_from(areas.usual_job, embed_checked(embedder, duties))
    as_words = away_from(areas.usual_words, embed_checked(embedder, [_subject(duty) or duty for duty in duties]))
    scores = (as_job + as_words) / 2 @ areas.of_persona.T * ~areas.for_everyone
    best = scores.max(axis=1, keepdims=True)
    shares = np.maximum(scores / np.maximum(best, _CLEAR_MATCH), (scores / best).clip(0) ** _ONLY_NEAR_THE_BEST)
    shares = np.minimum((shares - _PARTLY) / (_WHOLLY - _PARTLY), 0.9 + 0.1 * shares)
    cover: Floats = (shares.clip(0) * (best >= least)).max(axis=0)
    return cover
