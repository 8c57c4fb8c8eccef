"""Times as mem0, its users' metadata and spreadsheets write them. One with no offset is UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_NUMBER = re.compile(r"\d{4,16}(\.\d+)?")
_NUMERIC_DATE = re.compile(r"(\d{1,4})([/.-])(\d{1,2})\2(\d{1,4})(?!\d)[,\sT]*(.*)")
_ZONE_NAME = re.compile(r"\s*(?:\[[\w/+-]+\]|\b(?:UTC|GMT))$")
_CLOCKS = ("", "%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p", "%H:%M:%S%z", "%H:%M:%S.%f%z")
_WORDED_DAYS = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y", "%d-%b-%y", "%B %Y")


class AmbiguousDateError(ValueError):
    """Such as 01/02/2024, where no other date shows whether days come first."""


class TimeReader:
    def __init__(self) -> None:
        self._days_first: set[bool] = set()

    def notice(self, value: object) -> None:
        """Learn the order of day and month from a date that can be read in only one way."""
        found = _NUMERIC_DATE.fullmatch(value.strip()) if isinstance(value, str) else None
        if found and len(found[1]) <= 2 and (int(found[1]) > 12) != (int(found[3]) > 12):
            self._days_first.add(int(found[1]) > 12)

    def read(self, value: object) -> datetime | None:
        """None if it is not a time."""
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            return None
        text = _ZONE_NAME.sub("", " ".join(str(value)[:100].split()))
        try:
            moment = _number(text) if _NUMBER.fullmatch(text) else _iso(text) or self._numeric(text) or _worded(text)
            return moment and (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC))
        except AmbiguousDateError:
            raise
        except (ValueError, OverflowError):
            return None

    def _numeric(self, text: str) -> datetime | None:
        found = _NUMERIC_DATE.fullmatch(text)
        if not found:
            return None
        first, separator, second, third, clock = found.groups()
        if len(first) == 4:
            return _with_clock(f"{first} {second} {third}", "%Y %m %d", clock)
        if separator == "." or int(first) > 12 or int(second) > 12 or int(first) == int(second):
            days_first = int(second) <= 12
        elif len(self._days_first) == 1:
            (days_first,) = self._days_first
        else:
            raise AmbiguousDateError(text)
        order = f"{'%d %m' if days_first else '%m %d'} {'%Y' if len(third) == 4 else '%y'}"
        return _with_clock(f"{first} {second} {third}", order, clock)


def _number(text: str) -> datetime | None:
    number = float(text)
    if len(text) in (4, 8) and text.isdigit():
        return _iso(text if len(text) == 8 else f"{text}-01-01")
    if 20_000 < number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < 1e8:
        return None
    if number < 1e11:
        return _EPOCH + timedelta(seconds=number)
    return _EPOCH + (timedelta(milliseconds=number) if number < 1e14 else timedelta(microseconds=number))


def _iso(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(f"{text}-01" if len(text) == 7 else text.upper())
    return None


def _worded(text: str) -> datetime | None:
    words = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|,|\bat\b", " ", text).split()
    for length in (3, 1, 2):
        for day in _WORDED_DAYS:
            if found := _with_clock(" ".join(words[:length]), day, " ".join(words[length:])):
                return found
    return parsedate_to_datetime(text)


def _with_clock(day: str, day_format: str, clock: str) -> datetime | None:
    for clock_format in _CLOCKS[1:] if clock else _CLOCKS[:1]:
        with suppress(ValueError):
            return datetime.strptime(f"{day} {clock}".strip(), f"{day_format} {clock_format}".strip())
    return None
