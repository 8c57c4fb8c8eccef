"""Phrases that could be a new value, and how well each could stand in for an old one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.words import name_key
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.clauses import Argument, Mood
from memgraph_engine.understanding.known_claims import KnownClaim
from memgraph_engine.understanding.phrases import Phrase
from memgraph_engine.understanding.scene import Scene
from memgraph_engine.understanding.stances import Utterance
from memgraph_engine.understanding.tagging import Part
from memgraph_engine.understanding.topics import topic_words

_MAX_CANDIDATES = 8
_ALIKE = 0.35
_SPOKEN_FOR = ("relative", "friend", "neighbour", "pet", "likes", "comes_from", "visited", "manages")
_WHEREABOUTS = ("lives_in", "works_in", "works_at", "studies_at")
_HANDING_OVER = ("replace", "succeed", "hand", "pass", "give", "make", "refer", "become")
_PROP_NOUNS = ("people", "one", "folk", "guy", "person", "resident", "local", "man", "woman", "boy", "girl", "staff",
               "address", "life", "house", "flat", "apartment", "uniform")  # fmt: skip
_NOT_THE_VALUE = ("off", "not", "instead of", "out of", "than", "since", "like")


@dataclass(frozen=True, slots=True)
class Candidate:
    segment: int
    said: Utterance
    phrase: Phrase
    preposition: str | None
    is_result: bool = False
    """As green is in "painted my door green"."""


def find_candidates(scene: Scene, heard: Sequence[tuple[int, Utterance]], stated: Sequence[Claim]) -> list[Candidate]:
    """Names and figures first."""
    placed = (claim for claim in stated if _speaks_for_its_object(scene, claim))
    taken = {name_key(claim.object or "") for claim in placed} | scene.listeners
    found = []
    for segment, said in heard:
        for argument in _asserted(said):
            phrase, owner = argument.phrase, argument.phrase.owner
            if phrase.called and owner is not None:
                continue  # It comes with a role of its own.
            if owner is not None and owner.is_name and not scene.was_known(owner):  # "in the hands of Ana"
                found.append(Candidate(segment, said, owner, argument.preposition))
            if owner is not None and len(phrase.words) > 1 and not phrase.is_name:
                found.append(Candidate(segment, said, Phrase(phrase.words[-1:]), None, is_result=True))
            if len(phrase.words) == 2 and phrase.words[0].part is Part.NOUN and phrase.words[1].text.isdigit():
                found.append(Candidate(segment, said, Phrase(phrase.words[1:]), argument.preposition))  # "room 12"
            if phrase.is_name and len(phrase.words) > 1 and phrase.words[-1].text in _PROP_NOUNS:
                phrase = Phrase(phrase.words[:-1])
            if not (phrase.pronoun or argument.preposition in _NOT_THE_VALUE or name_key(phrase.text) in taken):
                found.append(Candidate(segment, said, phrase, argument.preposition))
    return sorted(found, key=lambda each: not (each.phrase.is_name or each.phrase.is_amount))[:_MAX_CANDIDATES]


def _speaks_for_its_object(scene: Scene, claim: Claim) -> bool:
    is_a_role = claim.object_type == "person" and claim.exclusive is False
    is_anothers = claim.subject != scene.speaker.name and scene.vocabulary.is_under(claim.predicate, *_WHEREABOUTS)
    return (
        is_a_role
        or is_anothers
        or claim.stance is Stance.NEGATED
        or scene.vocabulary.is_under(claim.predicate, *_SPOKEN_FOR)
    )


def _asserted(said: Utterance) -> list[Argument]:
    """The phrases of a clause that it speaks of as real."""
    clause, scene = said.clause, said.scene
    places = [*clause.fronted, *clause.arguments]
    if clause.mood is Mood.QUESTION and clause.subject is not None and is_own_named_thing(clause.subject):
        return [Argument(None, clause.subject)]
    if clause.mood is not Mood.FACT and not said.names_a_change:
        is_given = clause.mood is Mood.PLAN and clause.subject is not None and clause.subject.head.tag == "VBG"
        owned = [each for each in clause.arguments if is_own_named_thing(each.phrase)]
        return [] if clause.mood is Mood.UNREAL else owned + (clause.fronted if is_given else [])
    if clause.negated:
        return [each for each in places if each.preposition == "without"]
    is_outcry = clause.fragment and len(places) == 1 and places[0].preposition is None
    if is_outcry and (scene.is_dialogue or not (places[0].phrase.is_name or _is_figure(places[0].phrase))):
        return []
    named = _as_name(scene, clause.subject) if clause.subject else None
    return [*places, Argument(None, named)] if named else places


def _is_figure(phrase: Phrase) -> bool:
    return (phrase.is_time or phrase.is_amount) and _measure(phrase.text) is not None


def _as_name(scene: Scene, subject: Phrase) -> Phrase | None:
    """The subject if it is a name. A capital proves nothing there, but a noun would have an article."""
    if subject.is_name or subject.called or subject.has_title or (_is_figure(subject) and subject.is_time):
        return subject
    if scene.is_caseless and subject.is_bare and not scene.is_dialogue:
        return subject
    word = subject.words[0]
    if (
        subject.is_bare
        and len(subject.words) == 1
        and word.text.istitle()
        and word.tag in ("NN", "NNP")
        and not scene.kinds.listed(subject)
        and not scene.is_dialogue
    ):
        return Phrase((replace(word, part=Part.NAME),))
    return None


def is_own_named_thing(phrase: Phrase) -> bool:
    """As "my Pixel 8" is."""
    is_mine = phrase.owner is not None and phrase.owner.is_speaker
    return is_mine and phrase.is_name and not phrase.called and not phrase.has("old", "first", "last", "work", "other")


def is_about_someone_else(scene: Scene, candidate: Candidate, known: KnownClaim | None = None) -> bool:
    """The clause's subject is neither the speaker nor anybody in the known claim's text."""
    subject = candidate.said.clause.subject
    if subject is None or subject.text == candidate.phrase.text or subject.is_speaker:
        return False
    if subject.pronoun:
        if subject.pronoun in ("they", "them", "you") and not scene.is_dialogue:
            return False  # Said to an assistant, these seldom stand for anybody in particular.
        if subject.pronoun in ("they", "them"):  # "They gave me ..." is about the speaker.
            return not any(
                each.phrase.is_speaker or (each.phrase.owner and each.phrase.owner.is_speaker)
                for each in candidate.said.clause.arguments
            )
        is_theirs = known is not None and known.claim.subject != scene.speaker.name
        return subject.pronoun == "you" or (subject.pronoun in lexicon.THIRD_PERSON and not is_theirs)
    if known is not None and _is_their_own_doing(scene, candidate, known.claim):
        return True
    bearer = subject.owner if subject.owner is not None and not subject.owner.is_speaker else subject
    if known is not None and topic_words(bearer.called or bearer.text) & topic_words(
        f"{known.text} {known.claim.subject} {known.claim.predicate}"
    ):
        return subject.has("other")
    if scene.vocabulary.is_under(scene.vocabulary.slot(bearer).predicate, "served_by", "manager") and known:
        return False  # Landlords, doctors and bosses change things for the speaker.
    is_person = scene.vocabulary.slot(bearer).object_type == "person" or bearer.pronoun is not None
    return (
        is_person
        or (bearer.is_name and bearer.head.tag not in ("NNS", "NNPS"))
        or bearer.has("other", "team")
        or scene.find(bearer) is not None
    )


def _is_their_own_doing(scene: Scene, candidate: Candidate, held: Claim) -> bool:
    """What my editor does is no news of who my editor is."""
    clause, name = candidate.said.clause, held.object or ""
    if clause.subject is None or name_key(clause.subject.text) != name_key(name) or candidate.phrase.has_title:
        return False
    return (held.object_type or scene.kinds.of(name)) == "person" and clause.verb.split()[0] not in _HANDING_OVER


def has_a_role(scene: Scene, phrase: Phrase) -> bool:
    """The memory already knows it as something, such as a neighbour. A town can be two things."""
    entity = scene.find(phrase)
    return entity is not None and any(
        (known.claim.exclusive or known.claim.predicate in scene.vocabulary.ontology.predicates)
        and entity.type != "place"
        for known in scene.earlier.with_value(entity.name)
    )


def is_same_sort(scene: Scene, phrase: Phrase, held: Claim) -> bool:
    """A figure for a figure and a name for a name."""
    if held.object_type in ("time", "amount") or phrase.is_time or phrase.is_amount:
        return _figure_kinship(phrase, held) > 0
    if phrase.is_name or phrase.called:
        return True
    if phrase.owner is not None or (phrase.is_plural and scene.is_name(held.object or "")):
        return False
    is_unmarked = scene.is_caseless and (phrase.is_bare or any(letter.isdigit() for letter in phrase.text))
    if held.object_type in ("occupation", "diet"):
        return scene.kinds.fits(phrase, held.object_type)
    is_quality = phrase.is_quality and scene.kinds.listed(phrase) == "quality"
    return not is_quality and (is_unmarked or not scene.is_name(held.object or ""))


def kinship(scene: Scene, phrase: Phrase, held: Claim) -> float:
    """How well the phrase could stand where the claim's object does: 0 if not at all, up to 0.7."""
    kinds, old = scene.kinds, held.object or ""
    if held.object_type in ("time", "amount") or phrase.is_time or phrase.is_amount:
        return _figure_kinship(phrase, held)
    if phrase.called:
        return 0.6 * (held.object_type or kinds.of(old) or "person").startswith("person")
    if phrase.owner is not None and phrase.owner.is_speaker and not phrase.is_name:
        return 0
    if phrase.is_name and scene.was_known(phrase) and held.object_type != "person":
        return 0
    was_name = scene.is_name(old)
    kind = held.object_type or kinds.of(old, sure=was_name)
    if kind not in (None, "thing", "quality"):
        if (
            kinds.fits(phrase, kind or "")
            and not kinds.is_common_noun(phrase)
            and (phrase.is_name or not was_name or kind != "person")
        ):
            return 0.7
        return 0.45 * (phrase.is_name and kinds.admits(phrase, kind or ""))
    if phrase.is_name != was_name:
        return 0
    likeness = kinds.likeness(phrase.text, old)
    if phrase.is_name:
        return min(0.7, 0.4 + likeness / 2)
    return (
        min(0.6, likeness) if likeness >= _ALIKE and not topic_words(phrase.text) <= topic_words(held.predicate) else 0
    )


def _figure_kinship(phrase: Phrase, held: Claim) -> float:
    if held.object_type not in ("time", "amount") or not (phrase.is_time or phrase.is_amount):
        return 0
    old, new = _measure(held.object or ""), _measure(phrase.text)
    if old is None or new is None:
        return 0
    if old == new or {old, new} == {"", "clock"}:
        return 0.7
    return 0.45 if "" in (old, new) and not {"weekday", "date"} & {old, new} else 0


def _measure(figure: str) -> str | None:
    """What a figure counts: "" for a bare number, and None for a word such as "today"."""
    lowered = figure.lower()
    if any(day in lowered for day in lexicon.WEEKDAYS):
        return "weekday"
    if any(word in lexicon.MONTHS for word in lowered.split()) or re.search(r"\d{4}-\d\d|\d(?:st|nd|rd|th)$", lowered):
        return "date"
    if re.search(r"\d:\d\d|\d ?[ap]m\b|o'clock|noon", lowered):
        return "clock"
    words = re.findall(r"[^\W\d]+|[$£€%]", lowered)
    units = [word for word in words if word not in lexicon.NUMBERS and word != "k"]
    if len(units) == len(words) and not re.search(r"\d", lowered):
        return None
    return units[0].removesuffix("s") if units else ""
