"""The dates that English text speaks of. A pattern finds each phrase, and dateparser works out its day."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

from dateutil.relativedelta import relativedelta

from memgraph_engine.rules.instants import DAY, Instant, from_datetime, to_datetime

Relation: TypeAlias = Literal["in", "since", "until", "before", "after"]
Preference: TypeAlias = Literal["past", "future"]

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = f"(?:{'|'.join(f'{name[:3]}(?:{name[3:]}|[.](?=[ ][0-9]))?' for name in _MONTHS)}|sept)"
_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_YEAR, _NTH, _UNIT = r"(?:1\d|20)\d\d", r"[0-3]?\d(?:st|nd|rd|th)?", "(?:day|week|month|year)"
_PAST_12 = r"(?:1[3-9]|[23]\d)"
"""It tells the day from the month in 15/03/2024. 03/04/2024 could be either, and is left alone."""
_COUNT = r"(?:\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_RELATIONS: dict[str, Relation] = {"since": "since", "from": "since", "until": "until", "till": "until", "by": "until"}
_RELATIONS |= {"before": "before", "prior to": "before", "after": "after"}
_PHRASE = re.compile(
    rf"""(?<![\w$€£#@/.:=-])(?:(?P<lead>since|from|until|till|by|before|prior\sto|after|in|on|during|between|to|and|of)\s)?
    (?:the\s)?(?:(?P<part>early|mid|late)[\s-])?(?:(?P<shift>last|next|this)\s)?(?:
     (?P<day>\d{{4}}-\d\d-\d\d|(?:{_PAST_12}[/.][01]?\d|[01]?\d/{_PAST_12})[/.]{_YEAR}|(?:{_WEEKDAY},?\s)?(?:{_NTH}\s(?:of\s)?{_MONTH}|{_MONTH}\s{_NTH})(?:,?\s{_YEAR})?
        |(?:day\sbefore\s)?yesterday|today|(?:day\safter\s)?tomorrow)
    |(?P<month>{_MONTH}(?:,?\s(?:of\s)?{_YEAR})?|{_YEAR}-[01]\d)|(?P<weekday>{_WEEKDAY})
    |(?P<season>{"|".join(_SEASONS)})(?:\s(?:of\s)?(?P<of_year>{_YEAR}))?|(?P<decade>{_YEAR})s|(?P<year>{_YEAR})
    |(?P<distance>{_COUNT}\s{_UNIT}s?\sago|(?<=\bin\s){_COUNT}\s{_UNIT}s?)|(?P<unit>week(?:end)?|month|year|night)
    )(?![\w/'’]|[.:-]\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_ALSO_A_VERB, _YEAR_IN = re.compile(r"\b(?:may|march)\b"), re.compile(_YEAR)
_EVERY = re.compile(r"\b(?:every|each|my|our|his|her|their|the)\s$", re.IGNORECASE)
# A year is followed by no noun: "from 2012 Corollas", "in 2000 words".
_AFTER_A_YEAR = re.compile(
    r"\s*(?:$|[^\w\s]|(?:to|and|until|i|we|when|but|so|as|at|in|for|with|because)\b)|\s[A-Z]\w+\s"
)


@dataclass(frozen=True, slots=True)
class DateMention:
    start: Instant
    end: Instant
    """[start, end) is the period that is named, whatever the relation: all of 2010 in "before 2010"."""
    span: tuple[int, int]
    """The characters of the phrase, with its preposition."""
    relation: Relation = "in"
    slack: int = 0
    """By how much it may be off either way: "two months ago" names a day, but means about then."""


class _Period(NamedTuple):
    start: datetime
    length: relativedelta


def find_dates(text: str, today: Instant, *, prefer: Preference = "past") -> list[DateMention]:
    """In order. `today` is on the writer's own clock. `prefer` settles which "Monday" or "June" is meant."""
    mentions: list[DateMention] = []
    opens_a_range = False
    for found in _PHRASE.finditer(text):
        lead = (found["lead"] or "").lower()
        closes = opens_a_range and lead in ("to", "and", "until", "till") and mentions[-1].span[1] + 1 == found.start()
        try:
            day = to_datetime(today - today % DAY).replace(tzinfo=None)
            period = _period(found, day, prefer) if closes or _is_a_date(found, lead, text) else None
            if period is None:
                continue
            start, end = _part_of(period, (found["part"] or "").lower())
        except (ValueError, OverflowError):  # Outside the years 1 to 9999.
            continue
        if closes and end > mentions[-1].start:
            mentions[-1] = replace(mentions[-1], end=end, span=(mentions[-1].span[0], found.end()), relation="in")
        else:
            slack = abs(today - start) // 5 if found["distance"] and "day" not in found["distance"] else 0
            mentions.append(DateMention(start, end, found.span(), _RELATIONS.get(lead, "in"), slack))
        opens_a_range = lead in ("from", "between")
    return mentions


def _is_a_date(found: re.Match[str], lead: str, text: str) -> bool:
    """Many of these words have other meanings: "I may go", "port 2020", "my last year at school"."""
    is_led = lead not in ("", "to", "and", "of")
    if _EVERY.search(text, max(found.start() - 8, 0), found.start()) and not found["day"]:
        return False
    if _ALSO_A_VERB.search(found[0]) or found["decade"]:
        return is_led or "the" in found[0].lower() or _YEAR_IN.search(found["day"] or found["month"] or "") is not None
    if found["season"] and re.match(r" [A-Z][a-z]", text[found.end() :]):
        return False
    if found["year"]:
        return is_led and _AFTER_A_YEAR.match(text, found.end()) is not None
    if found["unit"]:
        return bool(found["shift"])
    if found["season"] or (found["month"] or "").isalpha():
        return bool(is_led or found["shift"] or found["of_year"] or found["part"])
    return True


def _period(found: re.Match[str], today: datetime, prefer: Preference) -> _Period | None:
    shift, unit = {"last": -1, "next": 1, "this": 0}.get((found["shift"] or "").lower()), (found["unit"] or "").lower()
    if found["year"] or found["decade"]:
        return _Period(
            datetime(int(found["year"] or found["decade"]), 1, 1), relativedelta(years=1 if found["year"] else 10)
        )
    if unit:
        return _around_today(unit, today, shift or 0)
    if shift == -1 or (found["lead"] or "").lower() == "since":
        prefer = "past"
    elif shift == 1:
        prefer = "future"
    if found["season"]:
        month = _MONTHS[_SEASONS[found["season"].lower()] - 1]
        base = today - relativedelta(months=3) if shift == -1 else today
        first = _parsed(f"{month} {found['of_year'] or (today.year if shift == 0 else '')}", base, prefer)
        return _Period(first, relativedelta(months=3)) if first else None
    if found["month"]:
        is_now = not shift and found["month"].isalpha() and found["month"][:3].lower() == _MONTHS[today.month - 1][:3]
        base = today.replace(day=1) + relativedelta(months=shift or 0)
        first = today.replace(day=1) if is_now else _parsed(found["month"], base, prefer)
        return _Period(first, relativedelta(months=1)) if first else None
    phrase = found["day"] or found["weekday"] or found["distance"]
    is_ahead = found["distance"] and "ago" not in phrase.lower()
    if is_ahead and prefer == "past":  # "I built it in two weeks."
        return None
    first = _parsed(f"in {phrase}" if is_ahead else phrase, today, prefer)
    return _Period(first, relativedelta(days=1)) if first else None


def _around_today(unit: str, today: datetime, shift: int) -> _Period:
    monday = today + relativedelta(days=-today.weekday(), weeks=shift)
    return {
        "night": _Period(today + relativedelta(days=shift), relativedelta(days=1)),
        "week": _Period(monday, relativedelta(weeks=1)),
        "weekend": _Period(monday + relativedelta(days=5), relativedelta(days=2)),
        "month": _Period(today + relativedelta(day=1, months=shift), relativedelta(months=1)),
        "year": _Period(today + relativedelta(day=1, month=1, years=shift), relativedelta(years=1)),
    }[unit]


def _part_of(period: _Period, part: str) -> tuple[Instant, Instant]:
    """Early is the first half, late the second, and mid lies across both."""
    start, end = from_datetime(period.start), from_datetime(period.start + period.length)
    quarter = (end - start) // DAY // 4 * DAY
    first, last = {"early": (0, 2), "mid": (1, 1), "late": (2, 0)}.get(part, (0, 0))
    return start + first * quarter, end - last * quarter


def _parsed(phrase: str, today: datetime, prefer: Preference) -> datetime | None:
    day: datetime | None = _parser(today, prefer).get_date_data(phrase).date_obj
    return day and day.replace(hour=0, minute=0)


@lru_cache(maxsize=64)
def _parser(today: datetime, prefer: Preference) -> Any:
    from dateparser.date import DateDataParser  # It takes a third of a second, and most texts have no date.

    settings = {"RELATIVE_BASE": today, "PREFER_DATES_FROM": prefer, "PREFER_DAY_OF_MONTH": "first", "TIMEZONE": "UTC"}
    return DateDataParser(["en"], settings=settings)
