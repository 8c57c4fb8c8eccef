"""Finds the records in any arrangement of lists, pages and dictionaries, holding only one of them at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from memgraph_engine.adapters.mem0.json_events import Event
from memgraph_engine.adapters.mem0.records import Envelope, Kind, Record, kind_of, known_fields

# Under these keys stand the user's own values, or a copy of the row: never records.
_OPAQUE = frozenset(("metadata", "input", "messages", "source_payload", "sourcepayload", "payload"))
_LISTS_OF_ROWS = frozenset(("results", "data", "memories", "records", "items", "rows", "history", "relations", "pages"))
_MOST_KEPT_BESIDE_ROWS = 10_000


@dataclass(slots=True)
class _Open:
    """A list or a map whose end has not come yet."""

    value: Any
    key: str | None
    opaque: bool
    pending_key: str = ""
    holds_records: bool = False
    envelope: Envelope | None = None

    @property
    def is_map(self) -> bool:
        return isinstance(self.value, dict)


class JsonRecords:
    def __init__(self, name: str, events: Iterable[Event]) -> None:
        self._name, self._events = name, events
        self._stack = [_Open([], None, False)]
        self._rows = self._relations = 0

    def __iter__(self) -> Iterator[Record]:
        stack = self._stack
        for event, value in self._events:
            top = stack[-1]
            if event == "map_key":
                top.pending_key = value
            elif event in ("start_map", "start_array"):
                key = top.pending_key if top.is_map else None
                opaque = top.opaque or (key is not None and key.casefold() in _OPAQUE)
                stack.append(_Open({} if event == "start_map" else [], key, opaque))
            elif event in ("end_map", "end_array"):
                yield from self._close(stack.pop())
            elif event == "unreadable":
                self._rows += 1
                yield Record("unreadable", f"line {value}", {"reason": "It is not JSON."}, self._envelope())
            else:
                yield from self._keep(value)

    def _close(self, closed: _Open) -> Iterator[Record]:
        parent = self._stack[-1]
        if closed.envelope and closed.is_map:
            closed.envelope.fields = closed.value
        if closed.holds_records:
            parent.holds_records = True
            return
        fields = known_fields(closed.value) if closed.is_map and not closed.opaque else {}
        kind = kind_of(fields)
        if kind and self._stands_as_a_record(closed, fields):
            yield from self._strays(parent)
            parent.holds_records = True
            yield Record(kind, self._next_place(kind), fields, self._envelope())
        elif closed.is_map and not closed.opaque and not parent.is_map and _is_empty_page(closed.value):
            return
        else:
            yield from self._keep(closed.value)

    def _stands_as_a_record(self, closed: _Open, fields: dict[str, Any]) -> bool:
        """Any document can hold a `text` somewhere. A profile from `get_memory_export()` often does."""
        if any(frame.is_map and kind_of(known_fields(frame.value)) == "memory" for frame in self._stack[-2:]):
            return False
        has_an_id = "id" in fields or "memory_id" in fields
        if closed.key is not None:
            return has_an_id or ("memory" in fields and "user_id" in fields)
        key = self._stack[-1].key
        return key is None or key.casefold() in _LISTS_OF_ROWS or has_an_id or "memory" in fields or "user_id" in fields

    def _keep(self, value: Any) -> Iterator[Record]:
        top = self._stack[-1]
        if top.is_map:
            if top.opaque or len(top.value) < _MOST_KEPT_BESIDE_ROWS:
                top.value[top.pending_key] = value
            return
        if top.opaque or len(top.value) < _MOST_KEPT_BESIDE_ROWS:
            top.value.append(value)
        if top.holds_records:
            yield from self._strays(top)

    def _strays(self, frame: _Open) -> Iterator[Record]:
        """In a list of records, whatever else stands there is a row that cannot be read."""
        if frame.is_map:
            return
        for value in frame.value:
            if value != []:
                reason = "It has no memory, text or content." if isinstance(value, dict) else "It is not an object."
                yield Record("unreadable", self._next_place("memory"), {"reason": reason}, self._envelope())
        frame.value.clear()

    def _next_place(self, kind: Kind) -> str:
        if kind == "relation":
            self._relations += 1
            return f"relation {self._relations}"
        self._rows += 1
        return f"row {self._rows}"

    def _envelope(self) -> Envelope:
        """The page around the current list; with none, the list itself."""
        stack = self._stack
        frame = stack[-1]
        if not frame.is_map and len(stack) > 1 and (frame.key or "").casefold() in _LISTS_OF_ROWS:
            frame = stack[-2]
        if frame.envelope is None:
            keys = [one.key for one in stack if one.key and one.key.casefold() not in _LISTS_OF_ROWS]
            frame.envelope = Envelope(self._name, key=keys[-1] if keys else None)
        return frame.envelope


def _is_empty_page(value: dict[str, Any]) -> bool:
    return any(value.get(key) == [] for key in _LISTS_OF_ROWS)
