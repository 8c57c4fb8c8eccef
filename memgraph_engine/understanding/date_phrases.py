"""The date phrases that we read, each without its preposition."""

import re
from dataclasses import replace
from datetime import date, timedelta

from memgraph_engine.understanding import date_periods as periods
from memgraph_engine.understanding import date_words as words
from memgraph_engine.understanding.date_grammar import (
    Grammar,
    Match,
    Place,
    Reading,
    measure_follows,
    offset_of,
    phrase_ends,
    pick,
    year_of,
)
from memgraph_engine.understanding.date_periods import Period, days_from, months_from, years_from

_simple = Grammar()
_compound = Grammar()

_MODERN_YEARS = range(1900, 2100)
_SUBJECT_PRECEDES = re.compile(r"\b(?:i|we|you|he|she|they|who) $")
_DETERMINER_PRECEDES = re.compile(r"\b(?:the|my|our|your|his|her|their|its) $")
_NAME_PRECEDES = re.compile(r"\b(?:black|cyber|good|named|called) $")
_VERSION_PRECEDES = re.compile(r"\b(?:v|version|build) $")


def read_phrase(place: Place) -> Reading | None:
    """Raises ValueError or OverflowError for a date that does not exist."""
    return _compound.read(place) or _simple.read(place)


@_simple.reads(
    r"(\d{4})([-/])(\d\d?)\2(\d\d?)(?:[t ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:z|[-+]\d\d(?::?\d\d)?)?)?|(\d{4})-(\d\d)"
)
def _iso(match: Match, place: Place) -> Reading | None:
    if place.preceded_by(_VERSION_PRECEDES):
        return None
    if match[1]:
        return Reading(days_from(date(int(match[1]), int(match[3]), int(match[4]))), match.end())
    year, month = int(match[5]), int(match[6])
    if 1 <= month <= 12 and (year in _MODERN_YEARS or place.expects_date):
        return Reading(months_from(year, month), match.end())
    return None


@_simple.reads(r"(\d\d?)([-/.])(\d\d?)\2((?:19|20)\d\d)")
def _numeric(match: Match, place: Place) -> Reading | None:
    day, month = int(match[1]), int(match[3])
    if match[2] == ".":
        if place.preceded_by(_VERSION_PRECEDES) or not (len(match[3]) == 2 or place.preposition):
            return None
    elif month > 12:
        day, month = month, day
    elif day <= 12 and day != month:
        return None  # 03/04/2024 is March to some and April to others; a wrong date is worse than none.
    return Reading(days_from(date(int(match[4]), month, day)), match.end())


@_simple.reads(r"(?:<WEEKDAY>,? )?<MONTH>\.? (?:the )?(?P<day><DAY>)(?:(?:, ?| of | )<YEAR>)?")
@_simple.reads(r"(?:<WEEKDAY>,? )?(?:the )?(?P<day><DAY>)(?: of | |-)<MONTH>(?:(?:\.?,? |-| of )<YEAR>)?")
def _day_of_named_month(match: Match, place: Place) -> Reading | None:
    if match["year"] and (measure_follows(match) or (match["year"].isdigit() and not _is_year(match))):
        shorter = match.re.match(match.string, match.start(), match.start("year") - 1)
        return _day_of_named_month(shorter, place) if shorter else None
    ordinal = match["day"][0].isdigit() and not match["day"].isdigit()
    plain = ordinal or match["year"] or " of " in match[0] or place.preposition or place.qualified
    if not plain and match["month"] in words.VERB_MONTHS and not (match["day"].isdigit() and phrase_ends(match)):
        return None
    if match["day"].isdigit() and match.end("day") == match.end() and measure_follows(match):
        return None
    month, day = words.MONTHS[match["month"]], words.ordinal_of(match["day"])
    if day > 31:
        return None
    return pick(lambda offset: days_from(date(place.today.year + offset, month, day)), match, place)


def _is_year(match: Match) -> bool:
    return int(match["year"]) in _MODERN_YEARS or phrase_ends(match)


@_simple.reads(r"(?:<WHICH> )?<MONTH>(?!'s)")
@_simple.reads(r"<MONTH>(?:\.?,? | of |-)<YEAR>")
def _month(match: Match, place: Place) -> Reading | None:
    name, which, year = match["month"], match.groupdict().get("which"), match.groupdict().get("year")
    if year and (measure_follows(match) or (year.isdigit() and not _is_year(match))):
        return None
    if which and name in words.VERB_MONTHS and not phrase_ends(match):
        return None
    named = bool(which) or place.expects_date or (place.preposition == "by" and phrase_ends(match))
    doubtful = not named and (name in words.NAME_MONTHS or not (place.preposition or len(name) > 4))
    month = words.MONTHS[name]
    return pick(lambda offset: months_from(place.today.year + offset, month), match, place, doubtful=doubtful)


@_simple.reads(rf"(?:the |<WHICH> )?(?P<season>{words.one_of(words.SEASONS)})(?:(?: of | )<YEAR>)?")
def _season(match: Match, place: Place) -> Reading | None:
    if match["year"] and match["year"].isdigit() and not _is_year(match):
        return None
    if not (
        match["which"] or match["year"] or ((place.expects_date or place.preposition == "over") and phrase_ends(match))
    ):
        return None
    month = words.SEASONS[match["season"]]
    return pick(lambda offset: months_from(place.today.year + offset, month, 3), match, place)


@_simple.reads(rf"(?:<WHICH> )?(?P<name>{words.one_of(words.HOLIDAYS)})(?: <YEAR>)?")
def _holiday(match: Match, place: Place) -> Reading | None:
    if not (match["which"] or match["year"] or (place.preposition and phrase_ends(match))):
        return None
    month, day = words.HOLIDAYS[match["name"]]
    return pick(lambda offset: days_from(date(place.today.year + offset, month, day)), match, place)


@_simple.reads(r"q(?P<quarter>[1-4])(?:(?: of | )<YEAR>)?")
def _quarter(match: Match, place: Place) -> Reading | None:
    if not (match["year"] or place.expects_date or place.preposition == "by"):
        return None
    month = 3 * int(match["quarter"]) - 2
    return pick(lambda offset: months_from(place.today.year + offset, month, 3), match, place)


@_simple.reads(r"(?P<era>(?:the )?year |ad )?(?P<year>\d{1,4}|'\d\d)(?P<suffix> (?:ad|ce))?(?! bce?\b)")
def _year(match: Match, place: Place) -> Reading | None:
    digits = match["year"]
    year = year_of(digits, place.today)
    if year == 0 or measure_follows(match):
        return None
    if match["suffix"] or (match["era"] and (len(digits) > 2 or match["era"] != "year ")):
        return Reading(years_from(year), match.end()) if phrase_ends(match) or year in _MODERN_YEARS else None
    if len(digits) < 3 or digits[0] == "0":
        return None
    placed = place.preposition in ("in", "back in", "during", "since")
    if year in _MODERN_YEARS and place.expects_date:
        return Reading(years_from(year), match.end())
    if not phrase_ends(match) or (not placed and place.preceded_by(words.AMOUNT_PRECEDES) and year % 10 == 0):
        return None
    if year in _MODERN_YEARS:
        sure = place.preposition not in ("", "at", "on", "over", "between")
    else:
        sure = placed or (place.expects_date and 1000 <= year < 2100)
    return Reading(years_from(year), match.end(), doubtful=not sure)


@_simple.reads(r"(?P<the>the )?(?P<decade>[12]\d\d0|'?\d0)'?s(?! of\b)|the (?P<century><DAY>) century")
def _decade_or_century(match: Match, place: Place) -> Reading | None:
    if match["century"]:
        return Reading(years_from(100 * words.ordinal_of(match["century"]) - 100, 100), match.end())
    decade = match["decade"]
    if len(decade) == 4:
        sure = match["the"] or place.expects_date
        return Reading(years_from(int(decade), 10), match.end()) if sure else None
    if not (match["the"] or decade[0] == "'" or place.qualified):
        return None
    return Reading(years_from(place.today.year - (place.today.year - int(decade[-2:])) % 100, 10), match.end())


@_simple.reads(r"(?:<WHICH> |the )?(?P<name><WEEKDAY>|weekend)(?P<plural>s| (?:morning|afternoon|evening|night)s)?")
def _weekday(match: Match, place: Place) -> Reading | None:
    name, which = match["name"], match["which"]
    if place.preceded_by(_NAME_PRECEDES) or (match[0].startswith("the ") and not place.preposition):
        return None
    if name == "weekend":
        if not (which or match["plural"] or (match[0].startswith("the ") and phrase_ends(match))):
            return None
        return pick(periods.weekly(place.today, 5, 2), match, place)
    short = not name.endswith("day")
    if short and (match["plural"] == "s" or match[0].startswith("the ") or place.preceded_by(_SUBJECT_PRECEDES)):
        return None
    cued = which or place.qualified or place.preposition in ("on", "by", "since", "until", "till", "before", "after")
    doubtful = short and not (cued and (phrase_ends(match) or name not in ("sat", "sun", "wed")))
    return pick(periods.weekly(place.today, words.WEEKDAYS[name]), match, place, doubtful=doubtful)


@_simple.reads(r"(?P<name><WEEKDAY>) (?:of )?(?P<which>last|this|next) week")
@_simple.reads(r"(?P<which>last|this|next) week,? (?:on )?(?P<name><WEEKDAY>)(?<=day)")
def _weekday_of_week(match: Match, place: Place) -> Reading:
    return Reading(periods.weekly(place.today, words.WEEKDAYS[match["name"]])(offset_of(match["which"])), match.end())


@_simple.reads(r"(?:<WEEKDAY> )?the (?P<day><DAY>)(?: (?:day )?of (?:the|<WHICH>) (?P<monthly>month))?")
def _day_of_month(match: Match, place: Place) -> Reading | None:
    day = words.ordinal_of(match["day"])
    cued = place.expects_date or place.preposition in ("on", "by", "from") or not match[0].startswith("the")
    if day > 31 or match["day"].isdigit():
        return None
    if not (match["monthly"] or (cued and match["day"][0].isdigit() and phrase_ends(match))):
        return None

    def series(offset: int) -> Period:
        return days_from(periods.calendar_unit(place.today, "month", offset).first.replace(day=day))

    if match["which"] in ("last", "this", "next"):
        return Reading(series(offset_of(match["which"])), match.end())
    return pick(series, match, place)


@_simple.reads(rf"(?:the (?=day))?(?P<name>{words.one_of(words.NAMED_DAYS)})")
def _named_day(match: Match, place: Place) -> Reading | None:
    if match["name"] == "last night" and place.preceded_by(_DETERMINER_PRECEDES):
        return None
    return Reading(days_from(place.today + timedelta(words.NAMED_DAYS[match["name"]])), match.end())


@_simple.reads(r"(?P<which>last|next|this past|this coming|this) (?P<unit>week|month|quarter|year|decade)")
def _calendar_unit(match: Match, place: Place) -> Reading | None:
    if place.preceded_by(_DETERMINER_PRECEDES):  # "my last year at school"
        return None
    return Reading(periods.calendar_unit(place.today, match["unit"], offset_of(match["which"])), match.end())


@_simple.reads(r"the (?P<unit>week|month|quarter|year)")
def _current_unit(match: Match, place: Place) -> Reading | None:
    if not (place.qualified and phrase_ends(match)):  # Only as in "the end of the month".
        return None
    return pick(lambda offset: periods.calendar_unit(place.today, match["unit"], offset), match, place)


def _moved(match: Match, place: Place, sign: int) -> Reading:
    count = words.number_of(match["count"] or "1") + (0.5 if match["half"] else 0)
    unit = words.UNITS[match["unit"]]
    day = periods.shift(place.today, sign * count, unit)
    return Reading(days_from(day), match.end(), slack_days=periods.DAYS_IN[unit] // 2)


@_simple.reads(
    r"<ROUGHLY><COUNT> ?<UNIT>"
    r"(?: (?P<ago>ago|back)|(?P<ahead> from (?:now|today)|'? time)|(?P<now> now| already| so far))?"
)
def _distance(match: Match, place: Place) -> Reading | None:
    if match["ago"]:
        return _moved(match, place, -1)
    if (match["ahead"] and (place.preposition == "in" or "from" in match["ahead"])) or (
        place.preposition == "in" and place.prefer != "past" and not place.preceded_by(words.PERFECT_PRECEDES)
    ):
        return _moved(match, place, 1)
    if place.preposition == "for" and (match["now"] or place.preceded_by(words.PERFECT_PRECEDES)):
        return replace(_moved(match, place, -1), ongoing=True)
    return None


@_simple.reads(r"(?:the |these |(?=past|last))(?P<side>last|past|next|coming) (?:<COUNT> )?<UNIT>(?! of\b)")
def _window(match: Match, place: Place) -> Reading | None:
    if not match["count"] and (match["unit"] in ("day", "night") or match[0].startswith("last")):
        return None
    if match["side"] in ("next", "coming"):
        return (
            Reading(Period(place.today, _moved(match, place, 1).period.last), match.end())
            if place.preposition
            else None
        )
    start = _moved(match, place, -1)
    if place.preposition == "for":
        return replace(start, ongoing=True)
    return Reading(Period(start.period.first, place.today), match.end())


def _whole(match: Match, place: Place) -> Reading | None:
    """The period that a part, such as "early", is taken from."""
    whole = _simple.read(replace(place, at=match.end() + 1, qualified=True))
    return whole if whole and not whole.doubtful and place.text[match.end()] in " -" else None


@_compound.reads(
    r"(?:the )?(?P<stage>early|mid|late)(?: in)?|(?:the )?(?P<edge>start|beginning|middle|end) of", ending="(?=[ -])"
)
def _stage(match: Match, place: Place) -> Reading | None:
    whole = _whole(match, place)
    if whole is None or (place.preceded_by(_DETERMINER_PRECEDES) and whole.period.days > 366):  # "my late 20s"
        return None
    return replace(whole, period=periods.stage_of(whole.period, words.STAGES[match["stage"] or match["edge"]]))


@_compound.reads(
    r"(?:the |(?P<every>every |each ))?(?P<place>first|second|third|fourth|[1-4](?:st|nd|rd|th)|last|final) "
    r"(?P<unit>day|weekend|week|month|quarter|half|<WEEKDAY>) (?:of|in)(?P<monthly> (?:each|every) month)?"
)
def _nth(match: Match, place: Place) -> Reading | None:
    number = -1 if match["place"] in ("last", "final") else words.ordinal_of(match["place"])
    weekday = 5 if match["unit"] == "weekend" else words.WEEKDAYS.get(match["unit"])

    def part_of(whole: Period) -> Period:
        return periods.nth_within(whole, number, match["unit"], weekday)

    if match["monthly"]:
        monthly = pick(lambda offset: part_of(periods.calendar_unit(place.today, "month", offset)), match, place)
        return replace(monthly, recurring=True)
    whole = _whole(match, place)
    return whole and replace(whole, period=part_of(whole.period), recurring=whole.recurring or bool(match["every"]))


@_compound.reads(r"((?:19|20)\d\d)-((?:19|20)\d\d)")
def _run_of_years(match: Match, place: Place) -> Reading | None:
    first, last = int(match[1]), int(match[2])
    if first >= last or measure_follows(match) or place.preceded_by(words.AMOUNT_PRECEDES):
        return None
    return Reading(years_from(first, last - first + 1), match.end(), ranged=True)


@_compound.reads(r"<MONTH>\.? (?P<day>\d\d?)(?:st|nd|rd|th)?(?: ?- ?| to )(?P<to>\d\d?)(?:st|nd|rd|th)?(?:,? <YEAR>)?")
@_compound.reads(
    r"(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?(?: ?- ?| to | and )(?:the )?(?P<to>\d\d?)(?:st|nd|rd|th)? (?:of )?<MONTH>"
    r"(?:,? <YEAR>)?"
)
def _run_of_days(match: Match, place: Place) -> Reading | None:
    month, first, last = words.MONTHS[match["month"]], int(match["day"]), int(match["to"])
    if not first < last <= 31 or measure_follows(match):
        return None
    if match["month"] in words.VERB_MONTHS and not (match["year"] or phrase_ends(match)):
        return None

    def series(offset: int) -> Period:
        return Period(date(place.today.year + offset, month, first), date(place.today.year + offset, month, last))

    return replace(pick(series, match, place), ranged=True)
