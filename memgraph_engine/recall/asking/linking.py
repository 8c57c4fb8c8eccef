"""Finding the entities that a question names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from memgraph_engine.recall.asking.meanings import Strengths
from memgraph_engine.recall.asking.question import Question
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.keys import entity_uid, entity_uid_of_key, speaker_marker, term_token
from memgraph_engine.rules.words import STOP_WORDS, fold, is_unspaced, name_key, terms
from memgraph_engine.store.transaction import check_not_erased

_LONGEST_NAME_WORDS = 6
_WORDS_LOOKED_UP = 40
_SPEAKERS_LOOKED_UP = 6
_MOST_SEEDS = 6
_QUALIFIER = re.compile(r"\s*\(.*\)$")


@dataclass(frozen=True, slots=True)
class Seed:
    """An entity from which a walk starts."""

    entity: str
    name: str
    covers: Strengths
    type: str | None = None
    aliases: tuple[str, ...] = ()

    @property
    def is_proper_name(self) -> bool:
        return self.name[0].isupper() or self.type in ("person", "project")

    @property
    def is_self(self) -> bool:
        return self.name == SELF


def look_up_parameters(question: Question, owner: str) -> dict[str, Any]:
    """For `entities_named`: each run of words as a whole name, and each word as part of one."""
    found = question.words[:_WORDS_LOOKED_UP]
    runs = {
        " ".join(run)
        for start in range(len(found))
        for length in range(1, _LONGEST_NAME_WORDS + 1)
        if not STOP_WORDS.issuperset(run := found[start : start + length])
    }
    has_capitals = any(cue.is_name for cue in question.cues)
    names = [cue for cue in question.cues if cue.is_name or not cue.place or not has_capitals]
    tokens = " ".join(term_token(owner, cue.term) for cue in question.cues)
    return {
        "names": [entity_uid_of_key(owner, run) for run in runs],
        "words": [tokens] if tokens else [],
        "per_text": 12,
        "speakers": [term_token(owner, speaker_marker(cue.term)) for cue in names[:_SPEAKERS_LOOKED_UP]],
    }


def named_speakers(question: Question, speakers: Sequence[str]) -> dict[str, Strengths]:
    return {
        name: np.array([cue.term in terms(name) for cue in question.cues], dtype=np.float32)
        for name in speakers
        if name
    }


def choose_seeds(question: Question, owner: str, entities: Sequence[Sequence[Any]]) -> list[Seed]:
    """The owner comes last, and is always one: a bare "laptop" asks about them."""
    check_not_erased(*(value for entity, name, _, _, aliases in entities for value in (entity, name, *aliases)))
    own = entity_uid(owner, SELF)
    seeds: dict[str, Seed] = {}
    own_covers = np.zeros(len(question.cues), dtype=np.float32)
    for entity, name, named_uid, kind, aliases in sorted(entities, key=lambda found: found[1]):
        covers = _covers(question, owner.partition(":")[2] if named_uid == own else name)
        if entity == own:
            own_covers = np.maximum(own_covers, covers)
        elif covers.any() and (entity not in seeds or covers.sum() > seeds[entity].covers.sum()):
            seeds[entity] = Seed(entity, name, covers, kind, tuple(alias for alias in aliases if alias != name))
    # "Ford" is not meant where "Ford Thunderbird" is.
    kept = [seed for seed in seeds.values() if not any(_outdoes(other, seed) for other in seeds.values())]
    return [*sorted(kept, key=lambda seed: -seed.covers.sum())[:_MOST_SEEDS], Seed(own, SELF, own_covers)]


def _covers(question: Question, name: str) -> Strengths:
    bare = _QUALIFIER.sub("", name) or name
    name_terms = set(terms(bare))
    matched = np.array([cue.term in name_terms for cue in question.cues], dtype=np.float32)
    key = name_key(bare)
    if f" {key} " in f" {' '.join(question.words)} " or (is_unspaced(key) and key in fold(question.text)):
        return matched
    share = matched.sum() / max(len(name_terms), 1)
    by_name = any(cue.is_name for cue in question.cues if cue.term in name_terms)
    return matched * np.float32((0.5 + 0.4 * share) if share >= 0.5 or by_name else 0)


def _outdoes(one: Seed, other: Seed) -> bool:
    return bool((one.covers >= other.covers).all() and one.covers.sum() > other.covers.sum())
