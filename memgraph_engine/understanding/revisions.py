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
from memgraph_engine.understanding.clauses import Mood, Tense
from memgraph_engine.understanding.drafts import KnownClaim
from memgraph_engine.understanding.scene import Scene
from memgraph_engine.understanding.stances import CHANGES, Utterance, ending
from memgraph_engine.understanding.topics import topic_words

_SURE = 1.55
_DOUBTFUL = 1.45
_SHORTLIST = 4
_SHORT_TEXT_WORDS = 40
_MAX_RESEMBLANCE = 0.6
_NEAR = 0.2
_CONTRAST = re.compile(r"\bit(?:['’]?s| is) (?:[\w.]+ ){1,3}(?:who|that|I|we)\b", re.IGNORECASE)
_NEW_THING = re.compile(r"\bnew (\w+)", re.IGNORECASE)
_LASTING = ("name", "is_a", "pet", "comes_from", "visited", "founded", "relative", "friend", "neighbour", "likes",
            "allergic_to", "has_condition", "speaks", "took_part_in")  # fmt: skip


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
    left = _left_behind(scene, heard, stated)
    cued = bool(CHANGES.search(text) or _CONTRAST.search(text) or left) or any(map(_tells_of_change, heard))
    by_meaning = cued and not scene.is_dialogue and any(each.phrase.is_name for each in candidates)
    said_new = topic_words(" ".join(_NEW_THING.findall(text)))
    puts_away = any(map(_puts_away, heard))
    readings = []
    for overlap in _shortlist(scene, left, by_meaning=by_meaning):
        held = overlap.known.claim
        for candidate, restates in _contenders(scene, candidates, stated, held):
            is_new = bool(said_new & topic_words(f"{held.predicate} {candidate.phrase.text}"))
            signalled = cued or recalls or restates or is_new or (puts_away and overlap.names_value)
            readings.append((_evidence(scene, overlap, candidate, cued=signalled), held, candidate, restates))
    if not readings:
        return None
    evidence, held, candidate, restates = max(readings, key=lambda reading: reading[0])
    if restates:  # A clause has already stated the new value, under a name of its own.
        return (candidate.segment, [ending(held, incidental=True)]) if evidence >= _SURE and not recalls else None
    if recalls and evidence >= _DOUBTFUL:
        stance = Stance.PAST
    elif evidence >= _SURE:
        stance = Stance.CHANGED
    elif evidence >= _DOUBTFUL and scene.is_exclusive(held):
        stance = Stance.DOUBTFUL
    else:
        return None
    return candidate.segment, replacement(candidate.said, held, candidate.phrase, stance)


def _shortlist(scene: Scene, left: set[str], *, by_meaning: bool) -> list[_Overlap]:
    said_words = topic_words(scene.message.text)
    open_to_change = (known for known in scene.earlier if _could_change(scene, known, said_words))
    overlaps = [_overlap(scene, known, said_words, left) for known in open_to_change]
    at_stake = sorted((each for each in overlaps if _is_at_stake(scene, each)), key=lambda each: -each.weight)
    chosen = at_stake[:_SHORTLIST]
    return chosen + (_near_in_meaning(scene, [each for each in overlaps if each not in chosen]) if by_meaning else [])


def _contenders(
    scene: Scene, candidates: Sequence[Candidate], stated: Sequence[Claim], held: Claim
) -> list[tuple[Candidate, bool]]:
    """Those that could replace `held`, each with whether a clause has already put it in a slot."""
    fills = [c for c in stated if c.stance is not Stance.NEGATED and scene.is_exclusive(c) and c.subject != held.object]
    if not fills:
        return [(candidate, False) for candidate in candidates]
    values = {name_key(claim.object or "") for claim in fills if _is_same_slot(scene, claim, held)}
    return [(each, True) for each in candidates if name_key(each.phrase.called or each.phrase.text) in values]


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
    named = [
        each
        for each in overlaps
        if scene.is_exclusive(each.known.claim) and scene.is_name(each.known.claim.object or "")
    ]
    nearness = [(_nearness(scene, each.known.claim), each) for each in named[-40:]]
    return [each for near, each in sorted(nearness, key=lambda pair: -pair[0])[:2] if near >= _NEAR]


def _nearness(scene: Scene, claim: Claim) -> float:
    return scene.kinds.likeness(scene.message.text, claim.predicate.replace("_", " "))


def _evidence(scene: Scene, overlap: _Overlap, candidate: Candidate, *, cued: bool) -> float:
    known, phrase = overlap.known, candidate.phrase
    cued = cued or (candidate.is_result and overlap.slot == 1 and candidate.said.clause.verb != "be")
    if not _is_fresh(scene, overlap, candidate) or not (cued or _restates(overlap, candidate)):
        return 0
    alike = kinship(scene, phrase, known.claim)
    if overlap.leaves_value and candidate.preposition and not (phrase.is_amount or phrase.is_time or phrase.owner):
        alike = max(alike, 0.25)
    if not alike:
        return 0
    resemblance = max(scene.kinds.likeness(scene.message.text, known.text), 1.4 * _nearness(scene, known.claim))
    signs = 0.35 * cued + 0.3 * scene.sounds_like_change() + 0.1 * _is_in_same_place(candidate, known.claim)
    return overlap.weight + alike + min(resemblance, _MAX_RESEMBLANCE) + signs


def _is_fresh(scene: Scene, overlap: _Overlap, candidate: Candidate) -> bool:
    """It is not the old value again, nor somebody else's, nor something that has another place in the memory."""
    known, phrase = overlap.known, candidate.phrase
    if not (phrase.is_amount or phrase.is_time):
        if topic_words(phrase.called or phrase.text) <= topic_words(known.text):
            return False
        if overlap.slot < 1 and not overlap.names_value and scene.was_known(phrase):
            return False
    is_same = name_key(phrase.text) == name_key(known.claim.object or "")
    return not is_same and not is_about_someone_else(scene, candidate, known)


def _restates(overlap: _Overlap, candidate: Candidate) -> bool:
    """With no word of change, only the same standing fact with another name or figure counts."""
    phrase, held = candidate.phrase, overlap.known.claim
    repeats_value = overlap.names_value and not topic_words(phrase.text) & topic_words(held.object or "")
    if candidate.said.clause.tense is Tense.PAST or candidate.said.is_passing or repeats_value:
        return False
    if phrase.is_amount or phrase.is_time:
        return True
    return phrase.is_name and ((overlap.shared > 1 and overlap.slot >= 0.5) or _is_in_same_place(candidate, held))


def _is_in_same_place(candidate: Candidate, claim: Claim) -> bool:
    return candidate.preposition is not None and claim.predicate.endswith(f"_{candidate.preposition}")


def _tells_of_change(said: Utterance) -> bool:
    clause = said.clause
    if clause.mood is not Mood.FACT or clause.negated:
        return False
    is_change = (
        clause.verb in (*lexicon.ENDING, *lexicon.SWITCHING, "start") or clause.verb.split()[0] in lexicon.SWITCHING
    )
    return (is_change and (clause.tense is not Tense.PRESENT or clause.passive)) or clause.written in ("gone", "died")


def _puts_away(said: Utterance) -> bool:
    """As in "was switched off" and "went away"."""
    clause = said.clause
    is_done = (
        clause.mood is Mood.FACT and not clause.negated and (clause.tense is not Tense.PRESENT or clause.verb == "be")
    )
    return is_done and any(particle in clause.particles for particle in ("off", "down", "away"))


def _left_behind(scene: Scene, heard: Sequence[Utterance], stated: Sequence[Claim]) -> set[str]:
    """The known values that the message says are over: "quit X", "off X", "instead of X"."""
    left = {claim.object or "" for claim in stated if claim.stance is Stance.NEGATED}
    for said in heard:
        if (
            said.clause.verb in ("forget", "scrap")
            and (dropped := said.clause.after(None))
            and said.clause.mood is Mood.REQUEST
        ):
            left |= {claim.object or "" for claim in scene.claims_naming(dropped)}
        for each in said.clause.arguments if said.clause.mood is Mood.FACT else ():
            if each.preposition in ("off", "out of", "instead of"):
                left |= {c.object or "" for c in scene.claims_naming(each.phrase) if c.object_type != "place"}
    return left


def _could_change(scene: Scene, known: KnownClaim, said_words: frozenset[str]) -> bool:
    claim = known.claim
    if claim.incidental or scene.vocabulary.is_under(claim.predicate, *_LASTING):
        return False
    if claim.exclusive is False and claim.object_type == "person":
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
