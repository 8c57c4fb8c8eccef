from datetime import UTC, date, datetime, timedelta, timezone

import pytest

from memgraph_engine import InvalidInputError
from memgraph_engine.rules.instants import OPEN_END, UNKNOWN_START, parse_instant, to_iso


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("2024", "2024-01-01T00:00:00"),
        (" 2024-03 ", "2024-03-01T00:00:00"),
        ("2024-03-15 09:30", "2024-03-15T09:30:00"),
        ("2024-03-15t09:30:00z", "2024-03-15T09:30:00"),
        ("2025-12-31T20:00:00-08:00", "2026-01-01T04:00:00"),
        (date(2024, 2, 29), "2024-02-29T00:00:00"),
        (datetime(2024, 3, 15, 9), "2024-03-15T09:00:00"),
        (datetime(2024, 3, 15, 9, tzinfo=timezone(timedelta(hours=9))), "2024-03-15T00:00:00"),
        (0, "1970-01-01T00:00:00"),
        (1700000000.25, "2023-11-14T22:13:20.250000"),
        ("1700000000", "2023-11-14T22:13:20"),
        ("0001", "0001-01-01T00:00:00"),
        (datetime.max.replace(tzinfo=UTC), "9999-12-31T23:59:59.999999"),
    ],
)
def test_a_time_is_read_as_utc(given, meant):
    assert to_iso(parse_instant(given, "timestamp")) == f"{meant}+00:00"


@pytest.mark.parametrize(
    "given", ["", "soon", "2024-13", "2023-02-29", "0000", "0001-01-01T00:00+01:00", True, float("nan"), 1e18, [2024]]
)
def test_an_unreadable_time_names_its_argument(given):
    with pytest.raises(InvalidInputError, match="valid_from cannot be read as a time"):
        parse_instant(given, "valid_from")


def test_open_ends_come_out_as_none():
    assert [to_iso(UNKNOWN_START), to_iso(OPEN_END)] == [None, None]
