"""Changes found by comparing a message with what is known, however either was worded.

Each phrase that could be a new value is set against each claim that the message could be about, and a logistic
model weighs the signs. Middling odds give a doubtful claim, which ends nothing.
"""

import math
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.words import name_key, terms
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.bystanders import acts_alone
from memgraph_engine.understanding.candidates import Candidate, has_a_role, is_about_someone_else, is_same_sort
from memgraph_engine.understanding.changes import replacement
from memgraph_engine.understanding.clauses import Mood
from memgraph_engine.understanding.known_claims import KnownClaim
from memgraph_engine.understanding.overlaps import Overlap, shortlist
from memgraph_engine.understanding.scene import Scene
from memgraph_engine.understanding.signs import (
    Signs,
    clause_signs,
    cue_signs,
    joint_signs,
    message_signs,
    slot_signs,
    value_signs,
)
from memgraph_engine.understanding.stances import Utterance, ending
from memgraph_engine.understanding.topics import topic_words

WEIGHTS_FILE = Path(__file__).with_name("revision_weights.toml")

_SURE = 0.58
_DOUBT = 0.07
_SURE_OF_THE_PAST = 0.4
_SURE_BETWEEN_PEOPLE = 0.85
_AS_IF_NEWS = {"past": 0.0, "word_of_change": 1.0, "change_in_clause": 1.0, "sounds_like_fact": 0.0, "uncued": 0.0,
               "uncued_open_slot": 0.0, "occasion": 0.0, "phrased_as_change": 0.5, "phrased_as_aside": 0.2}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Reading:
    """That the candidate has replaced the known value."""

    known: KnownClaim
    candidate: Candidate
    restates: bool
    """A clause has already put the candidate in a slot of another name."""
    signs: Signs


def revised_claims(
    scene: Scene, candidates: Sequence[Candidate], heard: Sequence[Utterance], stated: Sequence[Claim], *, recalls: bool
) -> tuple[int, list[Claim]] | None:
    """The segment that names the new value, and the claims. `recalls`: the message is about long ago."""
    found = readings(scene, candidates, heard, stated)
    weighed = ((_chance(each.signs | _AS_IF_NEWS if recalls else each.signs), each) for each in found)
    chance, best = max(weighed, key=lambda pair: pair[0], default=(0.0, None))
    sure = _SURE_BETWEEN_PEOPLE if scene.is_dialogue else _SURE_OF_THE_PAST if recalls else _SURE
    if best is None or chance < sure - _DOUBT:
        return None
    held, candidate = best.known.claim, best.candidate
    if best.restates:
        return (candidate.segment, [ending(held, incidental=True)]) if chance >= sure and not recalls else None
    if chance >= sure:
        stance = Stance.PAST if recalls else Stance.CHANGED
        return candidate.segment, replacement(candidate.said, held, candidate.phrase, stance)
    if recalls or scene.is_dialogue or not scene.is_exclusive(held):
        return None
    if any(
        claim.object == candidate.phrase.text and claim.predicate in scene.vocabulary.ontology.predicates
        for claim in stated
    ):
        return None  # A clause has said what it is, which outweighs a guess.
    # Incidental, so that a wrong guess cannot take its fact with it when the slot next changes.
    guesses = replacement(candidate.said, held, candidate.phrase, Stance.DOUBTFUL)
    return candidate.segment, [replace(claim, incidental=True) for claim in guesses]


def readings(
    scene: Scene, candidates: Sequence[Candidate], heard: Sequence[Utterance], stated: Sequence[Claim]
) -> Iterator[Reading]:
    overlaps = shortlist(scene, _left_behind(scene, heard, stated))
    for overlap in overlaps:
        if _is_news_of_another(scene, heard, overlap.known):
            continue
        contenders = _contenders(scene, candidates, stated, overlap.known.claim)
        cues = cue_signs(scene, heard, overlap)
        if not scene.is_exclusive(overlap.known.claim) and not any(cues.values()):
            contenders = [
                (each, restates) for each, restates in contenders if restates or _has_one_value(each, overlap.known)
            ]
        if not (fresh := [pair for pair in contenders if _is_fresh(scene, overlap, pair[0])]):
            continue
        shared = cues | message_signs(scene) | slot_signs(scene, heard, overlap, overlaps[0])
        for candidate, restates in fresh:
            signs = shared | value_signs(scene, overlap, candidate) | clause_signs(scene, overlap, candidate)
            signs |= {"restates": restates} | joint_signs(signs, is_cued=any(cues.values()))
            yield Reading(overlap.known, candidate, restates, signs)


@cache
def _weights() -> dict[str, float]:
    return tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


def _chance(signs: Signs) -> float:
    return 1 / (1 + math.exp(-sum(weight * signs[name] for name, weight in _weights().items())))


def _is_news_of_another(scene: Scene, heard: Sequence[Utterance], known: KnownClaim) -> bool:
    own_words = topic_words(f"{known.text} {known.claim.predicate}")
    is_the_speakers = known.claim.subject == scene.speaker.name
    return is_the_speakers and bool(heard) and acts_alone(scene, heard[0].clause, scene.message.text, own_words)


def _contenders(
    scene: Scene, candidates: Sequence[Candidate], stated: Sequence[Claim], held: Claim
) -> list[tuple[Candidate, bool]]:
    """Those that could replace `held`, each with whether a clause has already put it in a slot."""
    fills = [c for c in stated if c.stance is not Stance.NEGATED and scene.is_exclusive(c) and c.subject != held.object]
    if not fills:
        return [(candidate, False) for candidate in candidates]
    values = {name_key(claim.object or "") for claim in fills if _could_be_same_slot(scene, claim, held)}
    return [(each, True) for each in candidates if name_key(each.phrase.called or each.phrase.text) in values]


def _could_be_same_slot(scene: Scene, new: Claim, old: Claim) -> bool:
    """Whether a slot that the message names could be one that was told before in other words."""
    known = scene.vocabulary.ontology.predicates
    if new.subject != old.subject or (old.predicate in known and new.predicate in known):
        return False
    if not scene.is_exclusive(old):
        return True
    new_words, old_words = topic_words(new.predicate), topic_words(old.predicate)
    if old.predicate in known:  # A "work laptop" is not the laptop.
        return not any(new_words > topic_words(noun) for noun in known[old.predicate].nouns if topic_words(noun))
    return new_words <= old_words or not new_words & old_words or new.stance is Stance.CHANGED


def _is_fresh(scene: Scene, overlap: Overlap, candidate: Candidate) -> bool:
    """It is not the old value again, nor somebody else's, nor something that has another place in the memory."""
    known, phrase = overlap.known, candidate.phrase
    if not is_same_sort(scene, phrase, known.claim) or name_key(phrase.text) == name_key(known.claim.object or ""):
        return False
    if not (phrase.is_amount or phrase.is_time):
        if topic_words(phrase.called or phrase.text) <= topic_words(known.text):
            return False
        if candidate.is_result and (known.claim.object_type or scene.is_name(known.claim.object or "")):
            return False
        if not overlap.slot and not overlap.names_value and has_a_role(scene, phrase):
            return False
    return not is_about_someone_else(scene, candidate, known)


def _has_one_value(candidate: Candidate, known: KnownClaim) -> bool:
    """With no word of change, "I get my beans from X" replaces and "I collect stamps from X" adds."""
    clause, phrase = candidate.said.clause, candidate.phrase
    others = [each.phrase for each in clause.arguments if each.phrase is not phrase]
    if phrase.is_amount or phrase.is_time:
        return all(each.is_time or set(terms(each.text)) <= set(terms(known.text)) for each in others)
    if candidate.preposition and (clause.passive or (clause.verb in lexicon.ACQUIRING and bool(others))):
        return True  # An arrangement or a supplier: "we're insured with X", "I buy flour from X".
    topics = [*others, *([clause.subject] if clause.subject else [])]
    definite = (each for each in topics if each.determiner == "the" or (each.owner and each.owner.is_speaker))
    return any(topic_words(each.text) & topic_words(known.claim.predicate) for each in definite)


def _left_behind(scene: Scene, heard: Sequence[Utterance], stated: Sequence[Claim]) -> set[str]:
    """The known values that the message says are over: "quit X", "off X", "instead of X"."""
    left = {claim.object or "" for claim in stated if claim.stance is Stance.NEGATED}
    for said in heard:
        clause = said.clause
        if clause.verb in ("forget", "scrap") and clause.mood is Mood.REQUEST and (dropped := clause.after(None)):
            left |= {claim.object or "" for claim in scene.claims_naming(dropped)}
        for each in clause.arguments if clause.mood is Mood.FACT else ():
            if each.preposition in ("off", "out of", "instead of"):
                left |= {c.object or "" for c in scene.claims_naming(each.phrase) if c.object_type != "place"}
    return left
