"""`Memory.review`: what waits for a person's word."""

from collections.abc import Iterable
from typing import Unpack

from memgraph_engine.api.arguments import ScopeArguments, check_names, checked_items, read_options
from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.recall.browsing import audit
from memgraph_engine.results import Done, ReviewItems, Why, WriteResult
from memgraph_engine.rules.limits import MAX_ID_CHARS, MAX_NAME_CHARS, MAX_QUERY_CHARS, checked_flag, checked_text
from memgraph_engine.rules.scope import Scope
from memgraph_engine.writing import edits, reviewing, splitting


class Review:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def list(self, **scope: Unpack[ScopeArguments]) -> ReviewItems:
        """Quarantined text, messages that a model failed on, doubtful changes, and what was to be forgotten."""
        options = read_options(scope, ScopeArguments)
        return self._engine.database.read(lambda tx: audit.review_items(tx, Scope.of(**scope), options))

    def accept(self, item_id: str) -> WriteResult:
        """Store quarantined text, try a failed message again, let a doubtful change win, or erase what is forgotten."""
        return reviewing.accept(self._engine, checked_text(item_id, "id", MAX_ID_CHARS))

    def reject(self, item_id: str) -> Done:
        """Erase held text, retract a doubtful change, or keep what was to be forgotten."""
        reviewing.reject(self._engine, checked_text(item_id, "id", MAX_ID_CHARS))
        return Done(message="Rejected.")

    def settle(self, memory_id: str, *, keep_both: bool = False) -> Done:
        """Let this memory win its conflicts. With `keep_both`, all stay current and the flag goes."""
        keep_both = checked_flag(keep_both, "keep_both")
        edits.settle(self._engine, checked_text(memory_id, "memory_id", MAX_ID_CHARS), keep_both=keep_both)
        return Done(message="Conflict settled.")

    def reopen(self, memory_id: str) -> Done:
        """Say that a memory was wrongly ended. It holds again, beside the one that ended it."""
        edits.reopen(self._engine, checked_text(memory_id, "memory_id", MAX_ID_CHARS))
        return Done(message="It holds again.")

    def split(self, name: str, other: str, memory_ids: Iterable[str], **scope: Unpack[ScopeArguments]) -> Done:
        """Say that in these memories `name` is someone else, who is from now on called `other`."""
        check_names(scope, ScopeArguments)
        name, other = (checked_text(one, "The name", MAX_NAME_CHARS) for one in (name, other))
        if not (ids := [*checked_items(memory_ids, "memory_ids", str, "ids")]):
            raise InvalidInputError("memory_ids is empty: name the memories that are about the namesake.")
        splitting.split_entity(self._engine, Scope.of(**scope), name, other, ids)
        return Done(message=f"{other} is now apart from {name}.")

    def why(self, text: str, **scope: Unpack[ScopeArguments]) -> Why:
        """Answers "why don't you remember this?"."""
        check_names(scope, ScopeArguments)
        return audit.why(self._engine, checked_text(text, "text", MAX_QUERY_CHARS), Scope.of(**scope))
