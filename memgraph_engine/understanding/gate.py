"""The gate: how much a message is worth remembering, from 0 to 1, and the rule that says so."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from memgraph_engine.rules.claims import Stance
from memgraph_engine.rules.words import terms
from memgraph_engine.understanding.classifier import CHATTER
from memgraph_engine.understanding.clauses import Mood
from memgraph_engine.understanding.reading import Passage

_STANDING = re.compile(
    r"(?:^|[.!;,] )(?:please )?(?:always|never(?! mind)|from now on|going forward|whenever|in future|by default|call me"
    r"|remember (?:to|that)|every time|before (?:you|every|each))\b[ ,]+\w|\bfrom now on\b",
    re.IGNORECASE,
)
_ABOUT_THE_USER = re.compile(
    r"\W*(?:\w+(?: \w+)?[,!] )?(?:perhaps|maybe|you|your|it sounds|sounds|i'm|i am|i'll|i can|let me)\b", re.I
)
_PLENTY_BETWEEN_PEOPLE = 4
_ASSISTANT_MINIMUM = 4
_ASSISTANT_PLENTY = 20


@dataclass(frozen=True, slots=True)
class Verdict:
    quality: float
    rule: str
    """Why it is dropped, if the quality is under the floor."""


def is_standing_instruction(text: str) -> bool:
    return _STANDING.search(text) is not None


def judge(passages: Sequence[Passage], lasting: Callable[[], float], *, between_people: bool) -> Verdict:
    """`between_people`: it has a named speaker, so it is part of a conversation and not a request to the agent."""
    if any(_makes_a_claim(passage) for passage in passages):
        return Verdict(0.9, "below_floor")
    text = " ".join(passage.segment.plain for passage in passages)
    content = sum(len(terms(passage.segment.plain)) for passage in passages if passage.asserts)
    if not any(letter.isalnum() for letter in text):
        return Verdict(0.0, "small_talk")
    if between_people and len(terms(text)) >= _PLENTY_BETWEEN_PEOPLE and content > 1:
        return Verdict(0.7, "below_floor")
    return Verdict(round(min(max(lasting(), 0.5 * any(map(_tells_of_someone, passages))), 0.85), 2), _rule(passages))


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


def _tells_of_someone(passage: Passage) -> bool:
    return passage.asserts and bool(passage.claims or (passage.loose_claims and passage.mentions))


def _rule(passages: Sequence[Passage]) -> str:
    moods = {clause.mood for passage in passages for clause in passage.clauses}
    return "question" if Mood.QUESTION in moods else "reply_instruction" if Mood.REQUEST in moods else "small_talk"
