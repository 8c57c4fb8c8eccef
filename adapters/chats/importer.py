"""An export is read to its end first, and then stored oldest first, so that news arrives after what it changes."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from memgraph_engine.adapters.chats import chatgpt, claude
from memgraph_engine.adapters.chats.conversation import Conversation, Message
from memgraph_engine.adapters.chats.files import records
from memgraph_engine.adapters.hosting.backfill import store_calls
from memgraph_engine.adapters.hosting.identity import digest, shortened
from memgraph_engine.adapters.inbox import Call, make_call
from memgraph_engine.errors import InvalidInputError

if TYPE_CHECKING:
    from memgraph_engine import Memory

Progress: TypeAlias = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]

_READERS = {"mapping": chatgpt.read, "chat_messages": claude.read}
_LOOKED_UP_AT_ONCE = 200
_MOST_WARNINGS = 10


def import_chats(memory: "Memory", path: Path, user_id: str, *, dry_run: bool, progress: Progress) -> dict[str, Any]:
    """A turn is a prompt with the replies to it. A dry run needs no Neo4j."""
    # With no name, SQLite keeps a private file on disk that goes when it is closed.
    with closing(sqlite3.connect("")) as turns:
        try:
            turns.execute("CREATE TABLE turns (key TEXT PRIMARY KEY, at REAL, call TEXT)")
            with progress("Reading conversations", None) as tell:
                report = _stage(turns, path, user_id, tell) | {"dry_run": dry_run, "already_here": 0, "added": 0}
            turns.execute("CREATE INDEX in_order ON turns (at)")
        except sqlite3.OperationalError as error:
            raise InvalidInputError(f"The export does not fit in the temporary folder ({error}). Set TMPDIR.") from None
        if not dry_run:
            with progress("Storing turns", report["turns"]) as tell:
                report["added"] = store_calls(memory, _new_calls(turns, memory, user_id, report), tell)
    return report


def _stage(turns: sqlite3.Connection, path: Path, user_id: str, tell: Callable[[int], None]) -> dict[str, Any]:
    counts: Counter[str] = Counter()
    warnings: list[str] = []
    for number, (place, fields) in enumerate(records(path), 1):
        try:
            conversation = _conversation(fields)
            calls = [] if conversation.is_private else list(_calls(conversation, user_id))
        except InvalidInputError as error:
            counts["unreadable"] += 1
            warnings += [f"{place}: {error}."][: _MOST_WARNINGS - len(warnings)]
            continue
        counts["private" if conversation.is_private else "conversations" if calls else "empty"] += 1
        counts["abandoned"] += conversation.abandoned
        rows = ((call["idempotency_key"], call["timestamp"], json.dumps(call)) for call in calls)
        turns.executemany("INSERT OR IGNORE INTO turns VALUES (?, ?, ?)", rows)
        tell(number)
    if warnings and not counts["conversations"]:
        raise InvalidInputError(f"No conversation can be read. {warnings[0]}")
    total, *span = turns.execute("SELECT count(*), min(at), max(at) FROM turns").fetchone()
    first, last = (at and f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d}" for at in span)
    report = {name: counts[name] for name in ("conversations", "private", "empty", "unreadable", "abandoned")}
    return {**report, "turns": total, "first": first, "last": last, "warnings": warnings}


def _conversation(fields: object) -> Conversation:
    for name, read in _READERS.items():
        if isinstance(fields, dict) and name in fields:
            return read(fields)
    raise InvalidInputError("it has neither ChatGPT's `mapping` nor Claude's `chat_messages`")


def _calls(conversation: Conversation, user_id: str) -> Iterator[Call]:
    run_id = shortened(conversation.id.encode(errors="replace").decode())
    scope = {"user_id": user_id, "agent_id": conversation.source, "run_id": run_id}
    at = None
    for turn in _turns(conversation.messages):
        # Times can be missing, or step back by a moment, and the order must hold.
        if not (at := max(at or 0, turn[0].at or at or conversation.began_at or 0)):
            raise InvalidInputError("it has no date")
        # Without the conversation's id, so that a message that was copied to a new chat is stored once.
        key = f"{conversation.source}/{digest(json.dumps([turn[0].id, at, turn[0].text]))}"
        messages = [{"role": message.role, "content": message.text} for message in turn]
        if call := make_call(messages, key=key, timestamp=at, **scope):
            yield call


def _turns(messages: list[Message]) -> list[list[Message]]:
    turns: list[list[Message]] = []
    for message in messages:
        if message.role == "user" or not turns:
            turns.append([])
        turns[-1].append(message)
    return turns


def _new_calls(
    turns: sqlite3.Connection, memory: "Memory", user_id: str, report: dict[str, Any]
) -> Iterator[Call | None]:
    """None for a turn that is stored, unless a model may have to read it. Its key would skip it too, but slowly."""
    in_order = turns.execute("SELECT key, call FROM turns ORDER BY at, rowid")
    while rows := in_order.fetchmany(_LOOKED_UP_AT_ONCE):
        stored = memory.log.has([key for key, _ in rows], user_id=user_id)
        report["already_here"] += sum(stored)
        for (_, call), is_stored in zip(rows, stored, strict=True):
            yield None if is_stored and not memory.llm else json.loads(call)
