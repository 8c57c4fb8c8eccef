"""Joins the records of an export into what is to be written: for each owner, its memories from oldest to newest."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from math import inf
from typing import Any

from memgraph_engine.adapters.mem0 import histories
from memgraph_engine.adapters.mem0.completeness import Completeness
from memgraph_engine.adapters.mem0.entries import NO_OWNER, Entry, EntryReader, Owners, Scope, derived_id
from memgraph_engine.adapters.mem0.records import Envelope, Record
from memgraph_engine.adapters.mem0.report import Report
from memgraph_engine.adapters.mem0.staging import Staging
from memgraph_engine.adapters.mem0.times import TimeReader
from memgraph_engine.errors import InvalidInputError

_SELF = "user"
_TICK = timedelta(microseconds=1)


@dataclass(slots=True)
class Item:
    """One memory or relation, as rows for `import_rows`: one for each wording that it has had."""

    file: str
    place: str
    rows: list[dict[str, Any]]

    @property
    def latest(self) -> dict[str, Any]:
        return self.rows[-1]


class Plan:
    """`take` every record, `finish`, then go through `items`. `check` raises if the engine would refuse some rows."""

    def __init__(
        self, staging: Staging, owners: Owners, report: Report, check: Callable[[list[dict[str, Any]]], object]
    ) -> None:
        self._staging, self._owners, self._report, self._check = staging, owners, report, check
        self._times = TimeReader()
        self._envelopes: dict[Envelope, int] = {}
        self._scopes: dict[Envelope, set[Scope]] = defaultdict(set)
        self._first_times: dict[str, datetime] = {}
        self.size = 0

    def take(self, records: Iterable[Record], *, enriches_only: bool = False) -> int:
        """Gives how many there were, without those that cannot be read."""
        readable = 0
        for kind, place, fields, envelope in records:
            if enriches_only and kind not in ("event", "unreadable"):
                raise InvalidInputError(f"{envelope.file} is an export, not a history. Name it without --history.")
            for name in ("created_at", "updated_at", "expiration_date"):
                self._times.notice(fields.get(name))
            number = self._envelopes.setdefault(envelope, len(self._envelopes))
            self._staging.put("records", (kind, place, fields, number, enriches_only))
            readable += kind != "unreadable"
        return readable

    def finish(self) -> None:
        self._read_entries()
        for memory_id, found in self._staging.groups("rows"):
            by_owner: dict[str, list[tuple[int, Entry]]] = defaultdict(list)
            for order, row in found:
                by_owner[row.scope.owner].append((order, row))
            events = [event for _, event, _ in self._staging.group("events", memory_id)]
            for number, rows in enumerate(by_owner.values()):
                self._plan_memory([row for _, row in rows], events, rows[0][0], shares_its_id=number > 0)
        self._plan_histories()
        envelopes = list(self._envelopes)
        for number, relation in self._staging.group("relations"):
            self._plan_relation(relation, self._scopes[envelopes[number]])

    def items(self) -> Iterator[tuple[str, Iterator[Item]]]:
        return self._staging.groups("items")

    def _read_entries(self) -> None:
        envelopes, completeness = list(self._envelopes), Completeness()
        reader = EntryReader(self._times, self._report)
        # A lone key, as in {"export": [...]}, gives way to --default-user-id.
        keys = {envelope.key for envelope in envelopes}
        key_is_user = not self._owners.user_id and (len(keys - {None}) > 1 or not self._owners.default_user_id)
        for order, (kind, place, fields, number, enriches_only) in enumerate(self._staging.group("records")):
            envelope = envelopes[number]
            try:
                if kind == "unreadable":
                    raise InvalidInputError(fields["reason"])
                is_user = key_is_user and kind != "event"  # Histories are joined by memory id.
                entry = reader.read(Record(kind, place, fields, envelope), key_is_user=is_user)
            except InvalidInputError as error:
                self._report.skip(envelope.file, place, str(error))
                if kind in ("memory", "unreadable"):
                    completeness.notice(envelope, None)
                continue
            if kind == "event":
                self._staging.put("events", (order, entry, enriches_only), entry.id)
            elif kind == "relation":
                self._staging.put("relations", (number, entry))
            else:
                content = (entry.text, entry.created, entry.details["metadata"])
                entry.id = entry.id or derived_id(self._owners.applied_to(entry.scope), *content)
                if not self._staging.has("rows", entry.id):  # A page that was saved twice fills no gap.
                    completeness.notice(envelope, entry)
                self._scopes[envelope].add(Scope(entry.scope.user_id) if entry.scope.user_id else entry.scope)
                self._staging.put("rows", (order, entry), entry.id)
        for warning in completeness.warnings():
            self._report.warn(warning, "files that look cut short")

    def _plan_histories(self) -> None:
        """The memories that only a history tells of."""
        left_out = 0
        scopes = list({self._owners.applied_to(scope) for found in self._scopes.values() for scope in found})
        for memory_id, found in self._staging.groups("events"):
            if self._staging.has("rows", memory_id):
                continue
            orders, events, enrich_only = zip(*found, strict=True)
            is_deleted = any(event.deleted for event in events)
            if not all(enrich_only):
                self._plan_memory([], events, orders[0])
            elif is_deleted:
                # It has no owner, so it can be kept out only where the export has just one.
                scope = events[-1].scope if any(events[-1].scope) or len(scopes) != 1 else scopes[0]
                self._plan_memory([], [replace(event, scope=scope) for event in events], orders[0])
            else:
                left_out += 1
        if left_out:
            self._report.warn(
                f"The history tells of {left_out:,} more memories than the export. They are left out, since a history "
                "names no owners: they are other users', or the export is cut short."
            )

    def _plan_memory(
        self, rows: Sequence[Entry], events: Sequence[Entry], order: int, *, shares_its_id: bool = False
    ) -> None:
        entry = histories.by_last_change(rows or events)[-1]
        scope = self._owners.applied_to(entry.scope)
        base = {"id": derived_id(entry.scope, entry.id) if shares_its_id else entry.id, **scope._asdict()}
        if any(one.deleted for one in (*rows, *events)):
            self._report.deleted += 1
            if scope.owner:
                self._add(entry, scope, [base | {"deleted": True}], -inf)
            return
        wordings, created = histories.wordings(rows, events), histories.birth(rows, events)
        if not wordings:
            self._report.skip(entry.file, entry.place, "Its text is empty.")
            return
        created = created or (wordings[0].at if len(wordings) > 1 else None)
        base |= entry.details | {"created_at": created}
        if entry.ended and not base["replaced_by"]:
            base["valid_to"] = _end_of(entry, created)
        planned = [base | {"memory": text, "updated_at": at} for text, at in wordings]
        # Rows with no time are as of now, in the order of the file.
        if not self._add(entry, scope, planned, created.timestamp() if created else 1e12 + order):
            return
        self._report.memories += 1
        self._report.owners[scope.owner] += 1
        self._report.earlier_versions += len(planned) - 1
        if created:
            self._first_times[scope.owner] = min(created, self._first_times.get(scope.owner, created))
        firsts: dict[str, Entry] = {}
        for row in rows:
            if (first := firsts.setdefault(str(row.text), row)) is not row:
                self._report.skip(row.file, row.place, f"It repeats {first.place} of {first.file}.")

    def _plan_relation(self, entry: Entry, beside: set[Scope]) -> None:
        """A relation names no owner or time. It takes those of the rows beside it, and comes before them all."""
        source, predicate, target = entry.relation
        named = {scope for scope in beside if _node_name(scope.user_id) in (source, target)}
        candidates = {entry.scope} if any(entry.scope) else beside if len(beside) == 1 else named
        stated = next(iter(candidates)) if len(candidates) == 1 else Scope()
        if len(beside) > 1 and not any(stated) and not self._owners.user_id:
            reason = "It names no user, and the rows beside it have several. Export one user to a file."
            self._report.skip(entry.file, entry.place, reason)
            return
        scope = self._owners.applied_to(stated)
        speaker = _node_name(stated.user_id or scope.user_id)
        source, target = (_SELF if name == speaker else name.replace("_", " ") for name in (source, target))
        memory_id = derived_id(scope, source, predicate, target)
        if self._staging.has("relation ids", memory_id):
            return
        self._staging.put("relation ids", None, memory_id)
        first = self._first_times.get(scope.owner)
        created = entry.created or (first - _TICK if first and first.year > 1 else None)
        row = {"id": memory_id, **scope._asdict(), "relation": (source, predicate, target), "created_at": created}
        row |= entry.details | ({"valid_to": _end_of(entry, created)} if entry.ended else {})
        self._report.relations += self._add(entry, scope, [row], created.timestamp() if created else -inf)

    def _add(self, entry: Entry, scope: Scope, rows: list[dict[str, Any]], rank: float) -> bool:
        try:
            if not scope.owner:
                raise InvalidInputError(NO_OWNER)
            self._check(rows)
        except InvalidInputError as error:
            self._report.skip(entry.file, entry.place, re.sub(r"^Call \d+: ", "", str(error)))
            return False
        self._staging.put("items", Item(entry.file, entry.place, rows), scope.owner, rank)
        self.size += 1
        return True


def _end_of(entry: Entry, created: datetime | None) -> datetime:
    if created is None:
        return entry.updated or datetime.now(UTC)
    return max(entry.updated or created, created + _TICK)


def _node_name(user_id: str | None) -> str | None:
    return user_id and user_id.lower().replace(" ", "_")
