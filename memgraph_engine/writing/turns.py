"""Appending messages to the log, each to its session."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from memgraph_engine.rules.claims import STATED_FACT
from memgraph_engine.rules.instants import SECOND, Instant
from memgraph_engine.rules.keys import session_uid
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.facts import to_json
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.writing.submissions import PRIVATE, Submission
from memgraph_engine.writing.threads import Heard

_PAUSE_THAT_ENDS_A_SITTING = 3 * 3600 * SECOND
_LONGEST_EXCHANGE = 8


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
        self._changed: set[str] = set()
        self._turns: list[dict[str, Any]] = []
        self._links: list[list[str]] = []

    def last_turn(self, session: str) -> str | None:
        """Of those that gave a memory."""
        return self._sessions.get(session, {}).get("last_turn")

    def last_exchange(self, session: str) -> list[str]:
        """The user's last turn, and the replies to it."""
        return self._sessions.get(session, {}).get("exchange") or []

    def follows_private(self, session: str) -> bool:
        return Heard.of(self._sessions.get(session, {})).messages[-1:] == [PRIVATE]

    def hear(self, submission: Submission) -> None:
        """Call for each message of a conversation, kept or not."""
        session = self._session(submission.scope)
        heard = Heard.of(session)
        heard.note(submission)
        earlier = [] if submission.role == "user" else session.get("exchange") or []
        session |= heard.as_properties() | {"exchange": [*earlier[: _LONGEST_EXCHANGE - 1], submission.turn]}

    def append(
        self, submission: Submission, said_at: Instant, logged_at: Instant, *, gave_memory: bool, **more: Any
    ) -> Turn:
        """Only turns that gave a memory are chained, so that "thanks" parts no two that belong together."""
        scope, session = submission.scope, self._session(submission.scope)
        in_conversation = gave_memory and submission.role != STATED_FACT and not submission.imported
        if in_conversation:
            if session["sitting"] is None or abs(said_at - session["last_said_at"]) > _PAUSE_THAT_ENDS_A_SITTING:
                session["sitting"] = submission.turn[:16]
            if session["last_turn"]:
                self._links.append([session["last_turn"], submission.turn])
            session |= {"last_turn": submission.turn, "last_said_at": said_at}
        session["turns"] += gave_memory
        turn = Turn(submission.turn, said_at, session["sitting"] if in_conversation else None, session["turns"])
        properties = {
            "uid": turn.uid,
            "owner": scope.owner,
            **scope.as_properties(),
            "text": submission.text,
            "role": submission.role,
            "speaker": submission.speaker,
            "metadata": to_json(submission.metadata),
            "arguments": to_json(submission.logged_arguments()),
            "said_at": said_at,
            "logged_at": logged_at,
            "passing_since": None if gave_memory else logged_at,
            "sitting": turn.sitting,
            "position": turn.position,
            "keyed": submission.keyed,
        }
        self._turns.append({"session": session["uid"], "properties": properties | more})
        return turn

    def save(self, tx: Transaction) -> None:
        if self._changed:
            sessions = [self._sessions[uid] for uid in self._changed]
            tx.run("save_turns", sessions=sessions, turns=self._turns, links=self._links)
        self._changed, self._turns, self._links = set(), [], []

    def _session(self, scope: Scope) -> dict[str, Any]:
        self._changed.add(uid := session_uid(scope))
        session = self._sessions.setdefault(uid, {"uid": uid, "turns": 0, "last_turn": None, "sitting": None})
        session |= {"owner": scope.owner, **scope.as_properties()}
        return session
