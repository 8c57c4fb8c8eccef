"""Appending turns to their sessions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from memgraph_engine.rules.instants import SECOND, Instant
from memgraph_engine.rules.keys import session_uid
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.database import Transaction
from memgraph_engine.store.facts import to_json
from memgraph_engine.writing.tellings import STATED_FACT, Telling

_PAUSE_THAT_ENDS_A_SITTING = 3 * 3600 * SECOND


@dataclass(frozen=True, slots=True)
class Turn:
    uid: str
    said_at: Instant
    sitting: str | None
    """A stretch of one session with no long pause. Only turns of one sitting lend each other meaning."""
    position: int


class TurnWriter:
    def __init__(self, tx: Transaction, scopes: Iterable[Scope], attempt: str) -> None:
        self._tx, self._attempt = tx, attempt
        uids = list({session_uid(scope) for scope in scopes})
        self._sessions: dict[str, dict[str, Any]] = {end["uid"]: end for (end,) in tx.each("session_ends", uids)}
        self._turns: list[dict[str, Any]] = []
        self._links: list[list[str]] = []

    def last_turn(self, session: str) -> str | None:
        return self._sessions.get(session, {}).get("last_turn")

    def append(self, telling: Telling, said_at: Instant) -> Turn:
        scope, uid = telling.scope, session_uid(telling.scope)
        session = self._sessions.setdefault(uid, {"uid": uid, "turns": 0, "last_turn": None, "sitting": None})
        session |= {"owner": scope.owner, **scope.as_properties()}
        in_conversation = telling.role != STATED_FACT and not telling.imported
        if in_conversation:
            if session["sitting"] is None or abs(said_at - session["last_said_at"]) > _PAUSE_THAT_ENDS_A_SITTING:
                session["sitting"] = telling.turn[:16]
            if session["last_turn"]:
                self._links.append([session["last_turn"], telling.turn])
            session |= {"last_turn": telling.turn, "last_said_at": said_at}
        session["turns"] += 1
        turn = Turn(telling.turn, said_at, session["sitting"] if in_conversation else None, session["turns"])
        properties = {
            "uid": turn.uid,
            "owner": scope.owner,
            **scope.as_properties(),
            "text": telling.text,
            "role": telling.role,
            "speaker": telling.speaker,
            "metadata": to_json(telling.metadata),
            "said_at": said_at,
            "sitting": turn.sitting,
            "position": turn.position,
            "keyed": telling.keyed,
            "attempt": self._attempt,
        }
        self._turns.append({"session": uid, "properties": properties})
        return turn

    def save(self) -> None:
        used = {turn["session"] for turn in self._turns}
        self._tx.each("save_sessions", [self._sessions[uid] for uid in used])
        self._tx.each("create_turns", self._turns)
        self._tx.each("link_turns", self._links)
