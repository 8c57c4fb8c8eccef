"""Instants: whole microseconds since 1970, UTC. Integers index well and cover years 1 to 9999."""

import math
import re
import time
from datetime import UTC, date, datetime, timedelta
from typing import TypeAlias

from memgraph_engine.errors import InvalidInputError

Instant: TypeAlias = int
TimeLike: TypeAlias = str | date | datetime | int | float

# A vector index cannot filter on null, so open ends are values outside every real date.
UNKNOWN_START: Instant = -(10**18)
OPEN_END: Instant = 10**18
LATEST: Instant = OPEN_END // 2
"""A `known_at` after every real date. The vector index compares as floats, so it must be far from OPEN_END."""

SECOND = 1_000_000
DAY = 86_400 * SECOND

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_FIRST = (datetime.min.replace(tzinfo=UTC) - _EPOCH) // _MICROSECOND
_LAST = (datetime.max.replace(tzinfo=UTC) - _EPOCH) // _MICROSECOND
_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:-(\d{2}))?")
_EPOCH_SECONDS = re.compile(r"\d{9,11}(\.\d+)?")


def clock() -> Instant:
    return time.time_ns() // 1000


def from_datetime(moment: datetime) -> Instant:
    """A naive time is UTC."""
    if moment.utcoffset() is None:
        moment = moment.replace(tzinfo=UTC)
    return (moment - _EPOCH) // _MICROSECOND


def to_datetime(instant: Instant) -> datetime:
    return _EPOCH + instant * _MICROSECOND


def to_iso(instant: Instant | None) -> str | None:
    """ISO text in UTC, or None for an open end."""
    if instant is None or not _FIRST <= instant <= _LAST:
        return None
    return to_datetime(instant).isoformat()


def parse_instant(value: TimeLike, name: str) -> Instant:
    """Read ISO text, a date, a datetime or epoch seconds. `name` is the argument, for the error."""
    try:
        instant = _convert(value)
    except (ValueError, OverflowError):
        instant = None
    if instant is None or not _FIRST <= instant <= _LAST:
        raise InvalidInputError(
            f"{name} cannot be read as a time: {value!r:.60}. "
            "Use ISO text (2024, 2024-03, 2024-03-15, 2024-03-15T09:30:00Z), a datetime or epoch seconds."
        )
    return instant


def utc_offset_of(value: TimeLike | None) -> int:
    """In microseconds. 0 for a time that gives none."""
    if isinstance(value, str) and ":" in value:
        value = datetime.fromisoformat(value.strip().upper())
    offset = value.utcoffset() if isinstance(value, datetime) else None
    return offset // _MICROSECOND if offset else 0


def parse_optional(value: TimeLike | None, name: str) -> Instant | None:
    return None if value is None else parse_instant(value, name)


def _convert(value: object) -> Instant | None:
    match value:
        case bool():
            return None
        case datetime():
            return from_datetime(value)
        case date():
            return from_datetime(datetime(value.year, value.month, value.day))
        case int() | float():
            return round(value * SECOND) if math.isfinite(value) else None
        case str():
            text = value.strip()
            if partial := _YEAR_OR_MONTH.fullmatch(text):
                return from_datetime(datetime(int(partial[1]), int(partial[2] or 1), 1))
            if _EPOCH_SECONDS.fullmatch(text):
                return round(float(text) * SECOND)
            return from_datetime(datetime.fromisoformat(text.upper()))
    return None
