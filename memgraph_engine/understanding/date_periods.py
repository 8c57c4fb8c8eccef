"""Calendar arithmetic on whole days. A date outside years 1 to 9999 raises ValueError or OverflowError."""

from calendar import monthrange
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from typing import Literal, NamedTuple, TypeAlias

Preference: TypeAlias = Literal["past", "future", "nearest"]

DAYS_IN = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "quarter": 91, "year": 365, "decade": 3652}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120}


class Period(NamedTuple):
    """Both ends are included, so that a period can end on the last day of 9999."""

    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1


Series: TypeAlias = Callable[[int], Period]
"""The occurrences of something that comes round, such as June or Friday. 0 is this year's, month's or week's."""


def days_from(first: date, count: int = 1) -> Period:
    return Period(first, first + timedelta(count - 1))


def months_from(year: int, month: int, count: int = 1) -> Period:
    """The month may lie outside 1 to 12: month 0 is the December before."""
    first_year, first_month = divmod(year * 12 + month - 1, 12)
    last_year, last_month = divmod(year * 12 + month + count - 2, 12)
    last_day = monthrange(last_year, last_month + 1)[1]
    return Period(date(first_year, first_month + 1, 1), date(last_year, last_month + 1, last_day))


def years_from(year: int, count: int = 1) -> Period:
    return months_from(year, 1, 12 * count)


def shift(day: date, count: float, unit: str) -> date:
    months = count * _MONTHS_IN.get(unit, 0)
    if not months or months != int(months):
        return day + timedelta(int(count * DAYS_IN[unit]))
    month = months_from(day.year, day.month + int(months))
    return month.first.replace(day=min(day.day, month.last.day))


def calendar_unit(today: date, unit: str, offset: int) -> Period:
    """The week (from Monday), month, quarter, year or decade that is `offset` away from today's."""
    if unit == "week":
        return days_from(today + timedelta(7 * offset - today.weekday()), 7)
    size = _MONTHS_IN[unit]
    return months_from(0, ((today.year * 12 + today.month - 1) // size + offset) * size + 1, size)


def weekly(today: date, weekday: int, length: int = 1) -> Series:
    return lambda offset: days_from(today + timedelta(7 * offset + weekday - today.weekday()), length)


def occurrence(series: Series, today: date, which: str) -> Period:
    """`which` is a Preference, or "last" or "next", which pass over an occurrence that holds today."""
    for reach in (1, 8):  # Leap days can be eight years apart.
        periods = []
        for offset in range(-reach, reach + 2):
            with suppress(ValueError, OverflowError):
                periods.append(series(offset))
        fitting = [period for period in periods if _lies(period, which, today)]
        if fitting:
            return min(fitting, key=lambda period: max(period.first - today, today - period.last))
    raise ValueError("no such day")


def _lies(period: Period, which: str, today: date) -> bool:
    match which:
        case "past":
            return period.first <= today
        case "future":
            return period.last >= today
        case "last":
            return period.last < today
        case "next":
            return period.first > today
    return True


def stage_of(period: Period, stage: int) -> Period:
    """The early (0), middle (1) or late (2) part. Decades and centuries go by halves, all else by thirds."""
    if period.days > 3000:
        tenth = (period.last.year - period.first.year + 1) // 10
        skipped, taken = ((0, 5), (3, 4), (5, 5))[stage]
        return years_from(period.first.year + skipped * tenth, taken * tenth)
    if period.days in (365, 366):
        return months_from(period.first.year, period.first.month + 4 * stage, 4)
    third = round(period.days / 3) if period.days > 2 else 0
    if not third:
        return period
    first = period.first + timedelta(third * stage)
    return Period(first, period.last) if stage == 2 else days_from(first, third)


def nth_within(period: Period, place: int, unit: str, weekday: int | None = None) -> Period:
    """The first, second... or last (-1) day, week, weekend, month, quarter, half or given weekday of a period."""
    months = round(period.days / 30.44)
    if weekday is not None:
        first = period.first + timedelta((weekday - period.first.weekday()) % 7)
        weeks = (period.last - first).days // 7 if place < 0 else place - 1
        part = days_from(first + timedelta(7 * weeks), 2 if unit == "weekend" else 1)
    elif unit in _MONTHS_IN or (unit == "half" and months > 1 and months % 2 == 0):
        size = _MONTHS_IN.get(unit, months // 2)
        skipped = months - size if place < 0 else size * (place - 1)
        part = months_from(period.first.year, period.first.month + skipped, size)
    else:
        size = (period.days + 1) // 2 if unit == "half" else DAYS_IN[unit]
        part = days_from(period.first + timedelta(period.days - size if place < 0 else size * (place - 1)), size)
    if not period.first <= part.first <= period.last:
        raise ValueError("no such part")
    return part if unit == "weekend" else Period(part.first, min(part.last, period.last))
