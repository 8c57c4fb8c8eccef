"""A question as an ordered chain of relations: "the office of Kim's boss's boss" is boss, boss, office."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from memgraph_engine.recall.asking.linking import Seed
from memgraph_engine.recall.asking.meanings import Meanings, Strengths
from memgraph_engine.recall.asking.question import FIRST_PERSON, Question
from memgraph_engine.rules.ontology import Predicate
from memgraph_engine.rules.words import STOP_WORDS, stem

_POSSESSIVE = "s"
_ONE_GENERATION_MORE = "great"
_LONGEST_NOUN = 3


class Step(NamedTuple):
    """Words that stand for exactly one hop."""

    cues: Strengths
    role: Predicate | None = None
    is_turned: bool = False
    """The name is the verb's object, so the hop runs against the role: "who reports to Kim?"."""
    compound: Predicate | None = None
    """On the first step of a role such as grandmother, whose own edge takes all its steps at once."""


class _Mention(NamedTuple):
    start: int
    end: int
    role: Predicate | None
    is_verb: bool = False


def read_chain(question: Question, meanings: Meanings, seed: Seed, seeds: Sequence[Seed]) -> list[Step]:
    """In the order in which they lead away from `seed`. The question's other words may be explained by any hop."""
    words, stems = question.words, [stem(word) for word in question.words]
    named = {cue.term for one in seeds for cue, cover in zip(question.cues, one.covers, strict=True) if cover > 0.8}
    is_free = [word not in STOP_WORDS and term not in named for word, term in zip(words, stems, strict=True)]
    if seed.is_self and not seed.covers.any():
        first = last = max((place for place, word in enumerate(words) if word in FIRST_PERSON), default=0)
    else:
        places = [cue.place for cue, cover in zip(question.cues, seed.covers, strict=True) if cover]
        first, last = min(places), max(places)
    mentions = list(_mentions(words, stems, is_free, meanings))
    before = [one for one in reversed(mentions) if one.end <= first]
    after = [one for one in mentions if one.start > last]
    owned = _attached(after, last + 1, words, is_free, forwards=True)
    owning = _attached(before, first, words, is_free, forwards=False)
    ordered = [*after[:owned], *before[:owning], *after[owned:], *before[owning:]]
    return [step for mention in ordered for step in _steps(mention, mention in before, question, meanings)]


def _mentions(
    words: Sequence[str], stems: Sequence[str], is_free: Sequence[bool], meanings: Meanings
) -> Iterator[_Mention]:
    """Roles, the nouns of a possessive or of "the ... of", and words that repeat."""
    uses, place = Counter(stems), 0
    while place < len(words):
        before, following = words[max(place - 2, 0) : place], words[place + 1 : place + 3]
        found = _role_at(place, stems, meanings) if is_free[place] else None
        is_owned = len(before) == 2 and before[1] == _POSSESSIVE and before[0] not in STOP_WORDS
        owns = following[:1] == (_POSSESSIVE,)
        is_of = following[:1] == ("of",) and len(following) == 2 and not is_free[place + 2]
        describes = place + 1 < len(words) and is_free[place + 1] and _role_at(place + 1, stems, meanings)
        if not found and is_free[place] and words[place] != "name" and not describes:
            found = _Mention(place, place + 1, None) if is_owned or owns or is_of or uses[stems[place]] > 1 else None
        if found and found.role and words[found.end : found.end + 1] == ("or",):  # "Husband or wife" is one step.
            other = _role_at(found.end + 1, stems, meanings)
            found = found._replace(end=other.end, role=meanings.common_role(found.role, other.role)) if other else found
        if found:
            yield found
        place = found.end if found else place + 1


def _role_at(place: int, stems: Sequence[str], meanings: Meanings) -> _Mention | None:
    for end in range(min(place + _LONGEST_NOUN, len(stems)), place, -1):
        if named := meanings.role_named(tuple(stems[place:end])):
            return _Mention(place, end, *named)
    return None


def _attached(
    mentions: Sequence[_Mention], edge: int, words: Sequence[str], is_free: Sequence[bool], *, forwards: bool
) -> int:
    """How many hang on the name: after it by a possessive, before it by "of". Any others belong to a clause."""
    for count, mention in enumerate(mentions):
        between = words[edge : mention.start] if forwards else words[mention.end : edge]
        if forwards:
            is_joined = between[:1] == (_POSSESSIVE,) or (not between and not count and not mention.is_verb)
        else:
            is_joined = not any(is_free[mention.end : edge])
        if not is_joined:
            return count
        edge = mention.end if forwards else mention.start
    return len(mentions)


def _steps(mention: _Mention, is_before: bool, question: Question, meanings: Meanings) -> list[Step]:
    spoken = [stem(word) for word in question.words[mention.start : mention.end]]
    cues = np.array([cue.term in spoken for cue in question.cues], dtype=np.float32)
    role = mention.role
    if not cues.any():
        return []
    if role is None or not role.steps:
        return [Step(cues, role, mention.is_verb and is_before)]
    first, *others = (Step(cues, meanings.ontology.predicates[name]) for name in role.steps)
    if question.words[mention.start - 1] == _ONE_GENERATION_MORE:
        cues += [cue.word == _ONE_GENERATION_MORE for cue in question.cues]
        return [first, first, *others]
    return [first._replace(compound=role), *others]
