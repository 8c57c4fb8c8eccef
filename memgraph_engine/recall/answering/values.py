"""The answer at the end of a path: a value, a list, a count, or yes or no."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from memgraph_engine.recall.asking.question import Tense
from memgraph_engine.recall.block.offers import Offer
from memgraph_engine.recall.paths.walk import Path
from memgraph_engine.recall.search import Finding, OwnerSearch
from memgraph_engine.rules.claims import SELF, Stance
from memgraph_engine.rules.prose import as_prose
from memgraph_engine.rules.words import terms

_EXPLAINED, _NAMED = 0.5, 0.8
_SAME_SCORE = 0.12
_MOST_VALUES = 20
ASKS_FOR_A_NAME = frozenset({"name", "names", "named", "called"})
_SOMEONE_ELSE = frozenset({"he", "she", "they", "his", "her", "their", "you", "your"})
_UNNAMED = re.compile(r"(?:my|.+'s) [a-z ]+")
"""How the reader names "my sister" until her name is told."""
_RIVAL_NEARNESS = 0.12


class Proved(NamedTuple):
    text: str
    ids: list[str]
    """Of the memories that prove it."""


def at_end_of_path(findings: Sequence[Finding], offers: Sequence[Offer]) -> Proved | None:
    if not findings or not findings[0].search.paths:
        return None
    search, by_id = findings[0].search, {offer.fact.id: offer for offer in offers}
    question = search.question
    if question.tense is Tense.PREDECESSOR:
        earlier = search.predecessor
        is_sure = earlier and search.paths[0].is_whole and _explains(search, search.paths[0], by_id)
        return Proved(earlier.links[-1].object, _ids([earlier])) if earlier and is_sure else None
    whole = [_from_the_name(search, path) for path in search.paths if path.is_whole and _explains(search, path, by_id)]
    leads = whole and whole[0].score >= search.paths[0].score - _SAME_SCORE
    paths = [path for path in whole if leads and _is_alongside(path, whole[0])]
    if question.asks_when or question.words[0] == "why":
        return None
    if not paths:
        return _denial(search, by_id, offers) if question.asks_yes_or_no else None
    if not by_id.keys() >= set(_ids(paths)) or (
        not question.date and is_outdated([by_id[one] for one in _ids(paths)], offers)
    ):
        return None
    return _worded(search, paths, by_id)


def _from_the_name(search: OwnerSearch, path: Path) -> Path:
    """Every walk also starts at the owner, who in "who works on Atlas?" is an answer and not the subject."""
    is_turned = path.entities[0] == search.seeds[-1].entity and not search.question.about_self
    ends_at_a_name = any(seed.entity == path.entities[-1] for seed in search.seeds)
    return replace(path, entities=path.entities[::-1], links=path.links[::-1]) if is_turned and ends_at_a_name else path


def _is_alongside(path: Path, best: Path) -> bool:
    """It gives another value of the same list."""
    ways = [
        [(link.relation, link.target == end) for link, end in zip(one.links, one.entities[1:], strict=True)]
        for one in (path, best)
    ]
    return path.score >= best.score - _SAME_SCORE or (ways[0] == ways[1] and path.entities[0] == best.entities[0])


def _worded(search: OwnerSearch, paths: Sequence[Path], by_id: dict[str, Offer]) -> Proved | None:
    ids, question = _ids(paths), search.question
    quoted = Proved(as_prose(by_id[link.id].fact.text for path in paths for link in path.links), ids)
    if any(seed.entity == paths[0].entities[-1] and seed.covers.any() for seed in search.seeds):
        return quoted._replace(text=f"Yes. {quoted.text}") if question.asks_yes_or_no else None
    if any(_is_unnamed(path) for path in paths):
        return None
    # Of two parents, which is the father? The memories' own words claim no more than is known.
    if question.asks_yes_or_no or any(_is_vague(search, path) for path in paths):
        return quoted
    names = list(dict.fromkeys("you" if path.end_name == SELF else path.end_name for path in paths))
    if any(other in ids for path in paths for other in by_id[path.links[-1].id].fact.belief.conflicts):
        return Proved(f"{' or '.join(names)} (these memories conflict)", ids)
    listed = ", ".join(names[:_MOST_VALUES]) + ", and more" * (len(names) > _MOST_VALUES)
    if question.words[:2] == ("how", "many") and not any(name[0].isdigit() for name in names):
        return Proved(f"{len(names)}: {listed}", ids) if len(names) <= _MOST_VALUES else None
    return Proved(listed, ids)


def _explains(search: OwnerSearch, path: Path, by_id: dict[str, Offer]) -> bool:
    """Each word of the question is a relation or an entity of the path, or else stands in one of its memories."""
    question, last = search.question, path.links[-1]
    is_from_owner = path.entities[0] == search.seeds[-1].entity
    is_over = last.stance == Stance.PAST and question.tense is Tense.PRESENT and not question.date
    if is_over or (is_from_owner and not question.about_self and not _SOMEONE_ELSE.isdisjoint(question.words)):
        return False
    if search.meanings.is_wrong_kind(last.relation, path.ends_forwards):
        return False
    said = set(terms(" ".join(by_id[link.id].fact.text for link in path.links if link.id in by_id)))
    for cue, cover in zip(question.cues, path.covers, strict=True):
        is_spare = cue.word in ASKS_FOR_A_NAME and len(question.cues) > 1 and not path.end_name.islower()
        # `pet` stands for "dog" and "cat" alike, so there the memory must have the word itself.
        is_covered = cover >= _EXPLAINED and not search.meanings.names_a_species(cue.term)
        if not (is_spare or is_covered or cue.term in said or cue.word == "people"):
            return False
    return True


def _denial(search: OwnerSearch, by_id: dict[str, Offer], offers: Sequence[Offer]) -> Proved | None:
    """Only a value that has ended is surely not so: whoever lives in Leeds lives in England too."""
    path = search.paths[0]
    last = path.links[-1]
    asked = [seed for seed in search.seeds if seed.entity in search.ended_values(last) and seed.covers.max() == 1]
    if not asked or not path.is_whole or np.maximum(path.covers, asked[0].covers).min() < _EXPLAINED:
        return None
    if last.id not in by_id or is_outdated([by_id[last.id]], offers):
        return None
    return Proved(f"No. {by_id[last.id].fact.text}", _ids([path]))


def is_outdated(proof: Sequence[Offer], offers: Sequence[Offer]) -> bool:
    """Perhaps. Claims hold only what was said plainly, so a later memory that is as near may have changed it."""
    if any(news.may_change for offer in proof for news in offer.news):
        return True
    nearest, last = max(offer.nearness for offer in proof), max(offer.fact.last_said_at for offer in proof)
    later = (offer for offer in offers if offer.fact.last_said_at > last and offer.may_change)
    return any(rival.nearness >= nearest - _RIVAL_NEARNESS * (1 + (rival.fact.change or 0)) for rival in later)


def _is_vague(search: OwnerSearch, path: Path) -> bool:
    return bool((path.covers[search.meanings.is_role] < _NAMED).any())


def _is_unnamed(path: Path) -> bool:
    return _UNNAMED.fullmatch(path.end_name) is not None


def _ids(paths: Sequence[Path]) -> list[str]:
    return list(dict.fromkeys(link.id for path in paths for link in reversed(path.links)))
