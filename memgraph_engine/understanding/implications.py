"""First values that no clause states: "Got the keys today. Hello, Bristol!", when no home is known.

The sentence classifier says which slot the message is about, and a phrase of the slot's type is the value.
"""

import re
from collections.abc import Sequence

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.understanding.candidates import Candidate, is_about_someone_else, is_own_named_thing
from memgraph_engine.understanding.clauses import Tense
from memgraph_engine.understanding.markers import CHANGES
from memgraph_engine.understanding.scene import Entity, Scene
from memgraph_engine.understanding.tagging import Part
from memgraph_engine.understanding.topics import topic_words
from memgraph_engine.understanding.vocabulary import Slot

_ON_TOPIC = 0.4
_JUST_GOT = re.compile(r"\b(?:just|only|recently) (?:got|bought|had|picked)\b", re.IGNORECASE)
_LEADS_TO_A_NAME = ("at", "in", "to", "on", "with", "under")


def implied_claims(scene: Scene, candidates: Sequence[Candidate]) -> tuple[int, list[Claim]] | None:
    """The segment that names the value, and the claim."""
    for each in candidates:
        if claims := _possession_claims(scene, each):
            return each.segment, claims
    fresh = [each for each in candidates if _could_be_new(scene, each)]
    if not fresh or (scene.is_dialogue and not CHANGES.search(scene.message.text)):
        return None
    scores, predicates = scene.change_scores, scene.vocabulary.ontology.predicates
    name = max(scores, key=lambda label: scores[label])
    if name not in predicates or scores[name] < _ON_TOPIC or (kind := predicates[name].object_type) is None:
        return None
    fit, best = max(((_suitability(scene, each, kind), each) for each in fresh), key=lambda pair: pair[0])
    if not fit or (holder := _holder(scene, best, name)) is None or scene.values(holder.name, name):
        return None
    return best.segment, best.said.claim(holder, Slot(name), scene.value(best.phrase, kind), Stance.CHANGED)


def _possession_claims(scene: Scene, candidate: Candidate) -> list[Claim]:
    """Whoever says "my Pixel 8", even in a question, has one. With no more signs, they may still have the old one."""
    phrase = candidate.phrase
    if not is_own_named_thing(phrase) or scene.was_known(phrase):
        return []
    kind = scene.kinds.among(phrase, ["device", "vehicle"], sure=True)
    if (predicate := scene.vocabulary.slot_for_type(kind)) is None:
        return []
    is_news = phrase.has("new") or _JUST_GOT.search(scene.message.text) is not None
    stance = Stance.HOLDS if is_news or not scene.values(scene.speaker.name, predicate.name) else Stance.DOUBTFUL
    return candidate.said.claim(scene.speaker, Slot(predicate.name), Entity(phrase.text, kind), stance)


def _could_be_new(scene: Scene, candidate: Candidate) -> bool:
    phrase = candidate.phrase
    if phrase.is_time or phrase.is_amount or (candidate.said.clause.fragment and scene.is_dialogue):
        return False
    if not (
        phrase.is_name or phrase.called or scene.kinds.listed(phrase) in ("occupation", "diet") or scene.is_caseless
    ):
        return False
    return not scene.was_known(phrase)


def _suitability(scene: Scene, candidate: Candidate, kind: str) -> float:
    """1 for a phrase of the type, a half for a name that could be, and 0 otherwise."""
    phrase, kinds = candidate.phrase, scene.kinds
    if (phrase.owner and not phrase.is_name) or (phrase.called and kind != "person") or _is_incidental(candidate, kind):
        return 0
    if kind in ("occupation", "diet"):
        is_vague = len(phrase.core) == 1 and kinds.is_common_noun(phrase)
        return float(not is_vague and not phrase.is_plural and kinds.of(phrase, sure=True) == kind)
    named = phrase.is_name or bool(phrase.called)
    if not named and not (scene.is_caseless and phrase.is_bare and candidate.preposition in _LEADS_TO_A_NAME):
        return 0
    if phrase.head.part is Part.NOUN and kind == "place" and len(phrase.words) > 1 and phrase.determiner:
        return 0
    if kinds.fits(phrase, kind) and not kinds.is_common_noun(phrase):
        return 1
    leads_to_it = candidate.preposition in _LEADS_TO_A_NAME if named else candidate.preposition == "at"
    if kind in ("car", "phone", "laptop"):
        leads_to_it = named and phrase.determiner is not None and phrase.words[-1].part is not Part.NOUN
    return 0.5 * (leads_to_it and kinds.admits(phrase, kind) and (named or kind == "organization"))


def _is_incidental(candidate: Candidate, kind: str) -> bool:
    """It is where somebody came from, whom they were with, or where another's things are."""
    clause = candidate.said.clause
    if candidate.preposition == "near" or (
        kind == "place" and candidate.phrase is not clause.subject and _is_a_venue(candidate)
    ):
        return True
    if candidate.preposition == "from" and kind in ("place", "person"):
        return True
    if candidate.preposition == "with" and clause.tense is Tense.PAST and kind == "person":
        return True
    owners = (each.phrase.owner for each in clause.arguments if each.phrase.owner is not None)
    return kind == "place" and any(not owner.is_speaker for owner in owners)


def _is_a_venue(candidate: Candidate) -> bool:
    """As in "our office in Lille": the place is that of something that is not a home."""
    clause = candidate.said.clause
    if clause.subject is None or not any(each.phrase is candidate.phrase for each in clause.fronted):
        return False
    return candidate.said.scene.kinds.listed(clause.subject) == "organization"


def _holder(scene: Scene, candidate: Candidate, predicate: str) -> Entity | None:
    """Whose slot it is: somebody's who is named and has one, or else the speaker's, if nobody else is in view."""
    said = topic_words(scene.message.text)
    for known in reversed(scene.earlier):
        claim = known.claim
        if claim.predicate == predicate and claim.subject != scene.speaker.name and said & topic_words(claim.subject):
            return Entity(claim.subject, claim.subject_type)
    if is_about_someone_else(scene, candidate):
        return None
    return scene.home if scene.vocabulary.is_under(predicate, "deployed_on", "database") else scene.speaker
