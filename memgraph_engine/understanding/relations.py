"""The claims of one clause: the surest reading of it that gives any."""

from dataclasses import replace

from memgraph_engine.rules.claims import Claim
from memgraph_engine.understanding.changes import switch_claims
from memgraph_engine.understanding.clauses import Mood, Tense
from memgraph_engine.understanding.copulas import attribute_claims, description_claims, schedule_claims
from memgraph_engine.understanding.endings import ending_claims
from memgraph_engine.understanding.frames import adjective_claims, frame_claims, purpose_claims, vague_verb_claims
from memgraph_engine.understanding.loose_claims import verb_claims
from memgraph_engine.understanding.phrases import Phrase
from memgraph_engine.understanding.scene import Entity, Scene
from memgraph_engine.understanding.stances import Utterance
from memgraph_engine.understanding.versions import version_claims
from memgraph_engine.understanding.vocabulary import Slot

# "MySQL 8" ends another database as well as another version.
_ONE_OF_A_KIND = ("database", "operating_system", "editor", "laptop", "phone")


def clause_claims(said: Utterance) -> tuple[list[Claim], bool]:
    """The clause's claims, and whether their relation is understood and not just its verb repeated."""
    scene, clause, topic = said.scene, said.clause, said.clause.subject
    asserts = clause.mood in (Mood.FACT, Mood.PLAN)
    # "My sister Ana" holds even in a question or a wish.
    for phrase in [each.phrase for each in clause.arguments] + ([topic] if topic and not asserts else []):
        if phrase.called and phrase.owner:
            scene.resolve(phrase)
    if topic is None or not asserts or _christen(said):
        return [], False
    is_copula = clause.verb == "be" or (clause.passive and clause.verb in ("call", "name"))
    if is_copula and (claims := _naming_claims(said, topic) or attribute_claims(said, topic)):
        return claims, True
    subject = _subject(said, topic)
    versions = version_claims(said, subject)
    claims, understood = _verb_reading(said, subject, topic)
    if versions and not any(claim.predicate in _ONE_OF_A_KIND for claim in claims):
        return versions, True
    return claims, understood


def _verb_reading(said: Utterance, subject: Entity | None, topic: Phrase) -> tuple[list[Claim], bool]:
    scene, clause = said.scene, said.clause
    if claims := switch_claims(said, subject) or ending_claims(said, subject):
        return claims, True
    if subject is None:
        claims = _unnamed_subject_claims(said, topic)
        return claims, any(_fills_a_slot(scene, claim) for claim in claims)
    is_description = clause.verb in ("be", "become")
    if is_description and (claims := adjective_claims(said, subject) or description_claims(said, subject)):
        return claims, claims[0].predicate != "is_a"
    if claims := purpose_claims(said, subject) or vague_verb_claims(said, subject) or frame_claims(said, subject):
        return claims, True
    return verb_claims(said, subject), False


def _fills_a_slot(scene: Scene, claim: Claim) -> bool:
    """It is a schedule, a relation of the ontology, or a new value for a slot that has one."""
    if claim.object_type == "time" or claim.exclusive is None:
        return True
    return claim.exclusive and bool(scene.values(claim.subject, claim.predicate))


def _subject(said: Utterance, topic: Phrase) -> Entity | None:
    scene = said.scene
    if topic.pronoun == "we":
        names_software = (scene.kinds.is_a(scene.kinds.of(each.phrase), "software") for each in said.clause.arguments)
        return scene.home if scene.home != scene.speaker and any(names_software) else scene.speaker
    if entity := scene.resolve(topic):
        return entity
    if not topic.is_bare or topic.is_plural or topic.is_amount or topic.head.tag == "VBG":
        return None
    # A first word has a capital in any case, so only the lack of an article marks it as a name.
    if len(topic.words) > 1 or not said.clause.arguments or scene.kinds.listed(topic) in ("thing", "quality"):
        return None
    if topic.text.islower() and not scene.is_caseless:
        return None
    kind = scene.kinds.of(topic)
    return Entity(topic.text, kind) if kind in (None, "person", "place") or scene.kinds.is_a(kind, "software") else None


def _naming_claims(said: Utterance, topic: Phrase) -> list[Claim]:
    """As in "her name is Mabel" and "my sister's name is Ana"."""
    scene, name = said.scene, said.clause.after(None)
    if topic.head.lower != "name" or topic.owner is None or name is None:
        return []
    bearer = topic.owner
    if len(topic.words) > 1 and topic.words[-2].lower in scene.vocabulary.roles:  # "my sister name"
        bearer = replace(topic, words=topic.words[:-1])
    elif bearer.is_speaker:
        return []
    if bearer.owner is not None and (owner := scene.owner_of(bearer)):
        slot = scene.slot(owner, bearer)
        return said.claim(owner, slot, Entity(name.text, slot.object_type))
    if entity := scene.resolve(bearer):
        scene.give_name(entity, name.text)
    return []


def _christen(said: Utterance) -> bool:
    """As in "we named him Rex" and "he is called Rex", of something that has just been mentioned."""
    clause, scene = said.clause, said.scene
    if clause.verb not in ("name", "call") or clause.subject is None:
        return False
    direct = [each.phrase for each in clause.arguments if each.preposition is None]
    bearer = clause.subject if clause.passive else direct[0] if len(direct) > 1 else None
    if not direct or not direct[-1].is_bare or bearer is None or not bearer.pronoun or bearer.is_speaker:
        return False
    entity = scene.resolve(bearer)
    return entity is not None and scene.give_name(entity, direct[-1].text)


def _unnamed_subject_claims(said: Utterance, topic: Phrase) -> list[Claim]:
    """As in "my power comes from Acme" and "the bins go out on Mondays"."""
    clause, scene = said.clause, said.scene
    if topic.pronoun or topic.is_amount or not clause.arguments or clause.tense not in (Tense.PRESENT, Tense.ONGOING):
        return []
    if topic.owner is None and (claims := frame_claims(said, _part_of_project(said, topic), names_only=True)):
        return claims
    if clause.arguments[0].phrase.is_time:
        owner = scene.owner_of(topic)
        activity = topic.text if clause.verb.split()[0] in ("be", "go") else f"{topic.text} {clause.verb}"
        return schedule_claims(said, owner, activity) if owner else []
    if topic.owner is not None and clause.verb != "be":
        return attribute_claims(said, topic)
    owner = scene.owner_of(topic)
    values = [
        each for each in clause.arguments if each.preposition and not each.phrase.pronoun and not each.phrase.is_time
    ]
    named = [each for each in values if each.phrase.is_name or each.phrase.is_amount]
    if owner is None or not (named or (values and clause.verb == "be")) or topic.determiner not in (None, "the"):
        return []
    chosen = (named or values)[0]
    verb = "" if clause.verb == "be" else clause.written
    predicate = scene.vocabulary.ontology.canonical(f"{topic.text} {verb} {chosen.preposition}")
    return said.claim(owner, Slot(predicate, None, False), scene.value(chosen.phrase))


def _part_of_project(said: Utterance, topic: Phrase) -> Entity:
    project = said.scene.message.project
    return Entity(f"{project} {topic.text}" if project else topic.text, said.scene.kinds.listed(topic))
