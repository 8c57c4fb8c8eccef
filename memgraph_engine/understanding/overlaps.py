"""Which known claims a message could be about, and what it has in common with each."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.known_claims import KnownClaim
from memgraph_engine.understanding.markers import CHANGES
from memgraph_engine.understanding.scene import Scene
from memgraph_engine.understanding.topics import topic_words

_SHORTLIST = 4
_MAX_COMPARED = 40
_RELEVANT = 0.25
_SHORT_TEXT_WORDS = 40
_PLAINLY_ON_TOPIC = 0.45
_LASTING = ("name", "is_a", "pet", "comes_from", "visited", "founded", "relative", "friend", "neighbour", "likes",
            "allergic_to", "has_condition", "speaks", "took_part_in")  # fmt: skip


@dataclass(slots=True)
class Overlap:
    known: KnownClaim
    slot: float
    """The share of the slot's words that the message uses."""
    context: int
    """How many other words it shares with the claim's text."""
    names_value: bool
    leaves_value: bool
    names_holder: bool
    topic: float = 0.0
    """The sentence classifier's score for the predicate, if it has learnt that one."""
    nearness: float = 0.0
    """To the predicate in meaning, as "teeth" is near "dentist"."""

    @property
    def relevance(self) -> float:
        words = 0.6 * self.slot + 0.15 * min(self.context, 3) + 0.25 * self.names_value + 0.5 * self.leaves_value
        return words + 0.25 * self.names_holder + 1.5 * self.topic + self.nearness


def shortlist(scene: Scene, left: Collection[str]) -> list[Overlap]:
    """The most relevant first. `left`: the values that the message says are over."""
    said = topic_words(scene.message.text)
    predicates = {known.claim.predicate for known in scene.earlier}
    lasting = {name for name in predicates if name != "partner" and scene.vocabulary.is_under(name, *_LASTING)}
    open_to_change = (known for known in scene.earlier if known.claim.predicate not in lasting)
    overlaps = [_overlap(scene, known, said, left) for known in open_to_change if _could_change(scene, known, said)]
    at_stake = sorted((each for each in reversed(overlaps) if _is_at_stake(scene, each)), key=lambda e: -e.relevance)
    nearness = cache(lambda predicate: scene.kinds.likeness(scene.message.text, predicate.replace("_", " ")))
    for each in at_stake[:_MAX_COMPARED]:
        each.nearness = nearness(each.known.claim.predicate)
    relevant = (each for each in at_stake if each.relevance >= _RELEVANT)
    return sorted(relevant, key=lambda each: -each.relevance)[:_SHORTLIST]


def _could_change(scene: Scene, known: KnownClaim, said: frozenset[str]) -> bool:
    claim = known.claim
    is_in_view = claim.subject in (scene.speaker.name, scene.home.name) or said & topic_words(claim.subject)
    if not is_in_view and (scene.is_dialogue or not said & topic_words(claim.predicate)):
        return False
    if claim.incidental or (claim.exclusive is False and claim.object_type == "person"):
        return False
    if scene.is_exclusive(claim):
        return bool(is_in_view)
    verb = claim.predicate.split("_")[0]
    return not (verb.endswith("ed") or verb in lexicon.IRREGULAR_PASTS)  # What happened stays so.


def _is_at_stake(scene: Scene, overlap: Overlap) -> bool:
    claim = overlap.known.claim
    if overlap.leaves_value:
        return True
    if scene.is_dialogue or len(overlap.known.text.split()) > _SHORT_TEXT_WORDS:
        return scene.is_exclusive(claim) and (overlap.slot == 1 or overlap.topic >= _PLAINLY_ON_TOPIC)
    if scene.is_exclusive(claim):
        return True
    accumulates = claim.predicate in scene.vocabulary.ontology.predicates
    return overlap.names_value or (not accumulates and (overlap.slot > 0 or overlap.context > 0))


def _overlap(scene: Scene, known: KnownClaim, said: frozenset[str], left: Collection[str]) -> Overlap:
    claim = known.claim
    value = topic_words(claim.object or "")
    slot = topic_words(claim.predicate) or (value if claim.object_type == "amount" else frozenset())
    share = len(slot & said) / len(slot) if slot else 0.0
    if predicate := scene.vocabulary.ontology.predicates.get(claim.predicate):
        # Its own verbs have had their say in the clauses; only a noun for it is news here.
        share = 0.7 * any((words := topic_words(noun)) and words <= said for noun in predicate.nouns)
    is_figure = claim.object_type in ("time", "amount")
    unnamed = value if not is_figure else frozenset()
    context = (topic_words(known.text) & said) - unnamed - slot - topic_words(claim.subject)
    names_value = not is_figure and 2 * len(value & said) >= max(len(value), 1)
    # Between people a change needs a word that says so, and most turns are spared the classifier.
    is_weighed = predicate is not None and (not scene.is_dialogue or CHANGES.search(scene.message.text) is not None)
    topic = max(scene.change_scores.get(claim.predicate, 0.0), 0.0) if is_weighed else 0.0
    holder = topic_words(claim.subject)
    names_holder = claim.subject != scene.speaker.name and bool(holder) and holder <= said
    return Overlap(known, share, len(context), names_value, claim.object in left, names_holder, topic)
