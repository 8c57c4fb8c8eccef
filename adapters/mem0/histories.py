"""The wordings that one memory has had, from its rows and its history events."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from memgraph_engine.adapters.mem0.entries import Entry

_TICK = timedelta(microseconds=1)
_LAST = datetime.max.replace(tzinfo=UTC)
_FIRST = datetime.min.replace(tzinfo=UTC)


class Wording(NamedTuple):
    text: Any
    at: datetime | None


def birth(rows: Sequence[Entry], events: Sequence[Entry]) -> datetime | None:
    """The hosted service gives an edit its own created_at, so the earliest counts."""
    for entries in (rows, events):
        if times := [entry.created for entry in entries if entry.created]:
            return min(times)
    return None


def by_last_change(rows: Sequence[Entry]) -> list[Entry]:
    return sorted(rows, key=lambda row: row.updated or row.created or _FIRST)


def wordings(rows: Sequence[Entry], events: Sequence[Entry]) -> list[Wording]:
    """Oldest first. With several, each is strictly later than the one before."""
    found = _replayed(events)
    for row in by_last_change(rows):
        if not found or (row.text != found[-1].text and not _is_outdated(row, found)):
            found.append(Wording(row.text, row.updated))
        elif row.text == found[-1].text and row.updated:
            found[-1] = Wording(row.text, max(row.updated, found[-1].at or _FIRST))
    if len(found) < 2:
        return found
    # With no time at all the edits are made now, and stay in order.
    ordered = [Wording(found[0].text, previous := birth(rows, events) or datetime.now(UTC) - len(found) * _TICK)]
    for text, at in found[1:]:
        previous = max(at or _FIRST, min(previous, _LAST - _TICK) + _TICK)
        ordered.append(Wording(text, previous))
    return ordered


def _replayed(events: Sequence[Entry]) -> list[Wording]:
    """Node lists events newest first, and joined files in any order, so their times decide."""
    told = [event for event in events if event.event in ("ADD", "UPDATE") and _is_text(event.text)]
    told.sort(key=lambda event: (event.event != "ADD", event.updated or event.created or _LAST))
    found = [Wording(told[0].old_text, None)] if told and _is_text(told[0].old_text) else []
    for event in told:
        if not found or event.text != found[-1].text:
            found.append(Wording(event.text, event.updated))
    return found


def _is_outdated(row: Entry, found: Sequence[Wording]) -> bool:
    """Whether the history went on after the export was made."""
    return any(row.text == earlier.text for earlier in found) and (row.updated or _FIRST) <= (found[-1].at or _FIRST)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())
