"""Claims from "to be": "my doctor is Dr Vale", "Ana is my sister", "I'm a nurse", "standup is at nine"."""

import re
from dataclasses import replace

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.words import terms
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.clauses import Argument, Tense
from memgraph_engine.understanding.markers import CHANGES, REMINISCES
from memgraph_engine.understanding.phrases import Phrase, pronoun
from memgraph_engine.understanding.scene import Entity, Scene
from memgraph_engine.understanding.stances import Utterance
from memgraph_engine.understanding.tagging import Part
from memgraph_engine.understanding.vocabulary import Slot

_IT = pronoun("it")
_ALIKE = 0.42
_LIGHT_VERBS = frozenset(terms("go goes happen take place start hold run get"))


def attribute_claims(said: Utterance, topic: Phrase) -> list[Claim]:
    """The subject names a slot, and the rest fills it: "the X of Y is Z"."""
    scene, clause = said.scene, said.clause
    if topic.head.lower == "name" and topic.owner is not None and topic.owner.pronoun in ("his", "her", "its"):
        return []
    if clause.arguments and clause.arguments[0].phrase.has("due") and not topic.pronoun:
        return schedule_claims(said, scene.home, f"{topic.called or topic.text} deadline")
    if topic.is_time and topic.owner is None and len(topic.words) == 1:
        return []
    if not clause.arguments or topic.pronoun or topic.called or topic.determiner not in (None, "the"):
        return []
    if topic.owner is None and clause.arguments[0].phrase.is_time and not topic.has_title:
        return schedule_claims(said, scene.home, topic.text)
    if (
        topic.owner is None
        and (topic.head.part is Part.NAME or scene.find(topic))
        and scene.vocabulary.slot(topic).exclusive is not None
    ):
        return []
    if (owner := scene.owner_of(topic)) is None or topic.is_amount:
        return []
    topic = qualified(topic, clause.fronted)
    slot = scene.slot(owner, topic)
    if topic.owner is None and len(topic.core) > 1 and scene.vocabulary.is_under(slot.predicate, "relative"):
        slot = Slot(scene.vocabulary.ontology.canonical(topic.text), "person", False)  # "the shop girl" is no daughter.
    filler = _filler(said, owner, slot, topic)
    if filler is None:
        return []
    if filler.is_name and slot.predicate == "occupation" and scene.kinds.of(filler) != "occupation":
        slot = Slot("works_at", "organization")
    if slot.predicate == "address" and clause.after("in") is filler:
        slot = Slot("lives_in", "place")
    listed = clause.all_after(None) if filler is clause.after(None) else [filler]
    return [claim for each in listed for claim in said.claim(owner, slot, scene.value(each, slot.object_type))]


def qualified(topic: Phrase, fronted: list[Argument]) -> Phrase:
    """As one noun: "the rent for the shop" is the shop rent."""
    for each in fronted:
        if each.preposition in ("for", "on", "at") and not (each.phrase.pronoun or each.phrase.is_time):
            return replace(topic, words=tuple(replace(word, space=" ") for word in (*each.phrase.core, *topic.core)))
    return topic


def _filler(said: Utterance, owner: Entity, slot: Slot, topic: Phrase) -> Phrase | None:
    """The value, unless the clause only remarks on the thing, as "my laptop is slow" does."""
    scene, arguments = said.scene, said.clause.arguments
    first = arguments[0]
    phrase, kind = first.phrase, slot.object_type
    if phrase.pronoun or (phrase.owner is not None and not phrase.called and first.preposition is None):
        return None
    if kind in ("person", "animal", "project"):
        is_name = first.preposition is None and (phrase.called or looks_like_name(scene, phrase))
        is_nationality = kind == "person" and is_name and scene.kinds.of(phrase, sure=True) == "language"
        return phrase if is_name and not is_nationality and said.clause.verb in ("be", "call", "name") else None
    if kind == "place":
        return place_named(scene, arguments)
    if phrase.is_time or phrase.is_amount:
        return phrase if kind in (None, "time") else None
    if kind is not None:
        if (first.preposition or said.clause.verb != "be") and not (
            phrase.is_name and scene.kinds.admits(phrase, kind)
        ):
            return None
        specific = not scene.kinds.is_common_noun(phrase) and scene.kinds.fits(phrase, kind)
        return phrase if phrase.is_name or specific else None
    if phrase.is_name:
        return phrase
    if said.clause.verb != "be":
        return None
    if first.preposition is not None:
        return phrase if first.preposition in lexicon.LOCATIVES and phrase.determiner == "the" else None
    if topic.has("favourite", "name") or phrase.head.lower in ("one", topic.head.lower):
        return phrase
    rivals = scene.values(owner.name, slot.predicate)
    if (len(arguments) > 1 and phrase.is_quality) or said.clause.tense is Tense.ONGOING:
        return None
    if rivals:
        old = rivals[-1].object or ""
        if scene.kinds.likeness(phrase.text, old) >= _ALIKE and scene.kinds.of(phrase) != "quality":
            return phrase
        if (old_kind := scene.kinds.of(old, sure=True)) and not scene.kinds.fits(phrase, old_kind):
            return None
    elif (
        said.clause.tense is not Tense.PRESENT
        or (phrase.is_quality and scene.kinds.of(phrase, sure=True) is None)
        or (topic.owner is None and (len(topic.core) < 2 or phrase.is_quality or topic.determiner != "the"))
    ):
        return None
    return None if phrase.determiner in ("a", "an") or scene.kinds.of(phrase) == "quality" else phrase


def schedule_claims(said: Utterance, owner: Entity, activity: str) -> list[Claim]:
    """When something takes place. Its slot is a known one that has the same words in any order."""
    times = [each.phrase for each in said.clause.arguments if each.phrase.is_time]
    wanted = set(terms(activity)) - _LIGHT_VERBS
    if (
        not times
        or not wanted
        or times[0].is_year
        or times[0].determiner in ("these", "those", "this", "a", "all")
        or times[0].has("other", "today", "tonight", "tomorrow", "yesterday", "last", "next")
    ):
        return []
    if not re.search(r"\d|day|week", times[0].text.lower()) and not times[0].has(*lexicon.MONTHS, "noon", "o'clock"):
        return []
    predicate = said.scene.vocabulary.ontology.canonical(activity)
    for known in said.scene.values(owner.name):
        words = set(terms(known.predicate)) - _LIGHT_VERBS
        is_short_for_it = wanted < words and said.stance is Stance.CHANGED and said.clause.verb != "be"
        is_alike = is_short_for_it or 3 * len(words & wanted) >= 2 * len(words | wanted)
        if known.object_type == "time" and known.exclusive and is_alike:
            predicate = known.predicate
    taken = any(not _could_be_time(known) for known in said.scene.values(owner.name, predicate))
    if taken or predicate in said.scene.vocabulary.ontology.predicates:
        predicate += "_time"
    return said.claim(owner, Slot(predicate, "time", True), Entity(times[0].text, "time"))


def _could_be_time(claim: Claim) -> bool:
    return claim.object_type == "time" or (claim.object or "").isdigit()


def description_claims(said: Utterance, subject: Entity) -> list[Claim]:
    """The subject is somebody or something, and the rest says what or where."""
    scene, clause = said.scene, said.clause
    if not clause.arguments:
        return []
    first = clause.arguments[0]
    phrase = first.phrase
    if (
        clause.fragment
        and first.preposition == "as"
        and "I" in said.sentence.split()
        and not REMINISCES.search(said.sentence)
    ):
        is_trade = scene.kinds.of(phrase, sure=True) == "occupation"  # "As a nurse, I ..."
        return said.claim(subject, Slot("occupation"), Entity(phrase.text, "occupation")) if is_trade else []
    if first.preposition is not None:
        return _position_claims(said, subject, first)
    if phrase.pronoun or phrase.is_time:
        return []
    if not clause.fragment and (claims := _role_claims(said, subject, phrase)):
        return claims
    if phrase.owner is not None:
        return []
    is_person = subject.type in ("person", None)
    if is_person and _is_trade(said, phrase):
        claims = said.claim(subject, Slot("occupation"), Entity(phrase.text, "occupation"))
        employer = clause.after("at", "for", "with")
        if employer is not None and (employer.is_name or (employer.is_bare and employer is clause.after("at"))):
            # The post goes with the employer, so the fact does not outlive the job.
            claims = [replace(claim, incidental=True) for claim in claims]
            claims += said.claim(subject, Slot("works_at"), scene.value(employer, "organization"))
        return claims
    if is_person and len(phrase.core) <= 2 and scene.kinds.listed(phrase) == "diet":
        return said.claim(subject, Slot("diet"), Entity(phrase.text, "diet"))
    if clause.fragment:
        return []
    if clause.subject is not None and clause.subject.pronoun == "i" and len(clause.arguments) == 1 and phrase.is_bare:
        is_own_name = not phrase.is_quality and scene.kinds.of(phrase, sure=not phrase.is_name) == "person"
        return said.claim(subject, Slot("name"), Entity(phrase.text)) if is_own_name else []
    if subject != scene.speaker and phrase.determiner in ("a", "an") and said.stance is Stance.HOLDS:
        return said.claim(subject, Slot("is_a"), Entity(phrase.text))
    return []


def _role_claims(said: Utterance, subject: Entity, role: Phrase) -> list[Claim]:
    """As in "Ana is my sister", "Lima is the capital of Peru" and "Porto is home"."""
    scene = said.scene
    named = scene.vocabulary.slot(role)
    if (
        role.owner is None
        and (held := scene.slot(scene.home, role)).exclusive
        and scene.values(scene.home.name, held.predicate)
    ):
        return (
            said.claim(scene.home, held, subject)
            if subject != scene.speaker and role.determiner in (None, "the")
            else []
        )
    if role.owner is None and (named.exclusive is not None or role.determiner not in (None, "the")):
        return []
    if role.owner is None and (
        named.predicate == "occupation" or named.object_type == "person" or subject == scene.speaker
    ):
        return []
    if role.owner is None and named.predicate == "owner":
        thing = scene.resolve(_IT)
        return said.claim(thing, named, subject) if thing else []
    if role.owner is not None and (subject == scene.speaker or (named.exclusive and subject.name.islower())):
        return []
    if (owner := scene.owner_of(role)) is None:
        return []
    slot = scene.slot(owner, role)
    return said.claim(owner, slot, Entity(subject.name, slot.object_type or subject.type))


def _is_trade(said: Utterance, phrase: Phrase) -> bool:
    kinds, vocabulary = said.scene.kinds, said.scene.vocabulary
    if vocabulary.is_under(vocabulary.slot(phrase).predicate, "relative", "friend", "neighbour"):
        return False
    if said.clause.fragment:
        at_work = said.clause.after("at") is not None and not phrase.is_quality
        is_listed = kinds.listed(phrase) == "occupation" and not kinds.is_common_noun(phrase)
        return not phrase.is_plural and (is_listed or (at_work and kinds.of(phrase) == "occupation"))
    if phrase.is_plural or phrase.is_quality or (phrase.determiner is None and not phrase.is_name):
        return kinds.listed(phrase) == "occupation" and not phrase.is_plural
    praises = phrase.core[0].part is Part.ADJECTIVE and kinds.of(phrase.core[0].lower) == "quality"
    return not praises and kinds.of(phrase, sure=True) == "occupation"


def _position_claims(said: Utterance, subject: Entity, argument: Argument) -> list[Claim]:
    """As in "it's on Postgres", "I'm on a keto diet" and "she's with Acme now"."""
    scene, phrase = said.scene, argument.phrase
    if said.clause.fragment or phrase.pronoun or phrase.is_time or phrase.owner:
        return []
    if argument.preposition not in ("on", "in", "with", "at"):
        return []
    kind = scene.kinds.of(phrase)
    predicate = scene.vocabulary.slot_for_type(kind)
    if argument.preposition in ("with", "at") and subject.type in ("person", None):
        if phrase.is_name and (post := said.clause.after("as")) and scene.kinds.fits(post, "occupation"):
            return said.claim(subject, Slot("works_at"), scene.value(phrase, "organization"))
        is_new_affiliation = (
            (phrase.is_bare or phrase.is_name) and CHANGES.search(said.segment) and "right now" not in said.segment
        )
        kind = scene.kinds.among(phrase, ["organization"]) or (
            "organization" if phrase.is_name and kind in (None, "thing") else None
        )
        if (
            not is_new_affiliation
            or kind is None
            or (subject == scene.speaker and kind == "organization" and not scene.is_about("works_at"))
        ):
            return []
        predicate = scene.vocabulary.slot_for_type(kind)
        slot = Slot(predicate.name if predicate and scene.values(subject.name, predicate.name) else "works_at")
        return said.claim(subject, slot, scene.value(phrase, kind))
    if kind == "medication":
        return said.claim(subject, Slot("takes"), scene.value(phrase, kind))
    if predicate is None or (scene.kinds.is_common_noun(phrase) and len(phrase.core) == 1):
        return []
    if kind in ("diet", "team", "carrier") or (scene.kinds.is_a(kind, "software") and phrase.is_bare):
        return said.claim(subject, Slot(predicate.name), scene.value(phrase, kind))
    return []


def looks_like_name(scene: Scene, phrase: Phrase) -> bool:
    """Capitals say so; in lower case, it takes a bare noun that is no better known as something else."""
    if phrase.is_name or phrase.has_title:
        return not phrase.is_amount
    if not phrase.is_bare or phrase.is_amount or len(phrase.core) > 2 or phrase.head.tag in ("VBG", "VBN"):
        return False
    if not scene.is_caseless:
        return False
    kind = scene.kinds.of(phrase)
    return kind == "person" or (kind is None and not phrase.is_quality)


def place_named(scene: Scene, arguments: list[Argument], *, certain: bool = False) -> Phrase | None:
    """The town in "Leeds", and in "a small flat in Leeds". `certain`: the verb leaves no doubt that a name is one."""
    for index, each in enumerate(arguments[:2]):
        phrase = each.phrase
        if phrase.pronoun or phrase.is_time or phrase.owner or (index and each.preposition not in lexicon.NEAR):
            continue
        if phrase.is_name and (
            (certain and not scene.kinds.is_a(scene.kinds.listed(phrase), "software"))
            or scene.kinds.of(phrase, sure=True) in (None, "place", "person", "school", "language")
        ):
            return phrase
        if phrase.is_bare and not scene.kinds.is_common_noun(phrase) and scene.kinds.fits(phrase, "place"):
            return phrase
        if phrase.is_bare and scene.is_caseless and scene.kinds.of(phrase, sure=certain) in (None, "person"):
            return phrase
    return None
