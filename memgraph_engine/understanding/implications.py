"""Changes that no single clause states: "Got the keys today. Hello, Bristol!"

The message as a whole says which slot it is about, and a phrase of the right type in it is the new value. Both
signs must be there, and a weak one gives a doubtful claim, which ends nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.words import name_key, terms
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.changes import replacement
from memgraph_engine.understanding.classifier import CHATTER, FACT
from memgraph_engine.understanding.clauses import Mood
from memgraph_engine.understanding.copulas import looks_like_name
from memgraph_engine.understanding.drafts import KnownClaim
from memgraph_engine.understanding.phrases import Phrase
from memgraph_engine.understanding.scene import Entity, Scene
from memgraph_engine.understanding.stances import ADDS, CHANGES, REMINISCES, Utterance
from memgraph_engine.understanding.vocabulary import Slot

_ON_TOPIC = 0.2
_READS_AS_CHANGE = 0.55
_ALIKE = 0.3
_CHANGES_ENOUGH = 2.0
_DOUBT_ENOUGH = 1.7
_MAX_CANDIDATES = 8
_WEAK_TERMS = frozenset(terms("favourite uses takes get go do have use take make keep time new old one first last"))


@dataclass(frozen=True, slots=True)
class Candidate:
    segment: int
    said: Utterance
    phrase: Phrase
    preposition: str | None
    is_subject: bool = False


def implied_claims(
    scene: Scene, heard: Sequence[tuple[int, Utterance]], stated: Sequence[Claim]
) -> tuple[int, list[Claim]] | None:
    """The segment that names the new value, and the claims. `stated` are those that the clauses gave."""
    text = scene.message.text
    if REMINISCES.search(text) or any(claim.stance in (Stance.PLANNED, Stance.PAST) for claim in stated):
        return None
    if any(claim.stance is not Stance.NEGATED and scene.is_exclusive(claim) for claim in stated):
        return None
    candidates = _candidates(scene, heard, stated)
    if not candidates or ADDS.search(text):
        return None
    scores = scene.classify()
    return _revise_known(scene, candidates, heard, stated, scores) or _fill_by_topic(scene, candidates, scores)


def _candidates(scene: Scene, heard: Sequence[tuple[int, Utterance]], stated: Sequence[Claim]) -> list[Candidate]:
    taken = {name_key(claim.object or "") for claim in stated if claim.stance is Stance.NEGATED} | scene.listeners
    found = []
    for segment, said in heard:
        clause = said.clause
        if clause.mood is not Mood.FACT or clause.negated:
            continue
        options = [Candidate(segment, said, each.phrase, each.preposition) for each in clause.arguments]
        if clause.subject is not None:
            options.append(Candidate(segment, said, clause.subject, None, is_subject=True))
        for option in options:
            phrase = option.phrase
            is_origin = option.preposition in ("off", "not", "instead of", "out of", "than")
            if not (phrase.pronoun or is_origin or name_key(phrase.text) in taken or phrase.has("old")):
                found.append(option)
    return sorted(found, key=lambda each: not each.phrase.is_name)[:_MAX_CANDIDATES]


def _fill_by_topic(scene: Scene, candidates: list[Candidate], scores: dict[str, float]) -> tuple[int, list[Claim]] | None:
    """The classifier knows how people hint at a new home, job or car."""
    predicates = scene.vocabulary.ontology.predicates
    change = 1 - scores[CHATTER] - scores[FACT]
    topics = sorted((name for name in scores if name in predicates), key=lambda name: -scores[name])
    for name in topics[:2]:
        kind = predicates[name].object_type
        if scores[name] < _ON_TOPIC or scores[name] < scores[topics[0]] - 0.1 or kind is None:
            continue
        ranked = [(_suitability(scene, each, kind), each) for each in candidates if not _is_known(scene, each.phrase)]
        fit, best = max(ranked, key=lambda pair: pair[0], default=(0.0, None))
        holder = _holder(scene, best, name) if best and fit else None
        if best is None or holder is None:
            continue
        cued = CHANGES.search(scene.message.text) is not None
        evidence = min(scores[name] / _ON_TOPIC, 2) * 0.4 + change + 0.5 * fit + 0.3 * cued + 0.2
        if evidence >= _DOUBT_ENOUGH:
            stance = Stance.CHANGED if evidence >= _CHANGES_ENOUGH - 0.15 else Stance.DOUBTFUL
            return best.segment, best.said.claim(holder, Slot(name), scene.value(best.phrase, kind), stance)
    return None


def _suitability(scene: Scene, candidate: Candidate, kind: str) -> float:
    """1 for a phrase of the type, a half for a name that could be, and 0 otherwise."""
    phrase, kinds = candidate.phrase, scene.kinds
    if phrase.is_time or phrase.is_amount or (phrase.owner and not phrase.is_name and not phrase.called):
        return 0
    named = phrase.is_name or bool(phrase.called) or (phrase.is_bare and scene.message.text[:1].islower())
    if kind in ("occupation", "diet"):
        return float(kinds.of(phrase, sure=True) == kind and name_key(phrase.text) not in ("job", "title", "role", "diet"))
    if not named and (kinds.is_common_noun(phrase) or kind in ("place", "organization", "person", "school")):
        return 0
    if kinds.fits(phrase, kind) and (phrase.is_name or not kinds.is_common_noun(phrase)):
        return 1
    leads_to_it = candidate.preposition in ("at", "in", "to", "on", "with", "under") or (kind == "car" and phrase.is_name)
    return 0.5 * (named and leads_to_it and kinds.admits(phrase, kind) and (phrase.is_name or kind == "organization"))


def _is_known(scene: Scene, phrase: Phrase) -> bool:
    return scene.find(phrase) is not None or bool(scene.claims_naming(phrase))


def _holder(scene: Scene, candidate: Candidate, predicate: str) -> Entity | None:
    """Whose slot it is: somebody's who is named and has one, or else the speaker's, if nobody else is in view."""
    said = set(terms(scene.message.text))
    for known in reversed(scene.known):
        claim = known.claim
        if claim.predicate == predicate and claim.subject != scene.speaker.name and said & set(terms(claim.subject)):
            return Entity(claim.subject, claim.subject_type)
    subject = candidate.said.clause.subject
    if subject is not None and not candidate.is_subject and not subject.is_speaker:
        is_person = scene.vocabulary.slot(subject).object_type == "person" or looks_like_name(scene, subject)
        if subject.pronoun in (*lexicon.THIRD_PERSON, "you") or (is_person and subject.is_name) or scene.find(subject):
            return None
        if subject.owner is not None and (is_person or not subject.owner.is_speaker):
            return None
    return scene.home if scene.vocabulary.is_under(predicate, "deployed_on", "database") else scene.speaker


def _revise_known(
    scene: Scene,
    candidates: list[Candidate],
    heard: Sequence[tuple[int, Utterance]],
    stated: Sequence[Claim],
    scores: dict[str, float],
) -> tuple[int, list[Claim]] | None:
    """The message speaks of a known slot or of its value, sounds like a change, and names a like value."""
    text = scene.message.text
    said_terms = set(terms(text))
    change = 1 - scores[CHATTER] - scores[FACT]
    ends = any(claim.stance is Stance.NEGATED for claim in stated) or any(
        said.clause.verb in lexicon.ENDING or said.clause.verb in lexicon.SWITCHING for _, said in heard
    )
    sounds = 0.5 * (CHANGES.search(text) is not None) + 0.4 * ends + max(0.0, min(change, 1.0)) * 0.7
    if sounds < _READS_AS_CHANGE:
        return None
    fresh = [each for each in candidates if not scene.claims_naming(each.phrase)]
    best: tuple[float, Claim, Candidate] | None = None
    for known in scene.known:
        if known.text == text or not _could_change(scene, known.claim, said_terms):
            continue
        about = _aboutness(scene, known, said_terms, stated)
        for candidate in fresh if about else ():
            alike = _kinship(scene, candidate, known.claim)
            evidence = min(sounds, 1.0) + about + alike
            if alike and (best is None or evidence > best[0]):
                best = (evidence, known.claim, candidate)
    if best is None or best[0] < _DOUBT_ENOUGH:
        return None
    evidence, held, candidate = best
    if evidence < _CHANGES_ENOUGH and not scene.is_exclusive(held):
        return None
    stance = Stance.CHANGED if evidence >= _CHANGES_ENOUGH else Stance.DOUBTFUL
    return candidate.segment, replacement(candidate.said, held, candidate.phrase, stance)


def _could_change(scene: Scene, claim: Claim, said_terms: set[str]) -> bool:
    if claim.incidental or claim.predicate in ("name", "is_a", "pet", "comes_from", "visited"):
        return False
    if scene.vocabulary.is_under(claim.predicate, "relative", "friend", "neighbour", "health") and claim.predicate not in ("takes", "diet"):
        return False
    return claim.subject in (scene.speaker.name, scene.home.name) or bool(said_terms & set(terms(claim.subject)))


def _aboutness(scene: Scene, known: KnownClaim, said_terms: set[str], stated: Sequence[Claim]) -> float:
    """How plainly the message speaks of this claim: by its value, or by the words of its slot."""
    claim = known.claim
    if any(each.stance is Stance.NEGATED and each.object == claim.object for each in stated):
        return 1.0
    value = set(terms(claim.object or "")) - lexicon.TITLES - _WEAK_TERMS
    names_value = claim.object_type not in ("time", "amount") and 2 * len(value & said_terms) >= max(len(value), 1)
    slot = set(terms(claim.predicate)) - _WEAK_TERMS
    is_open = claim.predicate not in scene.vocabulary.ontology.predicates
    shared = {word for word in slot if any(_same_root(word, other) for other in said_terms)}
    names_slot = len(shared) / len(slot) if slot and (is_open or scene.is_exclusive(claim)) else 0.0
    return min(1.0, 0.5 * names_value + (0.35 + 0.35 * names_slot if names_slot else 0))


def _same_root(one: str, other: str) -> bool:
    """Stems that differ by an agent's ending, such as "clean" and "cleaner"."""
    return one == other or (min(len(one), len(other)) > 3 and one.removesuffix("er") == other.removesuffix("er"))


def _kinship(scene: Scene, candidate: Candidate, held: Claim) -> float:
    """How well the phrase could stand where the claim's object does: 0 if not at all, up to 0.8."""
    phrase, kinds, old = candidate.phrase, scene.kinds, held.object or ""
    if set(terms(phrase.text)) & set(terms(f"{held.predicate} {held.subject}")) and not phrase.called and held.object_type != "diet":
        return 0
    if held.object_type in ("time", "amount") or phrase.is_time or phrase.is_amount:
        relative = phrase.has("today", "yesterday", "last", "next", "week", "year", "days", "month", "morning", "night")
        same = (held.object_type == "time" and phrase.is_time) or (held.object_type == "amount" and phrase.is_amount)
        return 0.7 * (same and not relative)
    if phrase.owner and not phrase.is_name and not phrase.called:
        return 0
    kind = held.object_type or kinds.of(old)
    if kind == "person":
        is_person = phrase.called or (looks_like_name(scene, phrase) and kinds.of(phrase) in ("person", None))
        return 0.7 * bool(is_person)
    if kind not in (None, "thing") and kinds.fits(phrase, kind or "") and not kinds.is_common_noun(phrase):
        return 0.8
    if kind not in (None, "thing") and not kinds.admits(phrase, kind or ""):
        return 0
    likeness = kinds.likeness(phrase.text, old)
    if phrase.is_name and not old.islower():
        return min(0.7, 0.45 + likeness / 2)
    return min(0.7, likeness + 0.15) if likeness >= _ALIKE and phrase.is_name == (not old.islower()) else 0
