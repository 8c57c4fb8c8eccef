"""A message read from start to end: each segment with its clauses and claims."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.words import name_key
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.candidates import find_candidates
from memgraph_engine.understanding.clauses import Clause, Mood, Tense, read_clauses
from memgraph_engine.understanding.implications import implied_claims
from memgraph_engine.understanding.known_names import with_known_names
from memgraph_engine.understanding.markers import ADDS, CHANGES, CORRECTS, SUPPOSES, WISHES
from memgraph_engine.understanding.phrases import Phrase
from memgraph_engine.understanding.relations import clause_claims
from memgraph_engine.understanding.revisions import revised_claims
from memgraph_engine.understanding.scene import Entity, Scene
from memgraph_engine.understanding.segments import Segment
from memgraph_engine.understanding.stances import Utterance, recalls_the_past, slot_of
from memgraph_engine.understanding.tagging import Word

SHORT_MESSAGE_WORDS = 40


@dataclass(slots=True)
class Passage:
    """A segment, and what was made of it."""

    segment: Segment
    clauses: list[Clause] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    loose_claims: list[Claim] = field(default_factory=list)
    """Their predicate is only the clause's verb."""
    roles: list[Claim] = field(default_factory=list)
    """Said in passing."""
    mentions: list[str] = field(default_factory=list)
    same_as: list[tuple[str, str]] = field(default_factory=list)
    subject: str | None = None
    """The name for which a leading pronoun, or a dropped subject, stands."""

    @property
    def asserts(self) -> bool:
        return not self.clauses or any(clause.mood in (Mood.FACT, Mood.PLAN) for clause in self.clauses)


def read(scene: Scene, segments: Sequence[Segment], words: Sequence[list[Word]]) -> list[Passage]:
    passages = [
        Passage(
            segment, read_clauses(with_known_names(scene, tagged), segment, scene.vocabulary.roles) if tagged else []
        )
        for segment, tagged in zip(segments, words, strict=True)
    ]
    sentences: dict[int, list[Passage]] = {}
    for passage in passages:
        sentences.setdefault(passage.segment.sentence, []).append(passage)
    wordings = {number: " ".join(each.segment.plain for each in group) for number, group in sentences.items()}
    for number, group in sentences.items():
        _share_moods(group, wordings[number])
    heard: list[tuple[int, Utterance]] = []
    for index, passage in enumerate(passages):
        _inherit_subject(passage, _last_clause_before(passages, index))
        for clause in passage.clauses:
            said = Utterance(clause, _wording(scene, passage), wordings[passage.segment.sentence], scene)
            heard.append((index, said))
            _hear(said, passage)
    stated = [claim for passage in passages for claim in passage.claims]
    if not stated and CORRECTS.search(scene.message.text):
        _correct(scene, passages, heard)
    elif len(scene.message.text.split()) <= SHORT_MESSAGE_WORDS and (found := _unstated(scene, heard, stated)):
        index, claims = found
        # What the clause made of the same value must not keep the fact current once that value has ended.
        values = {c.object for c in claims if c.stance is Stance.CHANGED}
        kept = passages[index].claims
        passages[index].claims = [replace(c, incidental=True) if c.object in values else c for c in kept] + claims
    for passage in passages if scene.renamed else ():
        passage.claims = [_renamed(scene, claim) for claim in passage.claims]
        passage.loose_claims = [_renamed(scene, claim) for claim in passage.loose_claims]
        passage.roles = [_renamed(scene, claim) for claim in passage.roles]
    return passages


def _unstated(scene: Scene, heard: list[tuple[int, Utterance]], stated: list[Claim]) -> tuple[int, list[Claim]] | None:
    """A change that the message as a whole tells, unless its clauses have already told one."""
    text = scene.message.text
    fills = [claim for claim in stated if claim.stance is not Stance.NEGATED and scene.is_exclusive(claim)]
    if (
        ADDS.search(text)
        or WISHES.search(text)
        or any(claim.stance in (Stance.PLANNED, Stance.PAST) for claim in stated)
    ):
        return None
    if any(scene.earlier.of(c.subject, c.predicate) for c in fills) or any(
        c.stance is Stance.NEGATED and c.incidental for c in stated
    ):
        return None
    candidates = find_candidates(scene, heard, stated)
    recalls = recalls_the_past(scene, [said for _, said in heard])
    if not candidates:
        return None
    revised = revised_claims(scene, candidates, [said for _, said in heard], stated, recalls=recalls)
    if (revised and revised[1] and revised[1][0].stance is not Stance.DOUBTFUL) or fills or recalls:
        return revised
    return implied_claims(scene, candidates) or revised


def _renamed(scene: Scene, claim: Claim) -> Claim:
    names = scene.renamed
    return replace(
        claim, subject=names.get(claim.subject, claim.subject), object=names.get(claim.object or "", claim.object)
    )


def _wording(scene: Scene, passage: Passage) -> str:
    """As written, since the words that lead in ("also", "now") bear on the stance."""
    return scene.message.text[slice(*passage.segment.span)]


def _share_moods(sentence: list[Passage], wording: str) -> None:
    supposes = SUPPOSES.search(wording) is not None
    asks = any(clause.mood is Mood.QUESTION for passage in sentence for clause in passage.clauses) or any(
        word in lexicon.QUESTION_WORDS for word in wording.lower().split()
    )
    previous: Clause | None = None
    for passage in sentence:
        for clause in passage.clauses:
            is_present = clause.tense is Tense.PRESENT
            if supposes:
                clause.mood = Mood.UNREAL
            elif passage.segment.link == "if" and asks and is_present and _is_taken_as_given(clause, wording):
                clause.mood = Mood.FACT  # "If my rent is 900, what can I save?" takes it as given.
            elif (
                passage.segment.link in ("when", "while")
                and clause is passage.clauses[0]
                and not (clause.subject and clause.subject.called)
            ):
                clause.mood = Mood.UNREAL if is_present else clause.mood
            elif previous and previous.mood is Mood.REQUEST and passage.segment.plain.startswith("that "):
                clause.mood = Mood.REQUEST  # "... so that it runs faster"
            elif previous and passage.segment.link == "and" and _carries_on(previous.mood, passage.segment):
                clause.mood = previous.mood
        previous = passage.clauses[-1] if passage.clauses else None


def _is_taken_as_given(clause: Clause, wording: str) -> bool:
    subject = clause.subject
    if subject is None:
        return False
    if clause.verb == "be" and (subject.owner is not None or len(subject.words) > 1):
        return True
    is_standing = clause.verb in lexicon.SETTLED or (clause.verb in lexicon.STATIVE and CHANGES.search(wording))
    return bool(is_standing) and not re.search(r"\b(?:would|could|instead)\b", wording, re.IGNORECASE)


def _carries_on(mood: Mood, segment: Segment) -> bool:
    return mood is Mood.UNREAL or (mood is Mood.PLAN and segment.subject_dropped)


def _last_clause_before(passages: Sequence[Passage], index: int) -> Passage | None:
    """Within a sentence, an aside with no verb does not break the thread."""
    for before in (passages[earlier] for earlier in reversed(range(index))):
        if before.segment.sentence != passages[index].segment.sentence:
            break
        if before.clauses and not before.clauses[0].fragment:
            return before
    return passages[index - 1] if index else None


def _inherit_subject(passage: Passage, before: Passage | None) -> None:
    """In "Ana quit, works at Acme now", the dropped subject is Ana."""
    if before is None or not before.clauses or not passage.clauses or not passage.segment.subject_dropped:
        return
    clause, earlier = passage.clauses[0], before.clauses[0]
    same_sentence = before.segment.sentence == passage.segment.sentence
    if earlier.fragment or earlier.subject is None or not (same_sentence or clause.written.endswith("s")):
        return
    complement = earlier.after(None)
    introduces = earlier.verb == "be" and earlier.subject.owner and complement and complement.is_name
    if earlier.subject.pronoun not in ("it", "that", "this") or clause.written.endswith("s"):
        for each in passage.clauses:
            if each.subject is not None and each.subject.is_speaker:
                each.subject = complement if introduces else earlier.subject
                passage.subject = None if each.subject is None or each.subject.is_speaker else each.subject.text


def _hear(said: Utterance, passage: Passage) -> None:
    scene, clause = said.scene, said.clause
    claims, understood = clause_claims(said)
    (passage.claims if understood else passage.loose_claims).extend(claims)
    for claim in claims if understood else ():
        scene.learn(claim)
    subject = clause.subject
    opens_with_pronoun = clause is passage.clauses[0] and subject and subject.pronoun in ("he", "she", "it", "who")
    if claims and opens_with_pronoun and claims[0].subject != scene.speaker.name and not claims[0].subject.islower():
        passage.subject = claims[0].subject
    phrases = [each.phrase for each in (*clause.fronted, *clause.arguments)] + ([subject] if subject else [])
    for phrase in phrases:
        if name := _name_in(scene, phrase, clause):
            passage.mentions.append(name)
    passage.roles += scene.in_passing
    passage.same_as += scene.same_as
    scene.in_passing, scene.same_as = [], []


def _name_in(scene: Scene, phrase: Phrase, clause: Clause) -> str | None:
    if phrase.owner is not None and not phrase.is_name and not phrase.called:
        return _name_in(scene, phrase.owner, clause)
    if phrase.pronoun or phrase.is_time:
        return None
    known = scene.find(phrase)
    if known is not None and (phrase.is_name or known.type == "person" or not known.name.islower()):
        return known.name
    is_address = clause.fragment and len(clause.arguments) == 1
    name = phrase.called or (phrase.text if phrase.is_name and not is_address else None)
    return None if name is None or name_key(name) in scene.listeners else name


def _correct(scene: Scene, passages: list[Passage], heard: list[tuple[int, Utterance]]) -> None:
    """In "Correction: it is the orange one", the slot is the one that was last filled."""
    latest = [known.claim for known in scene.known if not known.claim.incidental]
    for index, said in heard:
        clause = said.clause
        points_back = clause.verb == "mean" or (clause.verb == "be" and clause.subject and clause.subject.pronoun)
        values = [each.phrase for each in clause.arguments if each.preposition != "not" and not each.phrase.pronoun]
        if not latest or not points_back or clause.negated or not values or CORRECTS.search(values[0].text):
            continue
        value = values[0]
        alike = [claim for claim in latest[-5:] if _could_replace(scene, value, claim)]
        if alike:
            held = alike[-1]
            holder = Entity(held.subject, held.subject_type)
            passages[index].claims += said.claim(holder, slot_of(held), scene.value(value), Stance.CHANGED)
            return


def _could_replace(scene: Scene, value: Phrase, held: Claim) -> bool:
    if not scene.is_exclusive(held) or value.head.lower in lexicon.ADVERBS:
        return False
    if value.is_time or value.is_amount:
        return held.object_type in ("time", "amount")
    if held.object_type is not None and scene.kinds.fits(value, held.object_type):
        return True
    if value.is_name:
        return not (held.object or "").islower() and scene.kinds.admits(value, held.object_type or "thing")
    return scene.kinds.likeness(value.text, held.object or "") >= 0.4
