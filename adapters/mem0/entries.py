"""From a record of any format to an entry: one owner, times that compare, and mem0's fields in one spelling."""

import json
import re
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from memgraph_engine.adapters.mem0.records import TEXT_FIELDS, Envelope, Record, known_fields
from memgraph_engine.adapters.mem0.report import Report
from memgraph_engine.adapters.mem0.times import AmbiguousDateError, TimeReader
from memgraph_engine.errors import InvalidInputError

NO_OWNER = "It names no user, agent or run. Give it one with --default-user-id."

_NAMESPACE = uuid.UUID("6d656d30-2d69-4d70-af72-742d6d676521")
# The REST server leaves these among the user's metadata.
_MISPLACED = ("text_lemmatized", "role", "actor_id", "attributed_to")
_DAY_ONLY = re.compile(r"[^:]*")


class Scope(NamedTuple):
    user_id: str | None = None
    agent_id: str | None = None
    run_id: str | None = None

    @property
    def owner(self) -> str:
        """Empty if nobody is named."""
        return next((f"{name[:-3]} {value}" for name, value in zip(self._fields, self, strict=True) if value), "")


class Owners(NamedTuple):
    user_id: str | None = None
    """For every row."""
    default_user_id: str | None = None
    """For rows that name no user."""

    def applied_to(self, scope: Scope) -> Scope:
        return scope._replace(user_id=self.user_id or scope.user_id or self.default_user_id)


@dataclass(slots=True)
class Entry:
    file: str
    place: str
    id: str
    scope: Scope
    """As the file has it."""
    text: Any = None
    old_text: Any = None
    event: str | None = None
    relation: tuple[str, ...] = ()
    created: datetime | None = None
    updated: datetime | None = None
    deleted: bool = False
    ended: bool = False
    details: dict[str, Any] = field(default_factory=dict)
    """The rest, by the names of `import_rows`."""


def derived_id(*content: object) -> str:
    """The same for the same content, so that a row with no id is not imported twice."""
    return str(uuid.uuid5(_NAMESPACE, json.dumps(content, sort_keys=True, default=str)))


class EntryReader:
    """`read` raises InvalidInputError with the reason for skipping a record."""

    def __init__(self, times: TimeReader, report: Report) -> None:
        self._times, self._report = times, report
        self._names: dict[tuple[Envelope, str], dict[str, Any]] = {}

    def read(self, record: Record, *, key_is_user: bool) -> Entry:
        fields = self._with_surroundings(record)
        scope = Scope(*(_identifier(fields.get(name), name) for name in Scope._fields))
        if not any(scope):
            scope = Scope(agent_id=_identifier(fields.get("app_id"), "app_id"))
        if not any(scope) and key_is_user and record.envelope.key:
            scope = Scope(record.envelope.key)
            self._report.warn(f"Rows under {scope.user_id!r} name no owner, so that key is their user.", "such keys")
        state = str(fields.get("state") or "").casefold()
        id_fields = ("memory_id",) if record.kind == "event" else ("id", "memory_id")
        given_id = next((_identifier(fields[name], name) for name in id_fields if fields.get(name) is not None), None)
        entry = Entry(record.envelope.file, record.place, given_id or "", scope)
        entry.ended = state in ("superseded", "merged", "replaced")
        entry.deleted = state == "deleted" or str(fields.get("is_deleted")).casefold() in ("1", "true")
        self._read_times(entry, fields)
        if record.kind == "relation":
            self._read_relation(entry, fields)
            return entry
        entry.details = self._details(entry, fields, state)
        if record.kind == "event":
            entry.event, entry.text = str(fields["event"]).strip().upper(), fields.get("new_memory")
            entry.old_text, entry.deleted = fields.get("old_memory"), entry.deleted or entry.event == "DELETE"
            if not entry.id:
                raise InvalidInputError("It has no memory_id.")
            return entry
        entry.text = next((fields[name] for name in TEXT_FIELDS if str(fields.get(name) or "").strip()), None)
        if entry.text is None and not (entry.deleted and entry.id):
            raise InvalidInputError("Its text is empty.")
        return entry

    def _with_surroundings(self, record: Record) -> dict[str, Any]:
        fields, around = record.fields, record.envelope.fields
        if isinstance(fields.get("user_id"), dict):
            fields = fields | {"user_id": fields["user_id"].get("user_id")}
        if isinstance(user := around.get("user"), dict) and user.get("user_id"):  # OpenMemory's ids are internal.
            app_names, names = (
                self._names_by_id(record.envelope, "apps"),
                self._names_by_id(record.envelope, "categories"),
            )
            categories = [names.get(str(one)) for one in _listed(fields.get("category_ids"))]
            app = app_names.get(str(fields.get("app_id")), fields.get("app_id"))
            categories = [name for name in categories if name] or _listed(fields.get("categories"))
            return fields | {"user_id": user["user_id"], "app_id": app, "categories": categories}
        if not around or fields.get("user_id"):
            return fields
        stated = known_fields(around["scope"] if isinstance(around.get("scope"), dict) else around)
        shared = {name: stated[name] for name in (*Scope._fields, "app_id") if isinstance(stated.get(name), str | int)}
        return fields | {name: value for name, value in shared.items() if fields.get(name) is None}

    def _names_by_id(self, envelope: Envelope, key: str) -> dict[str, Any]:
        if (envelope, key) not in self._names:
            listed = [one for one in _listed(envelope.fields.get(key)) if isinstance(one, dict)]
            self._names[envelope, key] = {str(one.get("id")): one.get("name") for one in listed}
        return self._names[envelope, key]

    def _read_times(self, entry: Entry, fields: dict[str, Any]) -> None:
        entry.updated = self._time(entry, fields, "updated_at", "it is left out")
        instead = "updated_at is used" if entry.updated else "the time of the import is used"
        entry.created = self._time(entry, fields, "created_at", instead) or entry.updated
        if entry.created and entry.created > datetime.now(UTC):
            message = f"created_at is {entry.created:%Y-%m-%d %H:%M} UTC, so it is not recalled before then."
            self._report.warn(f"{entry.file}, {entry.place}: {message}", "times in the future")

    def _time(self, entry: Entry, fields: dict[str, Any], name: str, instead: str) -> datetime | None:
        value = fields.get(name)
        if value in (None, ""):
            return None
        try:
            moment = self._times.read(value)
        except AmbiguousDateError:
            reason = f"{name} {value!r:.40} may have the day or the month first. Write it as YYYY-MM-DD."
            raise InvalidInputError(reason) from None
        if moment is None:
            message = f"{entry.file}, {entry.place}: {name} {value!r:.40} is not a time, so {instead}."
            self._report.warn(message, "times that cannot be read")
        return moment

    def _read_relation(self, entry: Entry, fields: dict[str, Any]) -> None:
        parts = [_identifier(fields[name], name, 2_000) for name in ("source", "relationship", "target")]
        entry.relation = tuple(part for part in parts if part)
        if len(entry.relation) < len(parts):
            raise InvalidInputError("It lacks a source, a relationship or a target.")
        entry.details = {"subject_type": fields.get("source_type"), "object_type": fields.get("target_type")}
        if entry.ended:
            entry.updated = self._time(entry, fields, "invalidated_at", "it ends where it began")

    def _details(self, entry: Entry, fields: dict[str, Any], state: str) -> dict[str, Any]:
        metadata = fields.get("metadata")
        if metadata not in (None, "", []) and not isinstance(metadata, dict):
            metadata = {"metadata": metadata}
        metadata = dict(metadata) if isinstance(metadata, dict) else None
        if metadata and "text_lemmatized" in metadata:
            fields = {name: metadata.pop(name) for name in _MISPLACED if name in metadata} | fields
        if metadata and not fields.get("expiration_date"):
            fields = fields | {"expiration_date": metadata.get("expiration_date")}
        hidden = state in ("paused", "archived")
        beside = {"categories": _listed(fields.get("categories")), "app_id": fields.get("app_id")}
        if kept := {name: value for name, value in (beside | {"state": hidden and state}).items() if value}:
            metadata = kept | (metadata or {})
        expiry = self._time(entry, fields, "expiration_date", "it does not expire")
        is_a_day = expiry and _DAY_ONLY.fullmatch(str(fields["expiration_date"])) and expiry.time() == expiry.min.time()
        last_shown = expiry.date() if expiry and is_a_day else expiry
        if hidden:  # OpenMemory recalls neither. An expiry does the same, and can be lifted.
            last_shown = (
                self._time(entry, fields, "archived_at", "updated_at is used") or entry.updated or entry.created
            )
        return {
            "metadata": metadata,
            "role": fields.get("role") or fields.get("attributed_to"),
            "actor_id": _identifier(fields.get("actor_id"), "actor_id"),
            "expiration_date": last_shown,
            "replaced_by": _identifier(fields.get("replaced_by"), "replaced_by"),
        }


def _identifier(value: object, name: str, most_chars: int = 512) -> str | None:
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InvalidInputError(f"{name} must be text, not {type(value).__name__}.")
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    if len(text) > most_chars or text.encode(errors="replace").decode() != text:
        raise InvalidInputError(f"{name} must be valid text of at most {most_chars:,} characters.")
    return text


def _listed(value: object) -> list[Any]:
    if isinstance(value, str):
        return [part.strip() for part in re.split("[,;]", value) if part.strip()]
    return value if isinstance(value, list) else []
