"""Claims from the ontology's verbs, told apart by the type of their object: "works at", "uses", "runs on"."""

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.ontology import Predicate
from memgraph_engine.rules.words import terms
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.clauses import Tense
from memgraph_engine.understanding.copulas import looks_like_name, place_named
from memgraph_engine.understanding.markers import CHANGES
from memgraph_engine.understanding.phrases import Phrase
from memgraph_engine.understanding.scene import Entity, Scene, placeholder
from memgraph_engine.understanding.stances import Utterance, ending
from memgraph_engine.understanding.tagging import Part
from memgraph_engine.understanding.vocabulary import Slot

# Verbs that leave it to the object to say which relation is meant: "I use a Pixel", "she goes to Yale".
_VAGUE = {
    "use": ("device", "software", "organization"),
    "have": ("device", "vehicle"),
    "own": ("device", "vehicle"),
    "buy": ("device", "vehicle"),
    "get": ("device", "vehicle"),
    "pick up": ("vehicle",),
    "lease": ("vehicle",),
    "run": ("software",),
    "work on": ("laptop",),
    "run on": ("software",),
    "run in": ("platform",),
    "build on": ("software",),
    "build with": ("software",),
    "build in": ("software",),
    "write in": ("software",),
    "rewrite in": ("software",),
    "keep in": ("software",),
    "store in": ("software",),
    "code in": ("software",),
    "go to": ("school", "gym"),
    "attend": ("school",),
    "join": ("school", "gym", "team"),
    "start at": ("school", "gym"),
    "go": ("diet",),
    "do": ("diet",),
    "follow": ("diet",),
    "eat": ("diet",),
    "start": ("diet",),
}


_TRANSITIVE_FRAMES = ("store", "keep", "write", "host", "deploy", "run", "build", "rewrite", "port")


def frame_claims(said: Utterance, subject: Entity, *, names_only: bool = False) -> list[Claim]:
    claims: list[Claim] = []
    clause, vocabulary = said.clause, said.scene.vocabulary
    for frame, preposition in _frames(said):
        phrases = [each for each in clause.all_after(preposition) if each.is_name or not names_only]
        holder = _holder(said, subject, preposition)
        for predicate in vocabulary.frames.get(frame, ()):
            if names_only and not predicate.exclusive:
                continue
            if found := _fill(said, holder, predicate, phrases):
                claims += found
                break
        if claims and " " in clause.verb:
            break  # To "work out at" a place is not also to work at it.
    if any(claim.predicate == "works_at" for claim in claims):
        return [claim for claim in claims if claim.predicate != "works_in"]
    return claims


def vague_verb_claims(said: Utterance, subject: Entity) -> list[Claim]:
    scene, clause = said.scene, said.clause
    for frame, preposition in _frames(said):
        phrases = clause.all_after(preposition)
        if frame in ("have", "get", "adopt") and (claims := _kin_claims(said, subject, phrases)):
            return claims
        if frame not in _VAGUE or len(phrases) != 1 or phrases[0].pronoun or phrases[0].owner:
            continue
        phrase = phrases[0]
        if frame == "start at" and _is_a_pupil(scene, subject) and phrase.is_name:
            return said.claim(subject, Slot("studies_at"), scene.value(phrase, "school"))
        is_gift = clause.verb in lexicon.ACQUIRING and _for_someone(said)
        if is_gift or phrase.is_plural or (scene.kinds.is_common_noun(phrase) and not _is_specific(phrase)):
            continue
        if preposition is None and not phrase.is_name and not scene.is_caseless and not phrase.head.text.isdigit():
            kind = scene.kinds.listed(phrase)
        else:
            kind = scene.kinds.among(
                phrase,
                _VAGUE[frame],
                sure=preposition is None and not phrase.is_name and not phrase.head.text.isdigit(),
            )
        predicate = scene.vocabulary.slot_for_type(kind)
        if (
            predicate is None
            or kind == "organization"
            or not any(scene.kinds.is_a(kind, each) for each in _VAGUE[frame])
        ):
            continue
        stance = said.stance
        if clause.verb == "go" and kind == "diet" and clause.tense in (Tense.PAST, Tense.PERFECT):
            stance = Stance.CHANGED if stance is not Stance.NEGATED else stance
        elif clause.verb == "go" and clause.tense is not Tense.PRESENT:
            continue
        if frame == "use" and kind in ("programming_language", "framework") and not CHANGES.search(said.segment):
            continue  # People use several at once.
        return said.claim(_holder(said, subject, preposition), Slot(predicate.name), scene.value(phrase, kind), stance)
    return []


def _is_a_pupil(scene: Scene, subject: Entity) -> bool:
    """Somebody else, who is known to go to school and not to work."""
    at_school = bool(scene.values(subject.name, "studies_at"))
    return subject != scene.speaker and at_school and not scene.values(subject.name, "works_at")


def adjective_claims(said: Utterance, subject: Entity) -> list[Claim]:
    """As in "allergic to nuts"."""
    arguments = said.clause.arguments
    if len(arguments) < 2 or arguments[1].preposition is None:
        return []
    frame = f"{arguments[0].phrase.head.lower} {arguments[1].preposition}"
    for predicate in said.scene.vocabulary.frames.get(frame, ()):
        if claims := _fill(said, subject, predicate, said.clause.all_after(arguments[1].preposition)):
            return claims
    return []


def purpose_claims(said: Utterance, subject: Entity) -> list[Claim]:
    """One thing serves one purpose: "I take X for my heart", "we use X for billing"."""
    thing, purpose = said.clause.after(None), said.clause.after("for", "as")
    purpose = purpose or next((each.phrase for each in said.clause.fronted if each.preposition == "for"), None)
    if said.clause.verb not in ("use", "take") or not thing or not purpose or thing.pronoun or purpose.pronoun:
        return []
    if said.clause.verb == "take" and (not thing.is_bare or said.clause.tense is Tense.PAST):
        return []
    vocabulary = said.scene.vocabulary
    slot = vocabulary.slot(purpose)
    if slot.exclusive is not None or not vocabulary.is_under(slot.predicate, "depends_on"):
        typed = vocabulary.slot_for_type(said.scene.kinds.of(thing))
        restates = typed is not None and set(terms(purpose.text)) <= set(terms(" ".join(typed.wordings)))
        name = vocabulary.ontology.canonical(f"{said.clause.verb}s for {purpose.text}")
        slot = Slot(typed.name) if typed and restates else Slot(name, None, True)
    return said.claim(subject, slot, said.scene.value(thing))


def _frames(said: Utterance) -> list[tuple[str, str | None]]:
    """Each way to look the verb up, with the preposition that leads to the object."""
    clause = said.clause
    prepositions = dict.fromkeys(each.preposition for each in clause.arguments if not each.phrase.is_time)
    verbs = dict.fromkeys(["employ"] if _starts_a_job(said) else [clause.verb, clause.verb.split()[0]])
    if clause.passive and clause.verb in ("make", "appoint", "elect", "name") and clause.tense is not Tense.PRESENT:
        return [("work as", None), ("work as", "as")]
    frames: list[tuple[str, str | None]] = []
    if None not in prepositions or clause.verb in _TRANSITIVE_FRAMES or _starts_a_job(said):
        frames += [(f"{verb} {each}", each) for verb in verbs for each in prepositions if each]
    elif "as" in prepositions and clause.verb == "join":
        frames.append(("work as", "as"))
    return [(clause.verb, None), *frames] if None in prepositions else frames


def _starts_a_job(said: Utterance) -> bool:
    direct = said.clause.after(None)
    takes_up = said.clause.verb in ("start", "get", "land", "take", "accept", "have")
    return (
        takes_up
        and direct is not None
        and direct.head.lower in ("job", "role", "position", "post", "work", "gig", "internship")
    )


def _holder(said: Utterance, subject: Entity, preposition: str | None) -> Entity:
    """In "I host Atlas on Render", it is Atlas that is hosted."""
    direct, scene = said.clause.after(None), said.scene
    if (
        preposition is None
        or direct is None
        or subject not in (scene.speaker, scene.home)
        or said.clause.verb not in _TRANSITIVE_FRAMES
    ):
        return subject
    return (scene.resolve(direct) if direct.is_name else scene.find(direct)) or subject


def _for_someone(said: Utterance) -> bool:
    direct = said.clause.after(None)
    if direct is not None and direct.owner is not None and not direct.is_name:
        return True  # "got my dad a phone"
    receiver = said.clause.after("for")
    if receiver is None or (receiver.is_speaker and receiver.pronoun):
        return False
    return bool(receiver.pronoun) or receiver.is_name or said.scene.vocabulary.slot(receiver).object_type == "person"


def _is_specific(phrase: Phrase) -> bool:
    return len(phrase.core) > 1 and (phrase.is_bare or phrase.head.lower in ("diet", "team"))


def _kin_claims(said: Utterance, subject: Entity, phrases: list[Phrase]) -> list[Claim]:
    """As in "I have a sister, Ana" and "we got a puppy"."""
    claims: list[Claim] = []
    for phrase in phrases:
        slot = said.scene.vocabulary.slot(phrase)
        if slot.object_type is None and phrase.called and said.scene.kinds.of(phrase) == "animal":
            slot = Slot("pet", "animal")
        is_unnamed_kin = said.scene.vocabulary.is_under(slot.predicate, "relative") and phrase.determiner in ("a", "an")
        if slot.object_type == "animal" or (slot.object_type == "person" and phrase.called):
            value = said.scene.value(phrase, slot.object_type)
            claims += said.claim(subject, slot, value)
        elif is_unnamed_kin and not said.scene.values(subject.name, slot.predicate):
            claims += said.claim(subject, slot, Entity(placeholder(subject.name, slot.predicate), "person"))
    return claims


def _fill(said: Utterance, subject: Entity, predicate: Predicate, phrases: list[Phrase]) -> list[Claim]:
    scene, kind = said.scene, predicate.object_type
    if said.clause.verb == "go" and said.clause.tense is not Tense.PRESENT:
        return []  # "I went to" tells of a visit.
    if said.clause.verb == "require" and subject == scene.speaker:
        return []  # It is a request.
    if predicate.subject_type == "person" and subject.type is None:
        subject = Entity(subject.name, "person")
    if predicate.subject_type == "person" and subject.type not in ("person", "animal"):
        return []
    is_in_charge = said.clause.verb in ("own", "maintain") and not said.clause.passive and subject != scene.speaker
    if is_in_charge and subject.type in ("person", None) and phrases and scene.kinds.listed(phrases[0]) == "project":
        return said.claim(scene.value(phrases[0]) or subject, Slot("owner"), Entity(subject.name, "person"))
    if kind == "place" and phrases:
        start = next(index for index, each in enumerate(said.clause.arguments) if each.phrase is phrases[0])
        place = place_named(
            scene, said.clause.arguments[start:], certain=said.clause.verb in ("live", "reside", "base", "relocate")
        )
        phrases = [place, *(each for each in phrases[1:] if each.is_name)] if place else []
    elif predicate.name == "owns" and said.clause.verb != "own":
        has_source = any(each.preposition in ("from", "at") for each in said.clause.arguments)
        phrases = [
            each for each in phrases if (each.called or each.head.part is Part.NAME) and not (has_source or each.owner)
        ]
    else:
        phrases = [phrase for phrase in phrases if _suits(said, predicate, phrase)]
    claims: list[Claim] = []
    for phrase in phrases:
        if said.stance is Stance.NEGATED and (held := scene.claims_naming(phrase, subject)):
            claims += [ending(claim) for claim in held if scene.vocabulary.is_under(claim.predicate, predicate.name)]
        if said.stance is not Stance.NEGATED or not claims:
            claims += said.claim(subject, Slot(predicate.name, kind), scene.value(phrase, kind))
    return claims


def _suits(said: Utterance, predicate: Predicate, phrase: Phrase) -> bool:
    scene, kind = said.scene, predicate.object_type
    if phrase.pronoun:
        return kind == "person" and phrase.pronoun in lexicon.THIRD_PERSON
    if phrase.determiner in ("this", "that", "these", "those") or (phrase.owner and phrase.owner.pronoun == "your"):
        return False
    if kind is None:
        is_idiom = predicate.name == "manages" and phrase.determiner == "the" and len(phrase.words) == 1
        return (not phrase.is_quality or phrase.is_bare) and not is_idiom
    if kind == "person":
        return bool(phrase.called) or (looks_like_name(scene, phrase) and scene.kinds.admits(phrase, kind))
    if phrase.owner is not None and not phrase.is_name:
        return False
    if not predicate.exclusive:
        return kind in ("activity", "project") or scene.kinds.fits(phrase, kind)
    if kind == "occupation":
        is_honorary = phrase.owner is not None or any(
            each.preposition == "of" and scene.kinds.listed(each.phrase) == "club" for each in said.clause.arguments
        )
        return not is_honorary and said.clause.verb != "be" and scene.kinds.admits(phrase, kind)
    if (said.clause.verb in ("work", "employ", "hire") or _starts_a_job(said)) and kind == "organization":
        if said.clause.after("in") is phrase:
            is_no_place = phrase.is_name and len(phrase.words) > 1 and not scene.kinds.fits(phrase, "place")
            return is_no_place or scene.kinds.fits(phrase, kind)
        return phrase.is_name or not (phrase.is_plural or phrase.has("home") or scene.kinds.listed(phrase) == "thing")
    if said.clause.verb in ("join", "start") and kind == "organization":
        has_left = any(word in scene.message.text.lower() for word in ("quit", "left", "resigned"))
        is_firm = scene.kinds.of(phrase, sure=True) == kind or said.clause.after("as") is not None
        at_work = said.clause.verb == "start" or is_firm or has_left or scene.is_about("works_at")
        return at_work and (scene.kinds.fits(phrase, kind) or (phrase.is_bare and scene.kinds.admits(phrase, kind)))
    if scene.kinds.fits(phrase, kind):
        return not scene.kinds.is_common_noun(phrase) or kind == "organization" or phrase.determiner in ("a", "an")
    if said.clause.tense is Tense.PAST and said.clause.verb in lexicon.STATIVE:
        return False  # "I rode the Cyclone" was an occasion.
    if phrase.is_name and said.clause.verb in lexicon.STATIVE and said.clause.verb != "go":
        return not scene.kinds.is_a(scene.kinds.of(phrase, sure=True), "place") and (
            phrase.determiner in ("a", "an") or scene.kinds.admits(phrase, kind)
        )
    return (phrase.is_name or phrase.is_bare) and scene.kinds.of(phrase) is None and said.clause.verb != "go"
