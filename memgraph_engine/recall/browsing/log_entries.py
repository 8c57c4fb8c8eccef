"""Reading the log."""

import json
from collections.abc import Mapping
from typing import Any

from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.view import ReadOptions, View, owners_of
from memgraph_engine.results import DerivedLog, LogEntries, LogEntry
from memgraph_engine.rules.instants import to_iso
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.transaction import Transaction

_TIMES = ("timestamp", "valid_from", "valid_to", "expires_at", "updated_at")
_ALL = 2**31 - 2


def entries(tx: Transaction, scope: Scope, offset: int, top_k: int | None, *, remarks: bool = False) -> LogEntries:
    """Newest first. With `remarks`, their ids are among an entry's memories."""
    ids, most = scope.as_properties(), min(_ALL if top_k is None else offset + top_k + 1, _ALL)
    owners = owners_of(tx, [scope])
    actions = {one["uid"]: one for owner in owners for one in tx.column("logged_actions", owner=owner, **ids)}
    turns = [turn for owner in owners for turn in tx.run("latest_turns", owner=owner, most=most, **ids)]
    order = [tuple(turn) for turn in turns] + [(one["logged_at"], 0, 0, uid) for uid, one in actions.items()]
    page = [uid for *_, uid in sorted(order, reverse=True)[offset:][:top_k]]
    found = {uid: _entry(actions[uid], {}, actions[uid]["memory_ids"]) for uid in page if uid in actions}
    for turn, sources in tx.each("logged_turns", [uid for uid in page if uid not in actions]):
        message = {"text": turn["text"], "role": turn["role"], "name": turn.get("speaker")}
        message["metadata"] = json.loads(turn.get("metadata") or "null")
        found[turn["uid"]] = _entry(turn, message, [one["id"] for one in sources if one["listed"] or remarks])
    result = LogEntries(results=[found[uid] for uid in page if uid in found])
    if offset + len(page) < len(order):
        result["next_offset"] = offset + len(page)
    return result


def with_memories(tx: Transaction, options: ReadOptions, scope: Scope, offset: int, top_k: int) -> DerivedLog:
    """Each entry with the latest version of what it gave or changed, whether or not that holds."""
    page = entries(tx, scope, offset, top_k, remarks=True)
    view = View(tx, options, "", 0)
    versions = view.graph.with_ids(one for entry in page["results"] for one in entry["memory_ids"])
    found = view.load([fact.uid for fact in versions if fact.latest]).values()
    result = DerivedLog(results=page["results"], memories={seen.fact.id: to_row(seen, options) for seen in found})
    if "next_offset" in page:
        result["next_offset"] = page["next_offset"]
    return result


def _entry(node: Mapping[str, Any], message: dict[str, Any], memory_ids: list[str]) -> LogEntry:
    given = message | json.loads(node.get("arguments") or "{}")
    return LogEntry(
        id=node["uid"],
        action=node.get("action", "add"),
        at=to_iso(node.get("logged_at") or node["said_at"]),
        user_id=node.get("user"),
        agent_id=node.get("agent"),
        run_id=node.get("run"),
        arguments={name: to_iso(one) if name in _TIMES else one for name, one in given.items() if one is not None},
        memory_ids=memory_ids,
    )
