"""How a clause is meant: as so now, a change, the past, a plan, or one more of a kind."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.instants import to_datetime
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.clauses import Clause, Mood, Tense
from memgraph_engine.understanding.markers import (
    ADDS,
    AHEAD,
    BEHIND,
    CHANGES,
    DURATION,
    FIRST_THING,
    HEDGES,
    IF,
    REMINISCES,
    SPOKEN_YEAR,
    TEMPORARY,
)
from memgraph_engine.understanding.scene import Entity, Scene
from memgraph_engine.understanding.vocabulary import Slot


@dataclass(frozen=True, slots=True)
class Utterance:
    """A clause in its setting."""

    clause: Clause
    segment: str
    sentence: str
    scene: Scene

    @property
    def is_passing(self) -> bool:
        return TEMPORARY.search(self.segment) is not None

    @property
    def names_a_change(self) -> bool:
        """It is worded as the future, yet of something that has changed: "Ana will be doing it from now on"."""
        is_ruled = self.clause.passive and self.clause.mood is Mood.UNREAL and CHANGES.search(self.segment) is not None
        is_arranged = (self.clause.mood is Mood.PLAN and self.clause.certain) or is_ruled
        return is_arranged and not AHEAD.search(self.sentence)

    @property
    def stance(self) -> Stance | None:
        """None if it asserts no lasting state."""
        clause = self.clause
        if clause.mood is not Mood.FACT:
            return Stance.PLANNED if clause.mood is Mood.PLAN and not clause.negated else None
        if clause.tense is Tense.FORMER:
            return None if clause.negated else Stance.PAST
        is_event = clause.begins or clause.verb not in lexicon.STATIVE
        passing = self.is_passing
        if clause.negated:
            return None if clause.tense is Tense.PAST or (passing and not is_event) else Stance.NEGATED
        if clause.tense in (Tense.PAST, Tense.PERFECT):
            if REMINISCES.search(self.sentence):
                return Stance.PAST
            if is_event:
                return Stance.CHANGED
            if clause.tense is Tense.PERFECT and DURATION.search(self.segment):
                return Stance.HOLDS
            return None if passing else Stance.PAST
        if is_event and BEHIND.search(self.segment):  # Whatever the tense: "last week we move".
            return Stance.CHANGED
        if AHEAD.search(self.segment) and clause.verb != "be":
            return Stance.PLANNED
        if clause.tense is Tense.ONGOING and (clause.begins or clause.verb in (*lexicon.SWITCHING, "start", "join")):
            return Stance.PLANNED
        if CHANGES.search(self.segment):
            return Stance.CHANGED
        return None if passing and not clause.passive and clause.subject and clause.subject.pronoun else Stance.HOLDS

    def claim(self, subject: Entity, slot: Slot, value: Entity | None, stance: Stance | None = None) -> list[Claim]:
        """The claim that the clause makes of this slot, if it makes one."""
        inferred, stance = stance is None, stance or self.stance
        if stance is None or value is None or value.name == subject.name:
            return []
        ontology, predicate, exclusive = self.scene.vocabulary.ontology, slot.predicate, slot.exclusive
        single = ontology.is_exclusive(predicate) if exclusive is None else exclusive
        if stance is Stance.PAST and not single and inferred and self.clause.tense is not Tense.FORMER:
            return []  # "I loved that film" tells of an occasion, not of something that has ended.
        rivals = [each for each in self.scene.values(subject.name, predicate) if each.object != value.name]
        if stance is Stance.PAST and exclusive and not rivals and not REMINISCES.search(self.sentence):
            return []
        if single and rivals and stance in (Stance.HOLDS, Stance.CHANGED):
            if ADDS.search(self.segment):
                wider = (name for name in ontology.ancestors(predicate) if not ontology.is_exclusive(name))
                predicate, exclusive = next(wider, f"also_{predicate}"), None
            elif HEDGES.search(self.segment) or (IF.match(self.segment) and self.clause.verb != "be"):
                stance = Stance.DOUBTFUL
        kind = value.type or slot.object_type
        return [Claim(subject.name, predicate, value.name, stance, subject.type, kind, exclusive)]


def recalls_the_past(scene: Scene, heard: Sequence[Utterance]) -> bool:
    """The message is about long ago: it says so, or tells in the past tense how things stood in an earlier year."""
    text = scene.message.text
    this_year = to_datetime(scene.message.said_at).year
    is_dated = any(int(year) < this_year - 2 for year in re.findall(r"\b(?:19|20)\d\d\b", text))
    was_so = [s.clause for s in heard if s.clause.tense is Tense.PAST and s.clause.verb in lexicon.STATIVE]
    return (
        REMINISCES.search(text) is not None
        or (bool(was_so) and (is_dated or SPOKEN_YEAR.search(text) is not None))
        or (not CHANGES.search(text) and len(was_so) == len(heard) and FIRST_THING.search(text) is not None)
        or any(s.clause.tense is Tense.FORMER and s.clause.arguments for s in heard)
    )


def ending(claim: Claim, *, incidental: bool = False) -> Claim:
    """The claim that ends this one. It is incidental beside a new value, which is then all that the fact is about."""
    return replace(claim, stance=Stance.NEGATED, incidental=incidental)


def slot_of(claim: Claim) -> Slot:
    return Slot(claim.predicate, claim.object_type, claim.exclusive)
