"""What every reader gives: records as the file has them, with their place and their surroundings."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

Kind: TypeAlias = Literal["memory", "event", "relation", "unreadable"]

_SYNONYMS = {
    "memory": "memory memories memorytext memorycontent",
    "text": "text",
    "content": "content",
    "id": "id uuid",
    "memory_id": "memoryid",
    "user_id": "userid user",
    "agent_id": "agentid agent",
    "run_id": "runid run sessionid session",
    "app_id": "appid app",
    "actor_id": "actorid",
    "attributed_to": "attributedto",
    "created_at": "createdat created createdon creationdate datecreated timestamp date time",
    "updated_at": "updatedat updated updatedon lastupdated modified",
    "expiration_date": "expirationdate expires expiresat expiry",
    "invalidated_at": "invalidatedat",
    "archived_at": "archivedat",
    "replaced_by": "replacedby",
    "state": "state lifecyclestate",
    "metadata": "metadata",
    "categories": "categories category",
    "category_ids": "categoryids",
    "old_memory": "oldmemory previousvalue",
    "new_memory": "newmemory newvalue",
    "event": "event action",
    "is_deleted": "isdeleted",
    "source": "source",
    "relationship": "relationship",
    "target": "target destination",
    "source_type": "sourcetype",
    "target_type": "targettype",
    "role": "role",
}
_NAMES = {spelling: name for name, spellings in _SYNONYMS.items() for spelling in spellings.split()}

TEXT_FIELDS = ("memory", "text", "content")


@dataclass(eq=False)
class Envelope:
    """What stands around some records: a page, a file. It is complete only when its reader has finished."""

    file: str
    fields: dict[str, Any] = field(default_factory=dict)
    key: str | None = None
    """The name under which it stands in a dictionary that someone joined by hand, such as a user id."""


class Record(NamedTuple):
    kind: Kind
    place: str
    """Such as "row 7" or "line 12"."""
    fields: dict[str, Any]
    """By the names of `field_name`. An unreadable record has only a `reason`."""
    envelope: Envelope


@lru_cache(maxsize=1024)
def field_name(spelling: str) -> str | None:
    """Our name for `createdAt`, `Created At` or `created_at`; None for a field that we do not know."""
    return _NAMES.get(re.sub(r"[\W_]", "", spelling).casefold())


def known_fields(given: dict[str, Any]) -> dict[str, Any]:
    """Of two spellings of a field, one that has a value wins; of two that have, mem0's own."""
    found: dict[str, Any] = {}
    for spelling, value in given.items():
        name = field_name(spelling)
        if name and (found.get(name) in (None, "") or (spelling == name and value not in (None, ""))):
            found[name] = value
    return found


def kind_of(fields: dict[str, Any]) -> Kind | None:
    if "memory_id" in fields and "event" in fields and ("new_memory" in fields or "old_memory" in fields):
        return "event"
    if any(name in fields and not isinstance(fields[name], dict | list) for name in TEXT_FIELDS):
        return "memory"
    if all(name in fields for name in ("source", "relationship", "target")):
        return "relation"
    return None
