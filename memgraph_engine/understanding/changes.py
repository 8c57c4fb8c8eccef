"""Claims from verbs of change: "switched from A to B", "replaced A with B", "quit A"."""

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.words import name_key, terms
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.clauses import Clause, Tense
from memgraph_engine.understanding.copulas import looks_like_name, place_named, schedule_claims
from memgraph_engine.understanding.phrases import Phrase
from memgraph_engine.understanding.scene import Entity, Scene
from memgraph_engine.understanding.stances import CHANGES, Utterance, ending, slot_of
from memgraph_engine.understanding.vocabulary import Slot

_EXCHANGING = ("replace", "swap", "trade", "exchange", "ditch", "drop", "dump", "leave", "quit", "abandon")
# These also tell of everyday mishaps: "I left my phone on the bus".
_AMBIGUOUS = ("leave", "drop", "forget", "return", "remove", "stop", "finish")
_ALIKE = 0.4


def switch_claims(said: Utterance, subject: Entity | None) -> list[Claim]:
    scene, clause = said.scene, said.clause
    topic, old, new = _parties(clause)
    if new is None or new.pronoun or said.stance not in (Stance.CHANGED, Stance.PLANNED, Stance.PAST):
        return []
    owner, slot = subject, None
    if topic is not None and old is None and not clause.verb.startswith(("move", "migrate", "transfer", "port", "hand")):
        is_value = any(scene.is_exclusive(claim) for claim in scene.claims_naming(topic))
        if is_value and (new.is_name or scene.is_caseless) and not new.is_time and not scene.values(topic.text) and topic is not clause.subject:
            topic, old = None, topic  # "changed the Astra to a Golf"
    if topic is not None:
        is_entity = topic.is_name and not new.is_time
        named = scene.resolve(topic) if is_entity or topic.pronoun or scene.find(topic) or topic.owner else None
        if new.is_time and not topic.pronoun:
            return schedule_claims(said, scene.owner_of(topic) or scene.home, topic.text)
        if named is not None and scene.claims_naming(topic) and not new.is_name and not scene.values(named.name):
            return []  # "upgraded React to version 19"
        if named is not None and not (topic is clause.subject and subject is None):
            owner = named
        elif topic is not clause.subject or subject is None:
            owner = None if topic.pronoun else scene.owner_of(topic)
            slot = scene.slot(owner, topic) if owner else None
    if owner is None or new.is_time:
        return []
    held = (scene.claims_naming(old, owner) or scene.claims_naming(old)) if old else []
    if held and (topic is None or name_key(held[-1].subject) == name_key(owner.name)):
        return replacement(said, held[-1], new)
    if topic is not None and subject is not None and owner != subject:
        handed_over = [each for each in scene.values(owner.name) if each.object == subject.name]
        if handed_over:
            return replacement(said, handed_over[-1], new)
    if old is not None and old.owner is not None and not old.is_name and slot is None:
        slot = scene.slot(owner, old)
    if slot is not None and slot.exclusive and not scene.values(owner.name, slot.predicate):
        slot = _slot_by_kind(said, owner, new, moves=False) or (slot if new.is_name or new.is_amount else None)
    elif slot is None or slot.exclusive is False:
        slot = _slot_by_kind(said, owner, new, moves=slot is None)
        if slot is None and clause.verb.startswith(("switch", "migrate", "upgrade", "replace")) and new.is_bare:
            slot = Slot("uses")
    if slot is None or (slot.object_type not in (None, "place") and not new.is_name and not scene.kinds.fits(new, slot.object_type or "")):
        return []
    if old is not None and old.is_name and not held and scene.values(owner.name, slot.predicate) and slot.exclusive is None:
        stance = Stance.DOUBTFUL if said.stance is Stance.CHANGED else None  # What was left is not what we know of.
        return said.claim(owner, slot, scene.value(new, slot.object_type), stance)
    if slot.object_type == "place":
        new = place_named(scene, [each for each in clause.arguments if each.preposition != "from"][-2:]) or new
    owner = _holder(scene, owner, slot) if topic is None else owner
    return said.claim(owner, slot, scene.value(new, slot.object_type))


def replacement(said: Utterance, held: Claim, new: Phrase, stance: Stance | None = None) -> list[Claim]:
    """The claims that put a new value in the place of one that holds."""
    scene = said.scene
    holder = Entity(held.subject, held.subject_type)
    claims = said.claim(holder, slot_of(held), scene.value(new, held.object_type), stance)
    if claims and claims[0].stance is Stance.CHANGED and not scene.is_exclusive(held) and claims[0].object != held.object:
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
    if verb == "take" and (old := clause.after("from", "for")) and "over" in (each.preposition for each in clause.arguments):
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
    kind = scene.kinds.of(new)
    if moves and verb in ("move", "transfer") and owner.type in ("person", None) and kind in (None, "place", "person", "thing"):
        start = next(index for index, each in enumerate(said.clause.arguments) if each.phrase is new)
        if place_named(scene, said.clause.arguments[start:]) and not any(c.object_type == "platform" for c in held if owner.type is None):
            return Slot("lives_in" if verb == "move" else "works_in", "place")
    predicate = scene.vocabulary.slot_for_type(kind)
    if predicate is not None and kind != "place" and (len(new.core) > 1 or not scene.kinds.is_common_noun(new)):
        return Slot(predicate.name, kind)
    if new.has_title:
        titled = [claim for claim in held if terms(claim.object or "")[:1] == terms(new.text)[:1]]
        if len(titled) == 1:
            return slot_of(titled[0])
    if not new.is_name and not new.is_bare:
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


def ending_claims(said: Utterance, subject: Entity | None) -> list[Claim]:
    scene, clause = said.scene, said.clause
    if said.stance is Stance.NEGATED and subject is not None and CHANGES.search(said.segment) and all(each.phrase.is_time for each in clause.arguments):
        frames = (each for frame, found in scene.vocabulary.frames.items() if frame in (clause.verb, f"{clause.verb} at", f"{clause.verb} in") for each in found)
        over = {predicate.name for predicate in frames if predicate.exclusive}  # "I don't work there any more"
        return [ending(claim) for claim in scene.values(subject.name) if claim.predicate in over]
    verb = clause.verb if clause.verb in lexicon.ENDING else clause.verb.split()[0]
    if clause.verb == "get" and (first := clause.after(None)) and first.has("rid"):
        verb = "rid"
    is_done = said.stance is Stance.CHANGED and clause.tense in (Tense.PAST, Tense.PERFECT)
    if verb not in lexicon.ENDING or not is_done or clause.subject is None:
        return []
    gone = clause.after(None, "from", "with", "of", "out of", "off", "on" if verb == "give up" else None)
    if verb in _AMBIGUOUS and any(each.phrase is not gone and not each.phrase.is_time and not each.listed for each in clause.arguments):
        return []
    if gone is None:
        return _departure(said, subject, verb)
    if subject is None or gone.pronoun:
        return []
    held = scene.claims_naming(gone, subject)
    if not held and subject == scene.speaker and scene.message.project:
        held = scene.claims_naming(gone, scene.home)
    if not held and gone.head.lower.endswith("ing"):  # "quit smoking"
        held = [claim for claim in scene.values(subject.name) if terms(claim.predicate)[:1] == terms(gone.text)]
    if not held and not gone.is_name and gone.determiner in (None, "the"):
        slot = scene.slot(subject, gone)
        predicate = "works_at" if gone.has("job") else slot.predicate
        held = [claim for claim in scene.values(subject.name, predicate) if scene.is_exclusive(claim)]
    if verb in _AMBIGUOUS:
        physical = ("device", "vehicle", "place", "person", "animal", "time")
        held = [claim for claim in held if not any(scene.kinds.is_a(claim.object_type, kind) for kind in physical)]
    held = [claim for claim in held if not scene.vocabulary.is_under(claim.predicate, "relative") or claim.predicate == "partner"]
    if held:
        return [ending(claim) for claim in held]
    if verb in ("quit", "resign", "leave") and not gone.owner and _could_employ(scene, gone):
        return said.claim(subject, Slot("works_at"), scene.value(gone, "organization"), Stance.NEGATED)
    return []


def _could_employ(scene: Scene, phrase: Phrase) -> bool:
    kind = scene.kinds.of(phrase)
    return scene.kinds.is_a(kind, "organization") or (kind is None and looks_like_name(scene, phrase))


def _departure(said: Utterance, subject: Entity | None, verb: str) -> list[Claim]:
    """With no object: "I resigned", "we broke up", "my dentist retired", "the Astra was sold"."""
    scene, topic = said.scene, said.clause.subject
    if topic is None or verb in _AMBIGUOUS:
        return []
    if verb in ("break up", "split up", "divorce"):
        return [ending(claim) for claim in scene.values(subject.name, "partner")] if subject else []
    held: list[Claim] = []
    if subject is not None and verb in ("quit", "resign", "retire", "fire", "lay", "graduate"):
        held += scene.values(subject.name, "studies_at" if verb == "graduate" else "works_at")
    if not topic.is_speaker and verb != "graduate":
        served = scene.claims_naming(topic)
        held += [claim for claim in served if not scene.vocabulary.is_under(claim.predicate, "relative", "friend", "neighbour")]
    return [ending(claim) for claim in held]
