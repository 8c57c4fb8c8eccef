"""Claims from verbs that end something: "quit the bakery", "sold my car", "we broke up"."""

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.words import terms
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.clauses import Tense
from memgraph_engine.understanding.copulas import looks_like_name
from memgraph_engine.understanding.markers import CHANGES
from memgraph_engine.understanding.phrases import Phrase
from memgraph_engine.understanding.scene import Entity, Scene
from memgraph_engine.understanding.stances import Utterance, ending
from memgraph_engine.understanding.vocabulary import Slot

# These also tell of everyday mishaps: "I left my phone on the bus".
_AMBIGUOUS = ("leave", "drop", "forget", "return", "remove", "stop", "finish")


_PHYSICAL = ("device", "vehicle", "place", "person", "animal", "time")


def ending_claims(said: Utterance, subject: Entity | None) -> list[Claim]:
    scene, clause = said.scene, said.clause
    if said.stance is Stance.NEGATED and subject is not None:
        return _no_longer(said, subject)
    verb = clause.verb if clause.verb in lexicon.ENDING else clause.verb.split()[0]
    if clause.verb == "get" and (first := clause.after(None)) and first.has("rid"):
        verb = "rid"
    is_done = said.stance is Stance.CHANGED and clause.tense in (Tense.PAST, Tense.PERFECT)
    if verb not in lexicon.ENDING or not is_done or clause.subject is None:
        return []
    gone = clause.after(None, "from", "with", "of", "out of", "off", "on" if verb == "give up" else None)
    details = [each for each in clause.arguments if each.phrase is not gone and not each.phrase.is_time]
    if verb in _AMBIGUOUS and not all(each.listed for each in details):
        return []
    if gone is None:
        return _departure(said, subject, verb)
    if subject is None or gone.pronoun:
        return []
    if held := [claim for claim in _meant(scene, subject, gone) if _can_end(scene, claim, verb)]:
        return [ending(claim) for claim in held]
    if verb in ("quit", "resign", "leave") and not gone.owner and _could_employ(scene, gone):
        return said.claim(subject, Slot("works_at"), scene.value(gone, "organization"), Stance.NEGATED)
    return []


def _no_longer(said: Utterance, subject: Entity) -> list[Claim]:
    """With no object, as in "I don't work there any more"."""
    scene, verb = said.scene, said.clause.verb
    if not CHANGES.search(said.segment) or not all(each.phrase.is_time for each in said.clause.arguments):
        return []
    meant = (each for frame in (verb, f"{verb} at", f"{verb} in") for each in scene.vocabulary.frames.get(frame, ()))
    over = {predicate.name for predicate in meant if predicate.exclusive}
    return [ending(claim) for claim in scene.values(subject.name) if claim.predicate in over]


def _meant(scene: Scene, subject: Entity, gone: Phrase) -> list[Claim]:
    """The claims that the phrase points at: by their value, their verb ("smoking") or their slot ("my car")."""
    held = scene.claims_naming(gone, subject)
    if not held and subject == scene.speaker:
        held = scene.claims_naming(gone, scene.home)
    if not held and gone.head.lower.endswith("ing"):
        held = [claim for claim in scene.values(subject.name) if terms(claim.predicate)[:1] == terms(gone.text)]
    if not held and not gone.is_name and gone.determiner in (None, "the"):
        predicate = "works_at" if gone.has("job") else scene.slot(subject, gone).predicate
        held = [claim for claim in scene.values(subject.name, predicate) if scene.is_exclusive(claim)]
    return held


def _can_end(scene: Scene, claim: Claim, verb: str) -> bool:
    if verb in _AMBIGUOUS and any(scene.kinds.is_a(claim.object_type, kind) for kind in _PHYSICAL):
        return False
    return claim.predicate == "partner" or not scene.vocabulary.is_under(claim.predicate, "relative")


def _could_employ(scene: Scene, phrase: Phrase) -> bool:
    kind = scene.kinds.of(phrase)
    return scene.kinds.is_a(kind, "organization") or (kind is None and looks_like_name(scene, phrase))


def _departure(said: Utterance, subject: Entity | None, verb: str) -> list[Claim]:
    """With no object: "I resigned", "we broke up", "my dentist retired", "the Astra was sold"."""
    scene, topic = said.scene, said.clause.subject
    if topic is None or verb in _AMBIGUOUS:
        return []
    if verb in ("break up", "split", "split up", "divorce"):
        return [ending(claim) for claim in scene.values(subject.name, "partner")] if subject else []
    held: list[Claim] = []
    if subject is not None and verb in ("quit", "resign", "retire", "fire", "lay", "graduate"):
        held += scene.values(subject.name, "studies_at" if verb == "graduate" else "works_at")
    if not topic.is_speaker and verb != "graduate":
        served = scene.claims_naming(topic)
        held += [
            claim
            for claim in served
            if not scene.vocabulary.is_under(claim.predicate, "relative", "friend", "neighbour")
        ]
    return [ending(claim) for claim in held]
