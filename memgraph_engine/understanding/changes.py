"""Claims from verbs of change: "switched from A to B", "replaced A with B", "moved to B"."""

from dataclasses import replace

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.words import name_key, terms
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.bystanders import acts_alone
from memgraph_engine.understanding.clauses import Clause
from memgraph_engine.understanding.copulas import place_named, qualified, schedule_claims
from memgraph_engine.understanding.phrases import Phrase
from memgraph_engine.understanding.scene import Entity, Scene
from memgraph_engine.understanding.stances import Utterance, ending, slot_of
from memgraph_engine.understanding.vocabulary import Slot

_EXCHANGING = ("replace", "swap", "trade", "exchange", "part-exchange", "ditch", "drop", "dump", "leave", "quit",
               "abandon")  # fmt: skip


_CARRYING = ("move", "migrate", "transfer", "port", "hand")
_ALIKE = 0.4
_AKIN = 0.25


def switch_claims(said: Utterance, subject: Entity | None) -> list[Claim]:
    scene, clause = said.scene, said.clause
    topic, old, new = _parties(clause)
    if new is None or new.pronoun or said.stance not in (Stance.CHANGED, Stance.PLANNED, Stance.PAST):
        return []
    if new.is_time:
        if topic is None or topic.pronoun:
            return []
        return schedule_claims(said, scene.owner_of(topic) or scene.home, qualified(topic, clause.arguments).text)
    if topic is not None and old is None and _is_the_old_value(said, topic, new):
        topic, old = None, topic
    owner, slot = _what_changes(said, subject, topic, new)
    if owner is None:
        return []
    held = (scene.claims_naming(old, owner) or scene.claims_naming(old)) if old else []
    if new is not clause.subject and acts_alone(scene, clause, said.segment):
        held = [claim for claim in held if claim.subject != scene.speaker.name]
        if owner == scene.speaker:
            return []
    if held and (topic is None or name_key(held[-1].subject) == name_key(owner.name)):
        return replacement(said, held[-1], new)
    handed_over = [claim for claim in scene.values(owner.name) if subject and claim.object == subject.name]
    if handed_over and (new.has_title or clause.verb.startswith("hand") or scene.kinds.of(new) == "person"):
        return replacement(said, handed_over[-1], new)
    if old is not None and old.owner is not None and not old.is_name and slot is None:
        slot = scene.slot(owner, old)
    if (slot := _slot_for(said, owner, slot, new)) is None:
        return []
    if slot.object_type == "place":
        new = place_named(scene, [each for each in clause.arguments if each.preposition != "from"][-2:]) or new
    owner = _holder(scene, owner, slot) if topic is None else owner
    leaves_a_stranger = old is not None and old.is_name and not held and slot.exclusive is None
    is_doubtful = leaves_a_stranger and said.stance is Stance.CHANGED and scene.values(owner.name, slot.predicate)
    return said.claim(owner, slot, scene.value(new, slot.object_type), Stance.DOUBTFUL if is_doubtful else None)


def _is_the_old_value(said: Utterance, topic: Phrase, new: Phrase) -> bool:
    """As in "changed the Astra to a Golf", unlike "moved Atlas to Render"."""
    scene = said.scene
    if topic is said.clause.subject or said.clause.verb.split()[0] in _CARRYING or scene.values(topic.text):
        return False
    return (new.is_name or scene.is_caseless) and any(scene.is_exclusive(each) for each in scene.claims_naming(topic))


def _what_changes(
    said: Utterance, subject: Entity | None, topic: Phrase | None, new: Phrase
) -> tuple[Entity | None, Slot | None]:
    """Whose slot it is, and which, if the clause names it."""
    scene = said.scene
    if topic is None:
        return subject, None
    named = scene.resolve(topic) if topic.is_name or topic.pronoun or topic.owner or scene.find(topic) else None
    if topic.owner is None and not topic.pronoun and not topic.called and not scene.find(topic):
        noun = scene.vocabulary.slot(topic)
        named = None if noun.exclusive is None and scene.kinds.is_a(noun.object_type, "software") else named  # "CI"
    if named is not None and scene.claims_naming(topic) and not new.is_name and not scene.values(named.name):
        return None, None  # "upgraded React to version 19"
    if topic is said.clause.subject and subject is not None:
        return named or subject, None
    if named is not None and topic is not said.clause.subject:
        return named, None
    if topic.is_bare and topic.is_plural and len(topic.words) == 1:  # "switched banks"
        word = topic.head
        topic = Phrase((replace(word, text=word.lemma, lower=word.lemma, tag="NN"),))
    owner = None if topic.pronoun else scene.owner_of(topic)
    return owner, scene.slot(owner, topic) if owner else None


def _slot_for(said: Utterance, owner: Entity, named: Slot | None, new: Phrase) -> Slot | None:
    scene, slot = said.scene, named
    if named is not None and named.exclusive and not scene.values(owner.name, named.predicate):
        slot = _akin(scene, named, _slot_by_kind(said, owner, new, moves=False))
        slot = slot or (named if new.is_name or new.is_amount else None)
    elif named is None or named.exclusive is False:
        slot = _akin(scene, named, _slot_by_kind(said, owner, new, moves=named is None))
        if slot is None and said.clause.verb.startswith(("switch", "migrate", "upgrade", "replace")) and new.is_bare:
            return Slot("uses")
    kind = slot.object_type if slot else None
    return slot if kind is None or kind == "place" or new.is_name or scene.kinds.fits(new, kind) else None


def _akin(scene: Scene, named: Slot | None, guessed: Slot | None) -> Slot | None:
    """A guess from the new value must not go against the words that say what has changed."""
    if named is None or guessed is None:
        return guessed
    likeness = scene.kinds.likeness(*(slot.predicate.replace("_", " ") for slot in (named, guessed)))
    return guessed if likeness >= _AKIN else None


def replacement(said: Utterance, held: Claim, new: Phrase, stance: Stance | None = None) -> list[Claim]:
    """The claims that put a new value in the place of one that holds."""
    scene = said.scene
    holder = Entity(held.subject, held.subject_type)
    claims = said.claim(holder, slot_of(held), scene.value(new, held.object_type), stance)
    if (
        claims
        and claims[0].stance is Stance.CHANGED
        and not scene.is_exclusive(held)
        and claims[0].object != held.object
    ):
        claims.append(ending(held, incidental=True))
    return claims


def _parties(clause: Clause) -> tuple[Phrase | None, Phrase | None, Phrase | None]:
    """What the change is about, the old value and the new one."""
    verb = clause.verb.split()[0]
    direct = clause.after(None, "in", "over") if verb in _EXCHANGING else clause.after(None)
    subject = None if clause.subject is None or clause.subject.is_speaker else clause.subject
    if verb in _EXCHANGING:
        if clause.passive and (new := clause.after("with", "by", "for")):
            return None, subject, new
        if direct is not None and (new := clause.after("for", "with" if verb in ("replace", "swap") else "for")):
            return None, direct, new
        if verb == "replace" and direct is not None and subject is not None:
            return None, direct, subject
    if (
        verb == "take"
        and (old := clause.after("from", "for"))
        and "over" in (each.preposition for each in clause.arguments)
    ):
        return None, old, subject
    if verb not in lexicon.SWITCHING and verb != "cut" and clause.verb not in lexicon.SWITCHING:
        return None, None, None
    targets = [each.phrase for each in clause.arguments if each.preposition in ("to", "onto", "into")]
    return direct or subject, clause.after("from", "off", "out of"), targets[0] if targets else None


def _slot_by_kind(said: Utterance, owner: Entity, new: Phrase, *, moves: bool) -> Slot | None:
    """The new value itself says what has changed. `moves`: it is the owner that goes, not a thing of theirs."""
    scene, verb = said.scene, said.clause.verb.split()[0]
    held = [claim for claim in scene.values(owner.name) if scene.is_exclusive(claim)]
    head = terms(new.head.lower)
    same_noun = [claim for claim in held if head and claim.exclusive and terms(claim.predicate)[-1:] == head]
    if len(same_noun) == 1:
        return slot_of(same_noun[0])
    kind, moved = scene.kinds.of(new), said.clause.after(None)
    # Who is moved by somebody else may be going to another team or shift.
    places = ("place",) if verb == "move" and moved and moved.is_speaker else (None, "place", "person", "thing")
    if moves and verb in ("move", "transfer") and owner.type in ("person", None) and kind in places:
        start = next(index for index, each in enumerate(said.clause.arguments) if each.phrase is new)
        if place_named(scene, said.clause.arguments[start:]) and not any(
            c.object_type == "platform" for c in held if owner.type is None
        ):
            return Slot("lives_in" if verb == "move" else "works_in", "place")
    predicate = scene.vocabulary.slot_for_type(kind)
    if predicate is not None and kind != "place" and (len(new.core) > 1 or not scene.kinds.is_common_noun(new)):
        return Slot(predicate.name, kind)
    if new.has_title and not scene.kinds.resembles(new.text, "food"):
        titled = [claim for claim in held if terms(claim.object or "")[:1] == terms(new.text)[:1]]
        if len(titled) == 1:
            return slot_of(titled[0])
    if new.has_title or (not new.is_name and not new.is_bare):
        return None
    likeness = [(scene.kinds.likeness(new.text, claim.object or ""), claim) for claim in held[-20:]]
    score, nearest = max(likeness, key=lambda pair: pair[0], default=(0.0, None))
    return slot_of(nearest) if nearest and score >= _ALIKE and nearest.object_type not in ("place", "time") else None


def _holder(scene: Scene, owner: Entity, slot: Slot) -> Entity:
    """In "we switched to Postgres", it is the one project with a database that has switched."""
    if owner != scene.speaker or scene.values(owner.name, slot.predicate):
        return owner
    if slot.predicate not in ("database", "deployed_on", "message_queue", "cache"):
        return owner
    holders = {known.claim.subject for known in scene.known if known.claim.predicate == slot.predicate}
    return scene.home if scene.message.project or len(holders) != 1 else Entity(holders.pop())
