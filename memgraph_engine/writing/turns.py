"""Appending turns to their sessions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from memgraph_engine.rules.claims import STATED_FACT
from memgraph_engine.rules.instants import SECOND, Instant
from memgraph_engine.rules.keys import session_uid
from memgraph_engine.store.database import Transaction
from memgraph_engine.store.facts import to_json
from memgraph_engine.writing.tellings import Telling

_PAUSE_THAT_ENDS_A_SITTING = 3 * 3600 * SECOND


@dataclass(frozen=True, slots=True)
class Turn:
    uid: str
    said_at: Instant
    sitting: str | None
    """A stretch of one session with no long pause. Only turns of one sitting lend each other meaning."""
    position: int


class TurnWriter:
    def __init__(self, session_ends: Iterable[dict[str, Any]]) -> None:
        self._sessions = {end["uid"]: end for end in session_ends}
        self._turns: list[dict[str, Any]] = []
        self._links: list[list[str]] = []

    def last_turn(self, session: str) -> str | None:
        return self._sessions.get(session, {}).get("last_turn")

    def append(self, telling: Telling, said_at: Instant, attempt: str) -> Turn:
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
            "attempt": attempt,
        }
        self._turns.append({"session": uid, "properties": properties})
        return turn

    def save(self, tx: Transaction) -> None:
        if self._turns:
            sessions = [self._sessions[uid] for uid in {turn["session"] for turn in self._turns}]
            tx.run("save_turns", sessions=sessions, turns=self._turns, links=self._links)
        self._turns, self._links = [], []
