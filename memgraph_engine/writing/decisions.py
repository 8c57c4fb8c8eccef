"""The bounded log of what the engine dropped, merged, ended, redacted or held, and by which rule."""

from typing import Any

from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.keys import digest
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.transaction import Transaction

KEPT_PER_OWNER = 2_000
_EXCERPT_CHARS = 300


class DecisionLog:
    def __init__(self, owner: str, logged: int, at: Instant) -> None:
        self._owner, self._at = owner, at
        self.count = logged
        """Of the entries ever logged."""
        self._rows: list[dict[str, Any]] = []

    def add(
        self,
        action: str,
        rule: str,
        scope: Scope,
        *,
        text: str | None = None,
        memory_id: str | None = None,
        other_id: str | None = None,
        turn: str | None = None,
    ) -> None:
        """Give `text` only for what is not stored as a fact. An entry goes with the memories and the turn it names."""
        self.count += 1
        self._rows.append(
            {
                "uid": digest(scope.as_dict(), action, rule, text, memory_id, other_id),
                "owner": self._owner,
                "sequence": self.count,
                "at": self._at,
                "action": action,
                "rule": rule,
                "text": text and text[:_EXCERPT_CHARS],
                "memory_id": memory_id,
                "other_id": other_id,
                "turn": turn,
                **scope.as_properties(),
            }
        )

    def save(self, tx: Transaction) -> None:
        tx.each("log_decisions", self._rows, owner=self._owner, through=self.count - KEPT_PER_OWNER)
        self._rows = []
