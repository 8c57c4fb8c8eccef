"""The answer at the end of a path: a value, a list, a count, or yes or no."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from memgraph_engine.recall.offers import Offer
from memgraph_engine.recall.question import Tense
from memgraph_engine.recall.search import Finding, OwnerSearch
from memgraph_engine.recall.walk import Path
from memgraph_engine.rules.claims import SELF, STATED_FACT, Stance
from memgraph_engine.rules.prose import as_prose
from memgraph_engine.rules.words import terms

_EXPLAINED, _NAMED = 0.65, 0.8
_SAME_SCORE = 0.12
_MOST_VALUES = 20
_ASKS_FOR_A_NAME = frozenset({"name", "names", "named", "called"})
_SOMEONE_ELSE = frozenset({"he", "she", "they", "his", "her", "their", "you", "your"})
_RIVAL_NEARNESS = 0.1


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
    close = [path for path in search.paths if path.score >= search.paths[0].score - _SAME_SCORE]
    paths = [path for path in close if path.is_whole and _explains(search, path, by_id)]
    if question.asks_when or question.words[0] == "why":
        return None
    if not paths:
        return _denial(search, by_id, offers) if question.asks_yes_or_no else None
    if not by_id.keys() >= set(_ids(paths)) or (not question.date and _may_be_outdated(paths, by_id, offers)):
        return None
    return _worded(search, paths, by_id)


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
    """Every word of the question, and the last hop by name."""
    question, last = search.question, path.links[-1]
    if path.entities[0] == search.seeds[-1].entity and not question.about_self and _SOMEONE_ELSE & {*question.words}:
        return False
    if (
        search.meanings.is_wrong_kind(last.relation, path.ends_forwards)
        or last.stance == Stance.PAST
        and question.tense is Tense.PRESENT
        and not question.date
    ):
        return False
    said = set(terms(" ".join(by_id[link.id].fact.text for link in path.links if link.id in by_id)))
    # `pet` stands for "dog" and "cat" alike, so there the memory must have the word itself.
    if any(cue.term not in said for cue in question.cues if search.meanings.names_a_species(cue.term)):
        return False
    is_spare = np.array([cue.word in _ASKS_FOR_A_NAME for cue in question.cues]) & path.end_name[0].isupper()
    return bool(((path.covers >= _EXPLAINED) | is_spare).all() and not is_spare.all() or path.covers.min() >= _NAMED)


def _denial(search: OwnerSearch, by_id: dict[str, Offer], offers: Sequence[Offer]) -> Proved | None:
    """Only a value that has ended is surely not so: whoever lives in Leeds lives in England too."""
    path = search.paths[0]
    last = path.links[-1]
    asked = [seed for seed in search.seeds if seed.entity in search.ended_values(last) and seed.covers.max() == 1]
    if not asked or not path.is_whole or np.maximum(path.covers, asked[0].covers).min() < _EXPLAINED:
        return None
    if last.id not in by_id or _may_be_outdated([path], by_id, offers):
        return None
    return Proved(f"No. {by_id[last.id].fact.text}", _ids([path]))


def _may_be_outdated(paths: Sequence[Path], by_id: dict[str, Offer], offers: Sequence[Offer]) -> bool:
    """Claims hold only what was said plainly. A memory without one may have changed the answer, or may add to it."""
    proof = [by_id[memory_id] for memory_id in _ids(paths)]
    if any(news.may_change for offer in proof for news in offer.news):
        return True
    last = max((by_id[path.links[-1].id] for path in paths), key=lambda offer: offer.fact.last_said_at)
    rivals = (offer for offer in offers if offer not in proof and offer.may_change and offer.fact.role != STATED_FACT)
    return any(
        rival.nearness >= last.nearness - _RIVAL_NEARNESS and rival.fact.last_said_at > last.fact.last_said_at
        for rival in rivals
    )


def _is_vague(search: OwnerSearch, path: Path) -> bool:
    return bool((path.covers[search.meanings.is_role] < _NAMED).any())


def _is_unnamed(path: Path) -> bool:
    return path.end_name.startswith("my ") or "'s " in path.end_name and path.end_name.rpartition(" ")[2].islower()


def _ids(paths: Sequence[Path]) -> list[str]:
    return list(dict.fromkeys(link.id for path in paths for link in reversed(path.links)))
