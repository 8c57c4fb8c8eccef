"""What people did to their memories, as entries of the log. Messages are its other entries: see turns.py."""

import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from memgraph_engine.rules.keys import entity_uid
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.facts import to_json
from memgraph_engine.writing.change import Change


def log_action(
    change: Change,
    action: str,
    scope: Scope,
    arguments: Mapping[str, Any] | None = None,
    *,
    ids: Sequence[str] = (),
    names: Sequence[str] = (),
) -> None:
    """The entry is erased with any of the memories and entities that it names. The change must be saved afterwards."""
    entry = {
        "uid": uuid.uuid4().hex,
        "owner": change.owner,
        **scope.as_properties(),
        "action": action,
        "logged_at": change.stamp(),
        "arguments": to_json(dict(arguments or {})),
        "memory_ids": list(ids),
        "entities": [entity_uid(change.owner, name) for name in names],
    }
    change.tx.run("log_action", entry=entry)
