"""Finds the dates that English text speaks of. Days are UTC days, and weeks begin on Monday."""

import re
import string
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, TypeAlias, cast

from memgraph_engine.rules.instants import DAY, Instant
from memgraph_engine.understanding import date_words as words
from memgraph_engine.understanding.date_grammar import Place, Reading
from memgraph_engine.understanding.date_periods import Period, Preference
from memgraph_engine.understanding.date_phrases import read_phrase

Relation: TypeAlias = Literal["in", "since", "until", "before", "after"]

_EPOCH = date(1970, 1, 1).toordinal()
_FOLD = str.maketrans(string.ascii_uppercase + "’‘–—\t\r\n\u00a0\u202f", string.ascii_lowercase + "''--     ")
_WORD_START = re.compile(r"(?<![\w$€£¥#@/\\.:=+'-])(?:[a-z]+|'?[0-9])")
_PREPOSITION = re.compile(rf"(?<![\w-])({words.one_of(words.RELATIONS)})(?: (?:about|around|roughly))? $")
_LONGEST_PREPOSITION = 24
_RANGE_JOINT = re.compile(r" (to|until|till|through|thru|and) | ?- ?")
_ONWARDS = re.compile(r" on(?:wards?\b|(?= ?(?:$|[,.;!?])))")
# Only these words can begin a date phrase, so most places in a text cost one look-up.
_OPENERS = frozenset(
    opener
    for phrases in (
        *(words.MONTHS, words.WEEKDAYS, words.SEASONS, words.HOLIDAYS, words.NAMED_DAYS, words.STAGES),
        *(words.ORDINALS, words.NUMBERS, words.TENS, [f"{day}s" for day in words.WEEKDAYS]),
        ["the these this last next past coming every each final half q ad year weekends"],
        ["about around almost nearly roughly over just like"],
    )
    for phrase in phrases
    for opener in phrase.split()
)


@dataclass(frozen=True, slots=True)
class DateMention:
    start: Instant
    end: Instant
    """[start, end) is the period that is named, whatever the relation: all of 2010 in "before 2010"."""
    span: tuple[int, int]
    """The characters of the phrase, with its preposition."""
    relation: Relation = "in"
    recurring: bool = False
    """The period is then just the occurrence that was preferred."""
    slack: int = 0
    """Microseconds by which it may be off either way: "two months ago" names a day, but means about then."""


def find_dates(text: str, today: Instant, *, prefer: Preference = "past") -> list[DateMention]:
    """In order, never overlapping. `prefer` settles which "Monday" or "June" is meant. Never raises."""
    folded, offsets = _fold(text)
    day = date.fromordinal(min(max(_EPOCH + today // DAY, 1), date.max.toordinal()))
    mentions: list[DateMention] = []
    taken = 0
    for word in _WORD_START.finditer(folded):
        if word.start() < taken or (word[0].isalpha() and word[0] not in _OPENERS):
            continue
        lead = _PREPOSITION.search(folded, max(taken, word.start() - _LONGEST_PREPOSITION), word.start())
        preposition = lead[1] if lead else ""
        place = Place(folded, word.start(), preposition, day, "past" if preposition.endswith("since") else prefer)
        try:
            reading = _read(place)
        except (ValueError, OverflowError):
            # "30 February 2023" is no date, and neither is what is left of it without the day.
            taken = word.start() + len("the 30th of f")
            continue
        if reading:
            start = lead.start() if lead else word.start()
            mentions.append(_mention(reading, preposition, (offsets[start], offsets[reading.end - 1] + 1)))
            taken = reading.end
    return mentions


def _fold(text: str) -> tuple[str, list[int] | range]:
    """Lower case with single spaces, and where each of its characters came from."""
    folded = text.translate(_FOLD)
    if "  " not in folded:
        return folded, range(len(folded))
    offsets = [at for at, char in enumerate(folded) if char != " " or folded[at - 1 : at] != " "]
    return "".join(folded[at] for at in offsets), offsets


def _read(place: Place) -> Reading | None:
    reading = read_phrase(place)
    if reading is None:
        return None
    if ranged := _read_range(place, reading):
        return ranged
    if place.preposition == "from" and (onwards := _ONWARDS.match(place.text, reading.end)):
        return replace(reading, end=onwards.end())
    return None if reading.doubtful else reading


def _read_range(place: Place, first: Reading) -> Reading | None:
    joint = _RANGE_JOINT.match(place.text, first.end)
    if joint is None or first.ongoing or (joint[1] == "and") != (place.preposition == "between"):
        return None
    other_end = replace(place, at=joint.end(), preposition="", qualified=True)
    last = read_phrase(other_end)
    if last is None or (first.floating and place.preceded_by(words.RESCHEDULING_PRECEDES)):
        return None
    if first.doubtful and _looks_like_amounts(place, first, last):
        return None
    # An end with no year of its own takes it from the other.
    if last.floating:
        last = read_phrase(replace(other_end, today=first.period.first, prefer="future")) or last
    elif first.floating:
        first = read_phrase(replace(place, today=last.period.last, prefer="past")) or first
    if first.period.first > last.period.last:
        return None
    period = Period(first.period.first, last.period.last)
    return Reading(period, last.end, recurring=first.recurring or last.recurring, ranged=True)


def _looks_like_amounts(place: Place, first: Reading, last: Reading) -> bool:
    """As in "from 200 to 300" or "the rating went from 1412 to 1530"."""
    if not (place.text[place.at : first.end].isdigit() and last.period.days >= 365):
        return False
    years = (first.period.first.year, last.period.last.year)
    if all(1900 <= year < 2100 for year in years):
        return False
    if place.preposition not in ("from", "between") or place.preceded_by(words.AMOUNT_PRECEDES):
        return True
    return all(year % 50 == 0 for year in years) or years[1] >= 2100


def _mention(reading: Reading, preposition: str, span: tuple[int, int]) -> DateMention:
    relation = cast(Relation, words.RELATIONS.get(preposition, "in"))
    if reading.ongoing:
        relation = "since"
    elif reading.ranged and relation == "since":
        relation = "in"
    start = (reading.period.first.toordinal() - _EPOCH) * DAY
    return DateMention(
        start, start + reading.period.days * DAY, span, relation, reading.recurring, reading.slack_days * DAY
    )
