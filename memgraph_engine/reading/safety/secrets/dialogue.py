"""Secrets that only the message before gives away: the answer to a question that asked for one, and its echo."""

import re
from collections.abc import Iterator

from memgraph_engine.reading.safety.secrets import cues, numbers, phrases, spoken
from memgraph_engine.reading.safety.secrets.values import (
    PLACEHOLDER,
    QUOTED,
    Secret,
    end_of_words,
    looks_random,
    password_like,
)

_NAMES = (
    *(spoken.PASSWORD, spoken.KEY, phrases.PHRASE, "credentials|card number|security (?:answer|question)"),
    *(numbers.PIN, numbers.CARD_CODE, numbers.CARD, numbers.IDENTITY, numbers.BACKUP_CODES, r"digit code"),
    r"code (?:that )?(?:\w+ ){1,2}(?:sent|texted|e-?mailed|received)",
)
# The name must end its phrase: "which password manager" asks for none.
_NAME = (
    rf"\b(?:{'|'.join(_NAMES)})"
    r"(?= ?[?.,:!)(]| ?$| (?:for|to|of|on|from|in|so|and|or|is|was|that|you|we|i"
    r"|please|again|here|do|did|should|would|be)\b)"
)
_ASKS = re.compile(
    r"\b(?:what|which|enter|type|send|give|tell|share|provide|paste|confirm|need|read|remind|have|get|know|got)\b"
    rf"(?:['’]s)?(?: (?!\w+ed\b)[\w'’-]+){{0,7}}?[ -]{_NAME}"
    rf"|^\W*(?:[\w-]+ ){{0,3}}{_NAME}(?: \w+){{0,4}}(?:, please)? ?[?:]",
    re.IGNORECASE,
)
_WARNS = re.compile(r"\b(?:never|not|don['’]t)(?: \w+)? (?:share|send|give|tell|paste|enter|need)\b", re.IGNORECASE)
_ASKS_FOR_POSTCODE = re.compile(r"\bpin ?code\b", re.IGNORECASE)
_ASKS_FOR_NAME = re.compile(r"\b(?:name|called|id|ssid|model|version|error)\b", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"(?:(?:sure|ok(?:ay)?|yes|yeah|yep|oh|um+|hmm+|well|i think|it['’]?s|it is|that['’]s|should be|try|use|just|"
    r"here(?: you go| it is)?)\b[\s,.:!-]*)*",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"(?<![\w.,:/-])\d(?:[ -]?\d){2,}(?![\w%]|[.,:/]\d)")
_QUOTED = re.compile(rf"(?<!\w)(?:{QUOTED})(?!\w)")
_DECLINES = re.compile(
    r"(?:skip|never ?mind|nope|nah|sorry|why|thanks?|later|wait|h[ao](?:ng|ld) on|let|can"
    r"|dunno|idk|forg[eo]t|cancel|stop|done)\b",
    re.I,
)
_END_OF_ANSWER = re.compile(r"[.?!]\s")
_ANSWER_CHARS = 40
_MOST_WORDS = 6


def asks_for_secret(text: str) -> bool:
    return any(_ASKS.search(sentence) for sentence in _sentences(text))


def _sentences(text: str) -> list[str]:
    """The last ones, apart from warnings."""
    sentences = re.split(r"(?<=[.?!])\s+|\n", text[-2000:].replace("*", ""))
    return [sentence for sentence in sentences if not _WARNS.search(sentence)]


def answers(text: str, question: str) -> Iterator[Secret]:
    """What in a reply is the value that `question` asked for."""
    if _ASKS_FOR_POSTCODE.search(question) and numbers.ADDRESS.search(question):
        return
    if asks_for_secret(question):
        yield from (Secret(start, end, "asked_secret") for start, end in possible_answers(text))
    # However it is worded, a question is a cue for its answer.
    asked = " ".join(sentence for sentence in _sentences(question) if sentence.endswith(("?", "？", ":")))
    if not _ASKS_FOR_NAME.search(asked):
        yield from cues.hinted_at(text, 0, len(text), asked, "asked_secret")


def possible_answers(text: str) -> list[tuple[int, int]]:
    """The spans that would go if a secret had been asked for."""
    # A long reply may go on to other things, where a number or a quotation is no secret.
    end_of_answer = next(_END_OF_ANSWER.finditer(text, _ANSWER_CHARS), None)
    answer = text[: end_of_answer.start()] if end_of_answer else text
    spans = [*password_like(text, 0, len(text)), *(match.span() for match in _DIGITS.finditer(answer))]
    spans += (quoted.span(quoted.lastgroup or 0) for quoted in _QUOTED.finditer(answer))
    spans += (word.span() for word in re.finditer(r"(?<!\S)[^\W_]{5,}(?![^\s.,!])", answer) if looks_random(word[0]))
    spans += (found[:2] for found in cues.hinted_at(text, 0, len(text), "secret key", "asked_secret"))
    if PLACEHOLDER in text:
        return spans
    # With nothing odd in it, a reply of a few words is the secret itself.
    start = next(_LEAD_IN.finditer(text, len(text) - len(text.lstrip()))).end()
    rest = text[start:].split(maxsplit=1)
    end = (
        start + len(rest[0].rstrip(".,"))
        if len(rest) == 1 and not rest[0].rstrip(".,!?").isalpha()
        else end_of_words(text, start)
    )
    is_bare = end - start >= 4 and len(text[start:end].split()) <= _MOST_WORDS and not _DECLINES.match(text, start)
    is_whole = len(rest) == 1 or start > 0 or not text[end:].strip(" .!") or text[end] == ","
    if is_bare and is_whole and text[end : end + 1] != "?" and not re.match(r"\w+['’]", text[start:]):
        spans.append((start, end))
    return spans


def echoes(text: str, said: str) -> Iterator[Secret]:
    """A reply tends to repeat the secret that `said` has lost already, so it is known only by its look."""
    if PLACEHOLDER in said:
        yield from (Secret(start, end, "repeated_secret") for start, end in password_like(text, 0, len(text)))
