"""What the readers of date phrases share: a place in folded text, a reading of it, and the parts of patterns."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TypeAlias

from memgraph_engine.understanding import date_periods as periods
from memgraph_engine.understanding import date_words as words
from memgraph_engine.understanding.date_periods import Period, Preference, Series

_LOOK_BACK = 60


@dataclass(frozen=True, slots=True)
class Place:
    text: str
    at: int
    preposition: str
    today: date
    prefer: Preference
    qualified: bool = False
    """Other words, such as "early" or the other end of a range, already suggest a date."""

    def preceded_by(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(self.text, max(0, self.at - _LOOK_BACK), self.at) is not None

    @property
    def expects_date(self) -> bool:
        return self.qualified or self.preposition not in words.WEAK_PREPOSITIONS


@dataclass(frozen=True, slots=True)
class Reading:
    period: Period
    end: int
    floating: bool = False
    """The text leaves open which June or Friday it is."""
    recurring: bool = False
    ongoing: bool = False
    """A duration that runs from the period up to today."""
    doubtful: bool = False
    """A date only if it turns out to be one end of a range."""
    ranged: bool = False
    """It names both its ends, so a "from" before it does not mean "since"."""
    slack_days: int = 0


Match: TypeAlias = re.Match[str]
Reader: TypeAlias = Callable[[Match, Place], Reading | None]

_PARTS = {
    "MONTH": rf"(?P<month>{words.one_of(words.MONTHS)})\b",
    "WEEKDAY": words.one_of(words.WEEKDAYS),
    "DAY": rf"(?:\d\d?(?:st|nd|rd|th)?|(?:(?:twenty|thirty)[ -])?{words.one_of(words.ORDINALS)})",
    "YEAR": r"(?P<year>(?:\d{3,4}|'\d\d|(?:last|this|next) year)\b)",
    "WHICH": r"(?P<which>last|next|this past|this coming|this|coming|every other|every|each)",
    "COUNT": (
        rf"(?P<count>half an?|(?:a )?(?:couple|few|dozen)(?: of)?|(?:\d{{1,4}}(?:\.\d)?|{words.one_of(words.TENS)}"
        rf"(?:[ -]{words.one_of(words.NUMBERS)})?|{words.one_of(words.NUMBERS)})(?: and a half)?)"
    ),
    "UNIT": rf"(?P<unit>{words.one_of(words.UNITS)})s?(?P<half> and a half)?",
    "ROUGHLY": r"(?:(?:about|around|almost|nearly|roughly|over|just over|like) )?",
}
_DIRECTIONS = {"last": "last", "this past": "last", "next": "next", "this coming": "future", "coming": "future"}
_OFFSETS = {"last": -1, "this past": -1, "this": 0, "next": 1, "this coming": 1, "coming": 1}
_WORD_ENDS = r"(?![\w@]|[-./:,]\d|[./]\w)"


class Grammar:
    """Patterns, each with the function that reads its matches. They are compiled when first needed."""

    def __init__(self) -> None:
        self._readers: list[tuple[str, Reader]] = []

    def reads(self, pattern: str, *, ending: str = _WORD_ENDS) -> Callable[[Reader], Reader]:
        """In the pattern, <NAME> stands for one of the shared parts."""

        def register(reader: Reader) -> Reader:
            expanded = re.sub(r"<([A-Z]+)>", lambda part: _PARTS[part[1]], pattern)
            self._readers.append((f"(?:{expanded}){ending}", reader))
            return reader

        return register

    @cached_property
    def _compiled(self) -> list[tuple[re.Pattern[str], Reader]]:
        return [(re.compile(pattern, re.ASCII), reader) for pattern, reader in self._readers]

    def read(self, place: Place) -> Reading | None:
        """The longest reading. An impossible date, such as 30 February 2023, raises as the calendar does."""
        matches = ((pattern.match(place.text, place.at), reader) for pattern, reader in self._compiled)
        readings = [reading for match, reader in matches if match and (reading := reader(match, place))]
        return max(readings, key=lambda reading: reading.end, default=None)


def phrase_ends(match: Match) -> bool:
    return words.PHRASE_ENDS.match(match.string, match.end()) is not None


def measure_follows(match: Match) -> bool:
    return words.MEASURE_FOLLOWS.match(match.string, match.end()) is not None


def year_of(text: str, today: date) -> int:
    if text.endswith("year"):
        return today.year + _OFFSETS[text.split()[0]]
    if text.startswith("'"):  # The latest such year, up to ten years ahead.
        return today.year + 10 - (today.year + 10 - int(text[1:])) % 100
    return int(text)


def offset_of(which: str) -> int:
    return _OFFSETS[which]


def pick(series: Series, match: Match, place: Place, *, doubtful: bool = False) -> Reading:
    """The occurrence that the match's `year` or `which` group names, or else the preferred one."""
    groups = match.groupdict()
    if groups.get("year"):
        return Reading(series(year_of(groups["year"], place.today) - place.today.year), match.end())
    which = groups.get("which") or ""
    period = periods.occurrence(series, place.today, _DIRECTIONS.get(which, place.prefer))
    if which == "this" and place.prefer != "future" and not period.first <= place.today <= period.last:
        period = series(0)
    recurring = which.startswith(("every", "each")) or bool(groups.get("plural"))
    return Reading(period, match.end(), floating=not which, recurring=recurring, doubtful=doubtful)
