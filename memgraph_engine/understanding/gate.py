"""The gate: how much a message is worth remembering, from 0 to 1, and the rule that says so."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from memgraph_engine.rules.claims import Stance
from memgraph_engine.rules.words import terms
from memgraph_engine.understanding.classifier import CHATTER
from memgraph_engine.understanding.clauses import Clause, Mood, Tense
from memgraph_engine.understanding.phrases import Phrase
from memgraph_engine.understanding.phrasing import phrasing_of
from memgraph_engine.understanding.reading import Passage

_STANDING = re.compile(
    r"(?:^|[.!;,] )(?:please )?(?:always|never(?! mind)|from now on|going forward|whenever|in future|by default|call me"
    r"|remember (?:to|that)|every time|before (?:you|every|each))\b[ ,]+\w|\bfrom now on\b",
    re.IGNORECASE,
)
_ABOUT_THE_USER = re.compile(
    r"\W*(?:\w+(?: \w+)?[,!] )?(?:perhaps|maybe|you|your|it sounds|sounds|i'm|i am|i'll|i can|let me)\b", re.I
)
_POINTS_AT_THE_CHAT = re.compile(r"\b(?:you|your|that|it|this|those|please)\b", re.IGNORECASE)
_OF_THE_SPEAKER = re.compile(r"\b(?:I|me|my|we|us|our)\b", re.IGNORECASE)
_PREFERENCE_VERBS = ("use", "prefer", "avoid", "keep", "remember", "assume")
_PLENTY = 9
"""So many words of content are a statement, whatever else the message is."""
_PLENTY_BETWEEN_PEOPLE = 4
_UNLIKE_CHATTER = -3
_ASSISTANT_MINIMUM = 4
_ASSISTANT_PLENTY = 20


@dataclass(frozen=True, slots=True)
class Verdict:
    quality: float
    rule: str
    """Why it is dropped, if the quality is under the floor."""


def is_standing_instruction(text: str) -> bool:
    return _STANDING.search(text) is not None


def judge(passages: Sequence[Passage], classify: Callable[[], dict[str, float]], *, between_people: bool) -> Verdict:
    """`between_people`: it has a named speaker, so it is part of a conversation and not a request to the agent."""
    if any(_makes_a_claim(passage) for passage in passages):
        return Verdict(0.9, "below_floor")
    text = " ".join(passage.segment.plain for passage in passages)
    stated = [passage for passage in passages if passage.asserts]
    content = sum(len(terms(passage.segment.plain)) for passage in stated)
    if not any(letter.isalnum() for letter in text):
        return Verdict(0.0, "small_talk")
    if sum(not letter.isascii() and letter.isalpha() for letter in text) * 3 > len(text):
        asks = text.endswith(("?", "？")) or passages[-1].segment.question_mark
        return Verdict(0.2, "question") if asks else Verdict(0.6 if len(text) > 5 else 0.2, "small_talk")
    if content >= _PLENTY or (between_people and len(terms(text)) >= _PLENTY_BETWEEN_PEOPLE and content > 1):
        return Verdict(0.7, "below_floor")
    clauses = [clause for passage in passages for clause in passage.clauses]
    quality = 0.85 - classify()[CHATTER]
    if any(_gives_a_value(passage) for passage in passages):
        quality += 0.25
    if is_standing_instruction(text):
        return Verdict(round(min(max(quality, 0.5), 0.85), 2), "below_floor")
    if all(clause.mood is Mood.REQUEST and clause.verb not in _PREFERENCE_VERBS for clause in clauses):
        if not re.search(r"\b(?:my|our)\b", text, re.IGNORECASE):
            return Verdict(round(min(max(quality, 0.0), 0.3), 2), "reply_instruction")
        quality -= 0.2
    if any(clause.mood is Mood.FACT for clause in clauses) and phrasing_of(text).chatter < _UNLIKE_CHATTER:
        quality += 0.2
    if any(_tells_of_someone(clause) for clause in clauses):
        quality += 0.12
    if any(passage.mentions for passage in passages) and any(passage.asserts for passage in passages) and content > 2:
        quality += 0.1
    elif not any(clause.mood in (Mood.FACT, Mood.PLAN, Mood.UNREAL) and not clause.fragment for clause in clauses):
        owns = any(_is_owned(each.phrase) for clause in clauses for each in clause.arguments)
        only_asks = any(clause.mood is Mood.QUESTION for clause in clauses) and content < 3
        quality -= 0.0 if owns else 0.4 if only_asks else 0.1 if content < 3 else 0.0
    if (
        _POINTS_AT_THE_CHAT.search(text)
        and not _OF_THE_SPEAKER.search(text)
        and not any(each.mentions for each in passages)
    ):
        quality -= 0.15
    return Verdict(round(min(max(quality, 0.0), 0.85), 2), _rule(clauses))


def judge_reply(sentences: Sequence[str], classify: Callable[[], dict[str, float]]) -> Verdict:
    """An assistant's reply has substance in what it states, apart from courtesies and guesses about the user."""
    stated = [each for each in sentences if not each.rstrip().endswith("?") and not _ABOUT_THE_USER.match(each)]
    content = sum(len(terms(each)) for each in stated[:40])
    if content < _ASSISTANT_MINIMUM:
        return Verdict(0.1, "assistant_filler")
    if content >= _ASSISTANT_PLENTY:
        return Verdict(0.5, "below_floor")
    return Verdict(round(min(max(1 - classify()[CHATTER], 0.0), 0.5), 2), "assistant_filler")


def _makes_a_claim(passage: Passage) -> bool:
    """Likes do not count: "love it" is a reaction."""
    claims = (claim for claim in (*passage.claims, *passage.roles) if not claim.incidental)
    return any(claim.stance is not Stance.PLANNED and claim.predicate != "likes" for claim in claims)


def _gives_a_value(passage: Passage) -> bool:
    """It states a name or a figure, or what something in particular is."""
    if any(claim.object_type in ("time", "amount") or claim.exclusive for claim in passage.loose_claims):
        return True
    for clause in passage.clauses:
        if (
            clause.fragment
            and clause.mood is Mood.FACT
            and any(
                each.phrase.is_amount and len(each.phrase.words) > 1 and each.phrase.text[0].isdigit()
                for each in clause.arguments
            )
        ):
            return True
        subject = clause.subject
        if clause.mood is Mood.FACT and not clause.fragment and subject and (not subject.pronoun or subject.is_speaker):
            phrases = [each.phrase for each in clause.arguments]
            defines = (
                clause.verb == "be"
                and len(subject.words) > 1
                and subject.determiner == "the"
                and clause.tense is Tense.PRESENT
            )
            if defines or any(phrase.is_name or phrase.is_amount or phrase.is_recurring for phrase in phrases):
                return True
    return False


def _is_owned(phrase: Phrase) -> bool:
    return phrase.owner is not None and phrase.owner.is_speaker


def _tells_of_someone(clause: Clause) -> bool:
    subject = clause.subject
    if clause.mood not in (Mood.FACT, Mood.PLAN) or clause.fragment or subject is None:
        return False
    has_content = any(not each.phrase.pronoun for each in clause.arguments)
    return has_content and (subject.is_speaker or subject.is_name or subject.has_title or _is_owned(subject))


def _rule(clauses: Sequence[Clause]) -> str:
    moods = {clause.mood for clause in clauses}
    return "question" if Mood.QUESTION in moods else "reply_instruction" if Mood.REQUEST in moods else "small_talk"
