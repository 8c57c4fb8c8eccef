"""Reading a question: the time that it asks about, and the words that say what it wants."""

import re
from collections.abc import Container
from dataclasses import dataclass
from enum import Enum, auto

from memgraph_engine.reading.dates import DateMention, find_dates
from memgraph_engine.rules.instants import OPEN_END, UNKNOWN_START, Instant
from memgraph_engine.rules.statements import Interval
from memgraph_engine.rules.words import STOP_WORDS, fold, is_unspaced, stem, terms, words

_MOST_CHARS = 8_000
_MOST_WORDS = 200
_MOST_CUES = 100
FIRST_PERSON = frozenset({"i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "user"})
_WORD = re.compile(r"(\w+)(?:['’]s\b)? ?")
_PREDECESSOR = re.compile(
    r"\b(?:before|prior to|previous(?:ly)?|former(?:ly)?|(?:i|we|you|he|she|they) used to|use to|"
    r"used to (?:be|live|work|have|use|own|drive)|my (?:old|ex|last)|earlier)\b"
)
_HISTORY = re.compile(r"\b(?:when (?:did|was|were)|history|ever|over time|in the past|back then|so far|ago|how long)\b")
_FIRST = re.compile(r"\b(?:first|original(?:ly)?|initial(?:ly)?)\b")
_PAST = re.compile(r"\b(?:did|was|were|had|(?:have|has) (?:i|we|you|he|she|they))\b")
_PAST_VERB_FIRST = re.compile(r"wh(?:at|o|ere) (?:i |we )?(?:\w{2,}[^e]ed|ran|made|took|came|held|led|taught|drove)\b")
_NOW = re.compile(r"\b(?:now|currently|these days|nowadays|at the moment|at present|today|still)\b")
_ASKS = re.compile(r"(?:wh(?:at|o|ere|en)s?|which|whose|whom|how|am|is|are|was|were|do|does|did|have|has)$")
_REQUEST = re.compile(r"\b(?:should|could|shall|suggest|recommend|ideas?|advice|tips?|how (?:do|can) (?:i|we))\b")
_ASKS_FOR_A_JOB = re.compile(r"what (?:do|does) (?:\w+ ){1,6}do")
_NEW_QUESTION = re.compile(
    r"[a-z0-9]{3}[.!?]\s+(?=(?i:wh(?:at|o|ere|en|ich)|how|do|does|did|is|are|am|can)\b[^.!?]*\?)"
)
_FUTURE = re.compile(r"\b(?:will|going to|next|upcoming|plan(?:s|ned|ning)?|due)\b")
# They say when, or how the answer should be given, and never what it is about.
_FRAMING = frozenset(
    """now current currently nowadays still previous previously former formerly prior earlier ever tell remind remember
    recall please know kind type sort many much user""".split()  # noqa: SIM905
)


class Tense(Enum):
    PRESENT = auto()
    PAST = auto()
    """Only its grammar is past: "where was she born?" does not ask for values that were replaced."""
    HISTORY = auto()
    PREDECESSOR = auto()
    """It asks for the value before another."""


@dataclass(frozen=True, slots=True)
class Cue:
    """A word that carries meaning."""

    word: str
    term: str
    place: int
    """Its index in `Question.words`."""
    is_name: bool


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    words: tuple[str, ...]
    cues: tuple[Cue, ...]
    date_terms: tuple[str, ...]
    tense: Tense
    date: DateMention | None
    about_self: bool

    @property
    def is_asking(self) -> bool:
        """It asks for a fact, and not for advice or a deed."""
        return _ASKS.match(" ".join(self.words[:1])) is not None and not _REQUEST.search(" ".join(self.words))

    @property
    def asks_when(self) -> bool:
        return self.words[:1] == ("when",) or self.words[:2] in (("how", "long"), ("since", "when"))

    @property
    def asks_yes_or_no(self) -> bool:
        return self.is_asking and not self.words[0].startswith(("wh", "how"))

    @property
    def asks_for_several(self) -> bool:
        """As "what are my hobbies?" and "which languages do I speak?" do."""
        opening = (cue.word for cue in self.cues if cue.place < 3 and not cue.is_name)
        is_plural = self.words[0] in ("what", "which", "who") and any(re.search("[^su]s$", word) for word in opening)
        return is_plural or "are" in self.words[:4]

    def without(self, unwanted: Container[str]) -> str:
        """Its text less some of its words, and their possessives."""
        return _WORD.sub(lambda word: "" if fold(word[1]) in unwanted else word[0], self.text).strip() or self.text

    @property
    def period(self) -> Interval | None:
        """The time that its date asks about."""
        if self.date is None:
            return None
        start = UNKNOWN_START if self.date.relation in ("before", "until") else self.date.start - self.date.slack
        end = OPEN_END if self.date.relation in ("after", "since") else self.date.end + self.date.slack
        return Interval(start, end)

    def window(self, now: Instant) -> Interval:
        """The valid times in which a fact could be an answer. What is said today may be about an earlier date."""
        if period := self.period:
            return Interval(min(period.start, now), max(now + 1, period.end if period.start > now else now))
        return Interval(now if self.tense is Tense.PRESENT else UNKNOWN_START, now + 1)


def read_question(text: str, today: Instant) -> Question:
    # In "I was away in May. Where is my key?", only the question says when.
    asking = max((start.end() for start in _NEW_QUESTION.finditer(text[:_MOST_CHARS])), default=0)
    asked = " ".join(words(text[asking:_MOST_CHARS]))
    looks_ahead = _FUTURE.search(asked) or _tense(asked) is Tense.PRESENT
    mentioned = find_dates(text[:_MOST_CHARS], today, prefer="future" if looks_ahead else "past")
    dates = [date for date in mentioned if date.span[0] >= asking]
    date = dates[0] if len(dates) == 1 else None
    undated = text if date is None else f"{text[: date.span[0]]} {text[date.span[1] :]}"
    found = words(undated[:_MOST_CHARS])[:_MOST_WORDS]
    if _ASKS_FOR_A_JOB.fullmatch(" ".join(found)):
        found.append("occupation")
    tense = _tense(" ".join(words(undated[asking:_MOST_CHARS])))
    if len(dates) > 1 and any(one.end <= today for one in dates):
        tense = Tense.HISTORY
    date_terms = tuple(terms(text[slice(*date.span)])) if date else ()
    # "What should I cook today?" is in the present: what ended this morning is not wanted.
    if date and date.start <= today < date.end and tense is Tense.PRESENT and date.relation == "in":
        date = None
    cues = _cues(found, _names(undated))
    return Question(text, tuple(found), cues, date_terms, tense, date, about_self=not FIRST_PERSON.isdisjoint(found))


def has_unread_tense(text: str) -> bool:
    """A question in another language than English may be about the past."""
    return (
        text.rstrip().endswith(("?", "？"))
        and len(STOP_WORDS.intersection(words(text[:_MOST_CHARS]))) < 2
        and not _ASKS.match(" ".join(words(text[:40])[:1]))
    )


def _tense(text: str) -> Tense:
    is_past = _PAST.search(text) or _PAST_VERB_FIRST.match(text)
    if _PREDECESSOR.search(text) and (is_past or not re.search(r"\b(?:before|prior to)\b", text)):
        return Tense.PREDECESSOR
    if _HISTORY.search(text) or (
        _FIRST.search(text) and _PAST.search(text) and not FIRST_PERSON.isdisjoint(text.split())
    ):
        return Tense.HISTORY
    return Tense.PAST if _PAST.search(text) and not _NOW.search(text) else Tense.PRESENT


def _names(text: str) -> set[str]:
    """Capitalised words that do not open a sentence."""
    capitalised = re.findall(r"(?<=[^\s.!?:])\s+[\"'“(]?([^\W\d_]\w*)", text[:_MOST_CHARS])
    return {word for found in capitalised if found[0].isupper() for word in words(found)}


def _cues(found: list[str], names: set[str]) -> tuple[Cue, ...]:
    cues: dict[str, Cue] = {}
    for ignored in (STOP_WORDS | _FRAMING, STOP_WORDS):
        for place, word in enumerate(found):
            if is_unspaced(word):
                cues |= {term: Cue(term, term, place, False) for term in terms(word) if len(term) == min(2, len(word))}
            elif word not in ignored:
                cues.setdefault(stem(word), Cue(word, stem(word), place, word in names))
        if cues:
            break
    return tuple(cues.values())[:_MOST_CUES]
