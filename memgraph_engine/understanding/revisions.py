"""Changes found by comparing a message with what is known, however either was worded.

A known claim is revised when the message is on its topic and names a value of the same kind. Words of change and
a mention of the old value add to the evidence. Middling evidence gives a doubtful claim, which ends nothing.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.words import name_key
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.candidates import Candidate, is_about_someone_else, kinship
from memgraph_engine.understanding.changes import replacement
from memgraph_engine.understanding.classifier import CHATTER, FACT
from memgraph_engine.understanding.clauses import Mood, Tense
from memgraph_engine.understanding.drafts import KnownClaim
from memgraph_engine.understanding.scene import Scene
from memgraph_engine.understanding.stances import CHANGES, Utterance, ending
from memgraph_engine.understanding.topics import topic_words

_SURE = 1.6
_DOUBTFUL = 1.5
_SHORTLIST = 4
_SHORT_TEXT_WORDS = 40
_MAX_RESEMBLANCE = 0.6
_NEAR = 0.2
_CONTRAST = re.compile(r"\bit(?:['’]?s| is) (?:[\w.]+ ){1,3}(?:who|that|I|we)\b", re.IGNORECASE)
_NEW_THING = re.compile(r"\bnew (\w+)", re.IGNORECASE)
_LASTING = ("name", "is_a", "pet", "comes_from", "visited", "founded", "relative", "friend", "neighbour", "likes",
            "allergic_to", "has_condition", "speaks", "took_part_in")  # fmt: skip
DEBUG = None


@dataclass(frozen=True, slots=True)
class _Overlap:
    """What a message has in common with a known claim."""

    known: KnownClaim
    slot: float
    """The share of the slot's words that it uses."""
    context: int
    """How many other words it shares with the claim's text."""
    shared: int
    """Both together."""
    names_value: bool
    leaves_value: bool

    @property
    def weight(self) -> float:
        return 0.85 * self.slot + 0.2 * min(self.context, 3) + 0.25 * self.names_value + 0.5 * self.leaves_value


def revised_claims(
    scene: Scene, candidates: Sequence[Candidate], heard: Sequence[Utterance], stated: Sequence[Claim], *, recalls: bool
) -> tuple[int, list[Claim]] | None:
    """The segment that names the new value, and the claims. `recalls`: the message is about long ago."""
    text = scene.message.text
    said_words = topic_words(text)
    left = _left_behind(scene, heard, stated)
    open_to_change = (known for known in scene.earlier if _could_change(scene, known, said_words))
    overlaps = [_overlap(scene, known, said_words, left) for known in open_to_change]
    shortlist = sorted((each for each in overlaps if _is_at_stake(scene, each)), key=lambda each: -each.weight)[:_SHORTLIST]
    cued = CHANGES.search(text) is not None or _CONTRAST.search(text) is not None or bool(left) or any(_tells_of_change(said) for said in heard)
    if cued and not scene.is_dialogue and any(each.phrase.is_name for each in candidates):
        shortlist += _near_in_meaning(scene, [each for each in overlaps if each not in shortlist])
    said_new = topic_words(" ".join(_NEW_THING.findall(text)))
    fills = [claim for claim in stated if claim.stance is not Stance.NEGATED and scene.is_exclusive(claim)]
    best: tuple[float, KnownClaim, Candidate] | None = None
    for overlap in shortlist:
        filled = {name_key(each.object or ""): each for each in fills if each.subject != overlap.known.claim.object}
        for candidate in candidates:
            own = filled.get(name_key(candidate.phrase.called or candidate.phrase.text))
            if (filled and own is None) or (own is not None and not _is_same_slot(scene, own, overlap.known.claim)):
                continue
            evidence = _evidence(scene, overlap, candidate, cued=cued or recalls or own is not None or bool(said_new & topic_words(f"{overlap.known.claim.predicate} {candidate.phrase.text}")))
            if best is None or evidence > best[0]:
                best = (evidence, overlap.known, candidate)
    if DEBUG is not None and best:
        DEBUG.append((round(best[0], 2), best[1].text, best[2].phrase.text))
    if best is None or best[0] < _DOUBTFUL - 0.1 * recalls:
        return None
    evidence, known, candidate = best
    filled = {name_key(each.object or ""): each for each in fills if each.subject != known.claim.object}
    if recalls:
        return None if filled else (candidate.segment, replacement(candidate.said, known.claim, candidate.phrase, Stance.PAST))
    if evidence < _SURE and (filled or not scene.is_exclusive(known.claim)):
        return None
    if filled:
        return candidate.segment, [ending(known.claim, incidental=True)]
    stance = Stance.CHANGED if evidence >= _SURE else Stance.DOUBTFUL
    return candidate.segment, replacement(candidate.said, known.claim, candidate.phrase, stance)


def _is_at_stake(scene: Scene, overlap: _Overlap) -> bool:
    claim = overlap.known.claim
    if overlap.leaves_value:
        return True
    if scene.is_dialogue or len(overlap.known.text.split()) > _SHORT_TEXT_WORDS:
        return scene.is_exclusive(claim) and overlap.slot == 1
    if scene.is_exclusive(claim):
        return overlap.weight >= 0.2
    accumulates = claim.predicate in scene.vocabulary.ontology.predicates
    return overlap.names_value or (not accumulates and (overlap.slot > 0 or overlap.context > 1))


def _near_in_meaning(scene: Scene, overlaps: Sequence[_Overlap]) -> list[_Overlap]:
    """Slots that the message may speak of in other words, as "teeth" does of the dentist."""
    named = [each for each in overlaps if scene.is_exclusive(each.known.claim) and scene.is_name(each.known.claim.object or "")]
    nearness = [(_nearness(scene, each.known.claim), each) for each in named[-40:]]
    return [each for near, each in sorted(nearness, key=lambda pair: -pair[0])[:2] if near >= _NEAR]


def _nearness(scene: Scene, claim: Claim) -> float:
    return scene.kinds.likeness(scene.message.text, claim.predicate.replace("_", " "))


def _evidence(scene: Scene, overlap: _Overlap, candidate: Candidate, *, cued: bool) -> float:
    known, clause = overlap.known, candidate.said.clause
    value = topic_words(candidate.phrase.called or candidate.phrase.text)
    is_figure = candidate.phrase.is_amount or candidate.phrase.is_time
    if not is_figure and (not value or value <= topic_words(known.text)):
        return 0
    if name_key(candidate.phrase.text) == name_key(known.claim.object or "") or is_about_someone_else(scene, candidate, known):
        return 0
    cued = cued or (candidate.is_result and overlap.slot == 1 and clause.verb != "be")
    repeats_value = overlap.names_value and not value & topic_words(known.claim.object or "")
    if not cued and (clause.tense is Tense.PAST or repeats_value or candidate.said.is_passing):
        return 0  # An occasion, or more about the value that holds.
    if not cued and not is_figure and overlap.shared < 2 and not _is_in_same_place(candidate, known.claim):
        return 0  # One word in common is too little when nothing speaks of change.
    alike = kinship(scene, candidate.phrase, known.claim)
    if overlap.leaves_value and candidate.preposition and not is_figure and not candidate.phrase.owner:
        alike = max(alike, 0.25)
    if not alike or not (cued or is_figure or candidate.phrase.is_name):
        return 0
    scores = scene.classify()
    change = min(max(1 - scores[CHATTER] - scores[FACT], 0.0), 1.0)
    resemblance = max(scene.kinds.likeness(scene.message.text, known.text), 1.4 * _nearness(scene, known.claim))
    in_same_place = _is_in_same_place(candidate, known.claim)
    return overlap.weight + alike + min(resemblance, _MAX_RESEMBLANCE) + 0.35 * cued + 0.3 * change + 0.1 * in_same_place


def _is_in_same_place(candidate: Candidate, claim: Claim) -> bool:
    return candidate.preposition is not None and claim.predicate.endswith(f"_{candidate.preposition}")


def _tells_of_change(said: Utterance) -> bool:
    verb = said.clause.verb
    is_change = verb in lexicon.ENDING or verb.split()[0] in lexicon.SWITCHING or verb in lexicon.SWITCHING or verb == "start"
    is_change = is_change or said.clause.written in ("gone", "died", "dead")
    is_put_away = said.clause.tense is not Tense.PRESENT and any(each in said.clause.particles for each in ("off", "down", "away"))
    return (is_change or is_put_away) and said.clause.mood is Mood.FACT and not said.clause.negated


def _left_behind(scene: Scene, heard: Sequence[Utterance], stated: Sequence[Claim]) -> set[str]:
    """The known values that the message says are over: "quit X", "off X", "instead of X"."""
    left = {claim.object or "" for claim in stated if claim.stance is Stance.NEGATED}
    for said in heard:
        if said.clause.verb in ("forget", "scrap") and (dropped := said.clause.after(None)) and said.clause.mood is Mood.REQUEST:
            left |= {claim.object or "" for claim in scene.claims_naming(dropped)}
        for each in said.clause.arguments if said.clause.mood is Mood.FACT else ():
            if each.preposition in ("off", "out of", "instead of"):
                left |= {c.object or "" for c in scene.claims_naming(each.phrase) if c.object_type != "place"}
    return left


def _could_change(scene: Scene, known: KnownClaim, said_words: frozenset[str]) -> bool:
    claim = known.claim
    if claim.incidental or scene.vocabulary.is_under(claim.predicate, *_LASTING):
        return False
    verb = claim.predicate.split("_")[0]
    if not scene.is_exclusive(claim) and (verb.endswith("ed") or verb in lexicon.IRREGULAR_PASTS):
        return False  # What happened stays so.
    return claim.subject in (scene.speaker.name, scene.home.name) or bool(said_words & topic_words(claim.subject))


def _is_same_slot(scene: Scene, new: Claim, old: Claim) -> bool:
    """Whether a slot that the message names could be one that was told before in other words."""
    known = scene.vocabulary.ontology.predicates
    if new.subject != old.subject or (old.predicate in known and (new.predicate in known or scene.is_exclusive(old))):
        return False
    return not scene.is_exclusive(old) or topic_words(new.predicate) <= topic_words(old.predicate)


def _overlap(scene: Scene, known: KnownClaim, said_words: frozenset[str], left: set[str]) -> _Overlap:
    claim = known.claim
    value = topic_words(claim.object or "")
    slot = topic_words(claim.predicate) or (value if claim.object_type == "amount" else frozenset())
    share = len(slot & said_words) / len(slot) if slot else 0.0
    if predicate := scene.vocabulary.ontology.predicates.get(claim.predicate):
        # Its own verbs have had their say in the clauses; only a noun for it is news here.
        share = 0.7 * any((words := topic_words(noun)) and words <= said_words for noun in predicate.nouns)
    is_figure = claim.object_type in ("time", "amount")
    unnamed = value if not is_figure else frozenset()
    context = (topic_words(known.text) & said_words) - unnamed - slot - topic_words(claim.subject)
    names_value = not is_figure and 2 * len(value & said_words) >= max(len(value), 1)
    return _Overlap(known, share, len(context), len(context | (slot & said_words)), names_value, claim.object in left)
