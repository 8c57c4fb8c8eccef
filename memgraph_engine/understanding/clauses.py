"""Clauses: who does what to what, when, and whether it is said as a fact."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise

from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.phrases import Phrase, pronoun, read_phrase
from memgraph_engine.understanding.segments import Segment
from memgraph_engine.understanding.tagging import NOMINAL, Part, Word

_I, _IT, _WHO = pronoun("I"), pronoun("it"), pronoun("who")
_FINITE = ("VBZ", "VBP", "VBD")


class Mood(Enum):
    FACT = auto()
    PLAN = auto()
    UNREAL = auto()
    """A supposition, a guess, or what somebody wishes."""
    QUESTION = auto()
    REQUEST = auto()


class Tense(Enum):
    PRESENT = auto()
    ONGOING = auto()
    PERFECT = auto()
    PAST = auto()
    FORMER = auto()
    """As in "used to"."""


@dataclass(frozen=True, slots=True)
class Argument:
    preposition: str | None
    phrase: Phrase
    listed: bool = False
    """It follows "and" or a comma, and shares the place of the argument before it."""


@dataclass(slots=True)
class Clause:
    subject: Phrase | None
    verb: str
    """The base form, with its particle: "give up"."""
    written: str = ""
    mood: Mood = Mood.FACT
    tense: Tense = Tense.PRESENT
    passive: bool = False
    negated: bool = False
    certain: bool = False
    """A plan with "will" and not with "want to"."""
    begins: bool = False
    """As in "started working"."""
    fragment: bool = False
    """It has no verb, and is read as if it began with "I am"."""
    arguments: list[Argument] = field(default_factory=list)
    describes: Phrase | None = None
    """The phrase of which it is a relative clause: the vet in "the vet we use is Ana"."""
    particles: list[str] = field(default_factory=list)
    """The little words straight after the verb, whether or not a phrase follows."""
    fronted: list[Argument] = field(default_factory=list)
    """Phrases before the verb, beside the subject."""

    def after(self, *prepositions: str | None) -> Phrase | None:
        """The first argument with one of these prepositions that is not a time."""
        fitting = (each.phrase for each in self.arguments if each.preposition in prepositions)
        return next((phrase for phrase in fitting if not phrase.is_time), None)

    def all_after(self, preposition: str | None) -> list[Phrase]:
        """The same, with those that are listed after it."""
        found: list[Phrase] = []
        for each in self.arguments:
            if each.preposition == preposition and not each.phrase.is_time and (each.listed or not found):
                found.append(each.phrase)
        return found


def read_clauses(words: Sequence[Word], segment: Segment, roles: Container[str]) -> list[Clause]:
    clauses: list[Clause] = []
    current = Clause(_I, "be", fragment=True)
    preposition: str | None = None
    joint: Word | None = None  # A conjunction, comma or relative since the last phrase.
    index = 0
    while index < len(words):
        word = words[index]
        if word.part in (Part.VERB, Part.MODAL) and not _is_gerund(words, index, preposition):
            following = Clause(None, "")
            index = _read_verbs(words, index, following)
            following.particles = [
                each.lower for each in words[index : index + 1] if each.part in (Part.PARTICLE, Part.PREPOSITION)
            ]
            _link(current, following, word, joint, preposition)
            if not current.fragment:
                clauses.append(current)
            current, preposition, joint = following, None, None
        elif _opens_phrase(word) and (found := read_phrase(words, index, roles)):
            phrase, index = found
            listed = joint is not None and joint.lower in ("and", "or", ",") and preposition is None
            if listed and current.arguments:
                preposition = current.arguments[-1].preposition
            current.arguments.append(Argument(preposition, phrase, listed))
            current.negated |= phrase.determiner == "no" and len(current.arguments) == 1
            preposition, joint = None, None
        else:
            if word.part is Part.PREPOSITION:
                preposition = f"{words[index - 1].lower} of" if _is_compound_of(words, index) else word.lower
            elif word.part is Part.PARTICLE and not current.fragment and " " not in current.verb:
                current.verb += f" {word.lower}"
            elif word.part in (Part.CONJUNCTION, Part.RELATIVE) or word.text == ",":
                joint = joint if joint is not None and word.lower == "then" else word
            elif word.lower == "not" and current.arguments:
                preposition = "not"
            elif _negates(word):
                current.negated = True
            index += 1
    clauses.append(current)
    _set_moods(clauses, words, segment)
    return clauses


def _opens_phrase(word: Word) -> bool:
    return word.part in NOMINAL or word.part in (Part.PRONOUN, Part.DETERMINER, Part.VERB)


def _negates(word: Word) -> bool:
    return word.lower in lexicon.NEGATIONS or (word.lower == "longer" and word.part is Part.ADVERB)


def _is_compound_of(words: Sequence[Word], index: int) -> bool:
    return index > 0 and words[index].lower == "of" and words[index - 1].lower in ("instead", "out")


def _is_gerund(words: Sequence[Word], index: int, preposition: str | None) -> bool:
    """An -ing form that names an activity, as in "I enjoy rowing"."""
    if words[index].tag != "VBG" or words[index].lemma == "be" or index == 0:
        return False
    return preposition is not None or words[index - 1].part in (Part.VERB, Part.PARTICLE, Part.CONJUNCTION)


def _read_verbs(words: Sequence[Word], index: int, clause: Clause) -> int:
    """Read a chain such as "have not been working" or "want to start running" into `clause`; the index after it."""
    last: Word | None = None
    while index < len(words):
        word = words[index]
        if word.part is Part.MODAL:
            if word.lemma != "can" and word.lemma != "must":
                clause.mood = Mood.PLAN if word.lemma in ("will", "shall") else Mood.UNREAL
                clause.certain = clause.mood is Mood.PLAN
        elif word.part is Part.ADVERB:
            clause.negated |= _negates(word)
        elif word.part is Part.VERB and (last is None or _governs(last, word, None, words[index + 1 :], clause)):
            if last is None and (word.tag in ("VBD", "VBN") or word.lower in lexicon.IRREGULAR_PASTS - {"put", "cut"}):
                clause.tense = Tense.PAST
            last = word
        elif not (
            last is not None
            and word.lower in ("to", "about", "of", "on", "up")
            and index + 1 < len(words)
            and words[index + 1].part is Part.VERB
            and _governs(last, words[index + 1], word.lower, words[index + 2 :], clause)
        ):
            break
        else:
            index += 1
            last = words[index]
        index += 1
    clause.verb, clause.written = (last.lemma, last.lower) if last else ("do", "do")
    return index


def _governs(first: Word, second: Word, joint: str | None, rest: Sequence[Word], clause: Clause) -> bool:
    """Whether `first` only says how to take `second`. If so, that is recorded in `clause`."""
    verb = f"{first.lemma} up" if joint == "up" else first.lemma
    ongoing = second.tag == "VBG"
    if joint is None and verb in lexicon.AUXILIARIES and (verb != "get" or not ongoing):
        if verb == "have" and clause.tense is Tense.PRESENT:
            clause.tense = Tense.PERFECT
        elif ongoing and clause.tense is not Tense.PAST:
            clause.tense = Tense.ONGOING
        clause.passive = verb in ("be", "get") and not ongoing
        return True
    if not (ongoing or joint == "to"):
        return False
    if first.lower == "used" and joint == "to" and not ongoing:
        clause.tense = Tense.FORMER
    elif first.lower in ("going", "about") or (verb == "have" and joint == "to"):
        clause.mood = Mood.PLAN
    elif verb in ("like", "love", "hate", "prefer") and clause.mood is Mood.FACT:
        return False
    elif verb in lexicon.INTENDING or verb == "decide":
        clause.mood = Mood.PLAN if clause.mood is Mood.FACT else clause.mood
    elif ongoing and (not rest or rest[0].part is Part.ADVERB or rest[0].lower in ("last", "this")):
        return False  # "started running": the activity is the object.
    elif verb in lexicon.STOPPING:
        clause.negated, clause.tense = True, Tense.PRESENT
    elif verb in lexicon.BEGINNING:
        clause.begins = True
    else:
        return False
    return True


def _link(before: Clause, clause: Clause, verb: Word, joint: Word | None, preposition: str | None) -> None:
    """Find the subject of `clause` in what came before it."""
    arguments = before.arguments
    if before.fragment:
        direct = [each for each in arguments if each.preposition is None]
        timeless = [each for each in direct if not each.phrase.is_time or each.phrase.owner] or direct
        pronouns = [each for each in timeless if each.phrase.pronoun in lexicon.SUBJECT_PRONOUNS]
        chosen = pronouns[-1] if pronouns else timeless[0] if timeless else None
        if chosen is not None:
            clause.subject = chosen.phrase
            clause.fronted = [each for each in arguments if each is not chosen]
            opener = arguments[0]
            is_relative = opener is not chosen or (joint is not None and joint.part is Part.RELATIVE)
            if (
                is_relative
                and opener.preposition is None
                and opener.phrase.determiner == "the"
                and not opener.phrase.is_time
            ):
                clause.describes = opener.phrase
        elif joint is not None and joint.lower in lexicon.RELATIVES:
            clause.subject = _WHO if joint.lower == "who" else _IT
        elif verb.tag == "VBG":
            clause.subject, clause.tense = _I, Tense.ONGOING
        clause.negated |= before.negated
        return
    if before.describes is not None and joint is None and verb.tag in _FINITE:
        clause.subject = _described(before, before.describes)
        before.mood = Mood.UNREAL  # It only says which one is meant.
        return
    if before.subject is _I and before.tense is Tense.ONGOING and verb.lower in ("is", "was", "has") and joint is None:
        clause.subject, before.subject = _IT, None  # "Walking to work is cheap": the first clause is the subject.
        return
    if joint is not None and joint.part is Part.RELATIVE and arguments:
        clause.subject = arguments[-1].phrase
    elif joint is not None:
        clause.subject = before.subject
        if before.tense is Tense.PERFECT and clause.tense is Tense.PAST:
            clause.tense = Tense.PERFECT
    elif preposition == "to":
        clause.subject, clause.mood = before.subject, Mood.UNREAL
    elif arguments and (verb.tag in _FINITE or verb.part is Part.MODAL):
        last = arguments[-1]
        if last.listed or last.preposition is None or last.phrase.pronoun in lexicon.SUBJECT_PRONOUNS:
            clause.subject = arguments.pop().phrase
    elif arguments:
        clause.subject = arguments[-1].phrase
    if clause.mood is Mood.FACT and (before.verb in lexicon.REPORTING or (before.mood is not Mood.FACT and not joint)):
        clause.mood = Mood.UNREAL
    elif clause.mood is Mood.FACT and clause.subject is before.subject:
        clause.mood = before.mood


def _described(relative: Clause, phrase: Phrase) -> Phrase:
    """As one phrase: "the vet we use" is the vet, and "the man who cuts our hedge" the hedge man."""
    objects = [each.phrase for each in relative.arguments if not each.phrase.pronoun and not each.phrase.is_time]
    words = (*(objects[0].words if objects else ()), *phrase.words)
    return Phrase(tuple(replace(word, space=" ") for word in words), "the")


def _is_hedged(words: Sequence[Word]) -> bool:
    pairs = pairwise(words)
    all_but = any(word.lower in ("almost", "nearly") and after.part is Part.VERB for word, after in pairs)
    return all_but or any(word.lower in ("maybe", "perhaps") for word in words)


def _set_moods(clauses: list[Clause], words: Sequence[Word], segment: Segment) -> None:
    opening = [word for word in words if word.part not in (Part.ADVERB, Part.OTHER)][:2]
    if not opening:
        return
    first, main = opening[0], clauses[0]
    inverted = (first.part is Part.MODAL or first.lemma in ("be", "do", "have")) and main.subject is None
    relative = first.lower in lexicon.RELATIVES and segment.span[0] > 0 and not segment.question_mark
    is_third_person = first is words[0] and first.tag == "VBZ"  # "Grows chard" is no order.
    mood = None
    if (
        inverted
        or (first.lower in lexicon.QUESTION_WORDS and not (relative and main.subject is not None))
        or (segment.question_mark and (main.fragment or main.subject is None or len(clauses) == 1))
    ):
        mood = Mood.QUESTION
    elif (main.subject is None and first.part is Part.VERB and first.tag != "VBG" and not is_third_person) or (
        segment.link == "please" and not (main.subject and main.subject.is_speaker and not main.fragment)
    ):
        mood = Mood.REQUEST
    elif segment.link in ("if", "unless", "until") or _is_hedged(words):
        mood = Mood.UNREAL
    if mood is not None:
        for clause in clauses:
            clause.mood = mood
