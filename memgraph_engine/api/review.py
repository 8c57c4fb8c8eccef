"""`Memory.review`: what waits for a person's word."""

from typing import Unpack

from memgraph_engine.api.arguments import ScopeArguments, check_names, lens_of
from memgraph_engine.engine import Engine
from memgraph_engine.recall import audit
from memgraph_engine.results import Done, ReviewItems, Why, WriteResult
from memgraph_engine.rules.limits import MAX_ID_CHARS, MAX_QUERY_CHARS, checked_flag, checked_text
from memgraph_engine.rules.scope import Scope
from memgraph_engine.writing import edits, reviewing


class Review:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def list(self, **scope: Unpack[ScopeArguments]) -> ReviewItems:
        """Quarantined text, messages that a model failed on, doubtful changes, and what was to be forgotten."""
        lens = lens_of(scope, ScopeArguments)
        return self._engine.database.read(lambda tx: audit.review_items(tx, Scope.of(**scope), lens))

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

    def why(self, text: str, **scope: Unpack[ScopeArguments]) -> Why:
        """Answers "why don't you remember this?"."""
        check_names(scope, ScopeArguments)
        return audit.why(self._engine, checked_text(text, "text", MAX_QUERY_CHARS), Scope.of(**scope))
