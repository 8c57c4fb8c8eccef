"""Whose memory a call is about."""

from dataclasses import dataclass

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.rules.collections import MEMORY, CollectionName, owner_in
from memgraph_engine.rules.limits import MAX_ID_CHARS, checked_text

SCOPE_KEYS = ("user_id", "agent_id", "run_id")
MISSING_SCOPE = "Name at least one of user_id, agent_id and run_id."


@dataclass(frozen=True, slots=True)
class Scope:
    """At least one id is set. On a read, an id that is not named is unconstrained."""

    user_id: str | None = None
    agent_id: str | None = None
    run_id: str | None = None
    collection: CollectionName = MEMORY

    @classmethod
    def of(cls, user_id: object = None, agent_id: object = None, run_id: object = None) -> "Scope":
        """Validate ids as a caller gave them."""
        ids = [checked_id(value, name) for name, value in zip(SCOPE_KEYS, (user_id, agent_id, run_id), strict=True)]
        if not any(ids):
            raise InvalidInputError(MISSING_SCOPE)
        return cls(ids[0], ids[1], ids[2])

    @property
    def owner(self) -> str:
        """The type is part of the key, so user "x" is not agent "x"."""
        if self.user_id is not None:
            return owner_in(self.collection, f"user:{self.user_id}")
        return owner_in(self.collection, f"run:{self.run_id}" if self.agent_id is None else f"agent:{self.agent_id}")

    def as_dict(self) -> dict[str, str | None]:
        return {"user_id": self.user_id, "agent_id": self.agent_id, "run_id": self.run_id}

    def as_properties(self) -> dict[str, str | None]:
        """Never `user_id`: mem0 1.x deletes any node that has that property, whatever its label."""
        return {"user": self.user_id, "agent": self.agent_id, "run": self.run_id}


def checked_id(value: object, name: str) -> str | None:
    if value is None:
        return None
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    text = checked_text(value, name, MAX_ID_CHARS)
    if text == "*":
        raise InvalidInputError(f'{name} cannot be "*": name one id.')
    return text
