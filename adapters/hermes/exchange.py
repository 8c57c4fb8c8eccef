"""One turn, as it is stored. A live turn and its backfill get the same key, so it is stored once."""

from dataclasses import dataclass
from typing import Any

from memgraph_engine.adapters.hermes.config import AGENT_ID
from memgraph_engine.adapters.hosting.identity import digest
from memgraph_engine.adapters.inbox import Call, Message, make_call


@dataclass(frozen=True, slots=True)
class Exchange:
    session_id: str
    said: str
    answer: str
    at: float
    repeat: int = 0
    """How many earlier turns of the session had the same words."""

    @property
    def key(self) -> str:
        return f"{AGENT_ID}/{digest(self.session_id)}/{digest(self.said)}/{self.repeat}"

    @property
    def messages(self) -> list[Message]:
        return [{"role": "user", "content": self.said}, {"role": "assistant", "content": self.answer}]

    def arguments(self, user_id: str) -> dict[str, Any]:
        return {"key": self.key, "timestamp": self.at, **scope_of(user_id, self.session_id)}

    def as_call(self, user_id: str) -> Call | None:
        return make_call(self.messages, **self.arguments(user_id))


def scope_of(user_id: str, session_id: str) -> dict[str, Any]:
    return {"user_id": user_id, "agent_id": AGENT_ID, "run_id": session_id or None}
