"""Hermes's own record of its conversations, state.db. It is only ever read."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from memgraph_engine.adapters.hermes.config import Home
from memgraph_engine.adapters.hermes.exchange import Exchange
from memgraph_engine.adapters.hermes.identity import Origin
from memgraph_engine.adapters.hermes.own_words import SUMMARY_OPENINGS, own_words
from memgraph_engine.adapters.tools.toolbox import FORGETTING_TOOL
from memgraph_engine.errors import InvalidInputError

_JSON_PREFIX = "\x00json:"
_KEY_OPENING = re.compile(r"agent:([\w-]+):")
_BUSY_SECONDS = 1
# What stands in for a column that an older Hermes lacks.
_OPTIONAL_COLUMNS = {"active": "1", "compacted": "0", "observed": "0", "tool_calls": "NULL", "tool_name": "NULL"}
_LATEST_TIME = 253_402_300_799


@dataclass(slots=True)
class Turn:
    row_id: int
    exchange: Exchange
    active: bool
    """It is still in the model's context."""
    compacted: bool
    copied: bool = False
    """A compaction or /branch wrote it again, with a new time."""
    forgets: bool = False

    @property
    def undone(self) -> bool:
        return not self.active and not self.compacted


@dataclass(frozen=True, slots=True)
class Session:
    origin: Origin
    ancestors: tuple[str, ...] = ()
    shared: bool = False
    """Several people wrote in it, and the record does not say who wrote what."""


@dataclass(slots=True)
class _Earlier:
    copyable: set[tuple[str, str]] = field(default_factory=set)
    answered: set[str] = field(default_factory=set)


class Transcript:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        present = {row["name"] for row in database.execute("PRAGMA table_info(messages)")}
        optional = (name if name in present else f"{other} AS {name}" for name, other in _OPTIONAL_COLUMNS.items())
        self._messages = (
            f"SELECT id, role, timestamp, CASE WHEN role <> 'tool' THEN content END AS content, {', '.join(optional)}"
            " FROM messages WHERE session_id = ? ORDER BY id"
        )

    def session_ids(self) -> list[str]:
        return [row["id"] for row in self._database.execute("SELECT id FROM sessions")]

    def session(self, session_id: str) -> Session | None:
        lineage: dict[str, dict[str, Any]] = {}
        wanted: str | None = session_id
        while wanted and wanted not in lineage:
            row = self._database.execute("SELECT * FROM sessions WHERE id = ?", (wanted,)).fetchone()
            if row is None:
                break
            lineage[wanted] = dict(row)
            wanted = lineage[wanted].get("parent_session_id")
        if not lineage:
            return None
        platform = lineage[session_id].get("source") or "cli"

        def inherited(column: str) -> str | None:
            rows = (row for row in lineage.values() if row.get("source") == platform)
            return next((str(row[column]) for row in rows if row.get(column)), None)

        account, key = inherited("user_id"), inherited("session_key")
        profile = inherited("profile_name") or _profile_in(key)
        profile = "" if profile == "custom" else profile
        origin = Origin(platform, session_id, profile, account, inherited("chat_id"), inherited("chat_type"), key)
        ancestors = tuple(lineage)[1:]
        return Session(origin, ancestors, origin.in_group and _is_shared(origin, inherited("thread_id")))

    def turns(self, session: Session) -> list[Turn]:
        """In order. An unanswered message that was answered on another try is marked as a copy."""
        earlier, in_group = _Earlier(), session.origin.in_group
        for ancestor in session.ancestors:
            for turn in self._paired(ancestor, in_group):
                earlier.copyable.add((turn.exchange.said, turn.exchange.answer))
                earlier.answered.add(turn.exchange.said)
        turns = self._paired(session.origin.session_id, in_group)
        earlier.answered |= {turn.exchange.said for turn in turns if turn.exchange.answer}
        repeats: Counter[str] = Counter()
        for turn in turns:
            said, answer = turn.exchange.said, turn.exchange.answer
            turn.copied = (said, answer) in earlier.copyable or (not answer and said in earlier.answered)
            turn.exchange = replace(turn.exchange, repeat=repeats[said])
            repeats[said] += not turn.copied
            if turn.compacted:
                earlier.copyable.add((said, answer))
        return turns

    def _paired(self, session_id: str, in_group: bool) -> list[Turn]:
        turns: list[Turn] = []
        current: Turn | None = None
        for row in self._database.execute(self._messages, (session_id,)):
            text = _text_of(row["content"])
            if text.lstrip().startswith(SUMMARY_OPENINGS):
                current = None
            elif row["role"] == "user":
                said = "" if row["observed"] else own_words(text, in_group=in_group)
                if said:
                    exchange = Exchange(session_id, said, "", _seconds(row))
                    current = Turn(row["id"], exchange, bool(row["active"]), bool(row["compacted"]))
                    turns.append(current)
                elif current and current.exchange.answer:
                    current = None  # Otherwise it is Hermes's nudge in the middle of a turn.
            elif current and row["role"] == "tool":
                current.forgets |= row["tool_name"] == FORGETTING_TOOL
            elif current and row["role"] == "assistant" and not (row["tool_calls"] or current.exchange.answer):
                current.exchange = replace(current.exchange, answer=text)
        return turns


@contextmanager
def open_transcript(path: Path) -> Iterator[Transcript]:
    if not path.is_file():
        raise InvalidInputError(f"There is no {path}, so Hermes has recorded no conversation there.")
    address = f"{path.resolve().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=_BUSY_SECONDS)) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda stored: stored.decode(errors="replace")
            yield Transcript(database)
    except sqlite3.Error as error:
        raise InvalidInputError(f"{path} cannot be read as Hermes's history: {error}.") from None


def read_turns(home: Home, session_id: str) -> list[Turn] | None:
    """None if Hermes keeps no record of this session."""
    # A gateway that serves several profiles records them all in its own file.
    for path in dict.fromkeys((home.state_db, home.of_profile("default").state_db)):
        if path.is_file():
            with open_transcript(path) as transcript:
                if session := transcript.session(session_id):
                    return transcript.turns(session)
    return None


def _profile_in(session_key: str | None) -> str:
    """Empty where the session is the file's own profile's."""
    found = _KEY_OPENING.match(session_key or "")
    return found[1] if found and found[1] != "main" else ""


def _is_shared(origin: Origin, thread_id: str | None) -> bool:
    """The key of a session that belongs to one person goes on after the chat and the thread."""
    if origin.session_key is None:
        return thread_id is not None
    return origin.session_key.endswith(f":{thread_id or origin.chat_id}")


def _text_of(content: object) -> str:
    if not isinstance(content, str):
        return ""
    if not content.startswith(_JSON_PREFIX):
        return content
    try:
        parts = json.loads(content.removeprefix(_JSON_PREFIX))
    except (ValueError, RecursionError):
        return ""
    listed = parts if isinstance(parts, list) else [parts]
    texts = (part.get("text") if isinstance(part, dict) else part for part in listed)
    return "\n".join(text for text in texts if text and isinstance(text, str))


def _seconds(row: sqlite3.Row) -> float:
    stamp = row["timestamp"]
    if not isinstance(stamp, int | float) or not 0 <= stamp <= _LATEST_TIME:
        raise InvalidInputError(f"Message {row['id']} in state.db has {stamp!r:.40} for its time, not epoch seconds.")
    return float(stamp)
