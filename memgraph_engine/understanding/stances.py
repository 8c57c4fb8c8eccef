"""How a clause is meant: as so now, a change, the past, a plan, or one more of a kind."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.instants import to_datetime
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.clauses import Clause, Mood, Tense
from memgraph_engine.understanding.scene import Entity, Scene
from memgraph_engine.understanding.vocabulary import Slot


def _phrases(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


ADDS = _phrases(
    r"also|as well|in addition|additionally|on the side|on top of|alongside|volunteer\w*|another|a second|too(?! \w)"
)
CHANGES = _phrases(
    r"now|rn|nowadays|these days|from (?:here|today|this)|as of|going forward|henceforth|with effect from|for good"
    r"|instead|in place of|in (?:his|her|its|their) (?:place|stead)|any ?more|no (?:more|longer)|officially"
    r"|this (?:year|term|semester|season)|(?:take[ns]?|taking|took) over|replace\w*|successor"
    r"|first (?:day|night|week|shift|\w+ with)"
)
WISHES = _phrases(r"dream\w*|daydream\w*|someday|one day|wish")
REMINISCES = _phrases(
    r"back (?:in(?= (?:\d|the day|the \w+s|\w+ty|school|college|uni))|when|then)"
    r"|(?:years|decades|ages) (?:ago|back)|when (?:i|we) (?:was|were)|as a (?:kid|child|student|teen\w*)"
    r"|growing up|at the time|in those days|once upon|in my (?:youth|teens|\w+ties)"
)
_SPOKEN_YEAR = _phrases(
    r"in (?:nineteen|two thousand|twenty[ -](?:oh|ten|eleven|twelve|\w+teen)"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty-\w+"
    r"|the (?:early |late |mid-?)?(?:\w+ties|'?\d0s))|in '\d\d"
)
_FIRST_THING = _phrases(r"(?:my|our) (?:very )?(?:first|former|previous|old|childhood)")
SUPPOSES = _phrases(r"hypothetically|imagine|suppose|supposing|pretend|what if|let'?s say|in theory|jk|just kidding")
CORRECTS = re.compile(
    r"^\W*(?:(?:small |quick |a )?correction|(?:sorry|oops|no|wait|typo)\W+i mean[t]?|i meant|i misspoke|my mistake"
    r"|scratch that|i was wrong|i got that wrong)\b",
    re.IGNORECASE,
)
_TEMPORARY = _phrases(
    r"(?<!from )(?<!as of )(?:today|tonight|this (?:morning|afternoon|evening|week|weekend))|temporarily|yesterday"
    r"|last (?:night|week|weekend)|for (?:now|(?:the|a|a few|two) (?:day|night|week|weekend|holiday)s?)"
    r"|on (?:holiday|vacation)|rental|loaner|borrowed"
)
_AHEAD = _phrases(r"tomorrow|next \w+|soon|in (?:a|an|\w+|a few) (?:day|week|month|year)s?|someday|one day")
_BEHIND = _phrases(r"yesterday|ago|last (?:week|month|year)")
_HEDGES = _phrases(r"probably|apparently|supposedly|possibly|i think|i guess|i heard|not sure|sometimes|occasionally")
_IF = re.compile(r"\W*(?:\w+ )?if\b", re.IGNORECASE)
_DURATION = _phrases(r"since|for|always|now")


@dataclass(frozen=True, slots=True)
class Utterance:
    """A clause in its setting."""

    clause: Clause
    segment: str
    sentence: str
    scene: Scene

    @property
    def is_passing(self) -> bool:
        return _TEMPORARY.search(self.segment) is not None

    @property
    def names_a_change(self) -> bool:
        """It is worded as the future, yet of something that has changed: "Ana will be doing it from now on"."""
        is_ruled = self.clause.passive and self.clause.mood is Mood.UNREAL and CHANGES.search(self.segment) is not None
        is_arranged = (self.clause.mood is Mood.PLAN and self.clause.certain) or is_ruled
        return is_arranged and not _AHEAD.search(self.sentence)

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
            if clause.tense is Tense.PERFECT and _DURATION.search(self.segment):
                return Stance.HOLDS
            return None if passing else Stance.PAST
        if is_event and _BEHIND.search(self.segment):  # Whatever the tense: "last week we move".
            return Stance.CHANGED
        if _AHEAD.search(self.segment) and clause.verb != "be":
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
            elif _HEDGES.search(self.segment) or (_IF.match(self.segment) and self.clause.verb != "be"):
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
        or (bool(was_so) and (is_dated or _SPOKEN_YEAR.search(text) is not None))
        or (not CHANGES.search(text) and len(was_so) == len(heard) and _FIRST_THING.search(text) is not None)
        or any(s.clause.tense is Tense.FORMER and s.clause.arguments for s in heard)
    )


def ending(claim: Claim, *, incidental: bool = False) -> Claim:
    """The claim that ends this one. It is incidental beside a new value, which is then all that the fact is about."""
    return replace(claim, stance=Stance.NEGATED, incidental=incidental)


def slot_of(claim: Claim) -> Slot:
    return Slot(claim.predicate, claim.object_type, claim.exclusive)
