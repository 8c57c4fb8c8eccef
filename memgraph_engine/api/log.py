"""`Memory.log`: every message and every action of a person's, from which `rebuild` derives the memories."""

from collections.abc import Iterable, Sequence
from typing import Unpack

from memgraph_engine.api.arguments import (
    Progress,
    ScopeArguments,
    check_names,
    checked_items,
    checked_progress,
    size_of,
)
from memgraph_engine.engine import Engine
from memgraph_engine.recall.browsing import log_entries
from memgraph_engine.recall.view import owners_of
from memgraph_engine.results import Done, LogEntries, Rebuilt
from memgraph_engine.rules.keys import keyed_turn_prefix
from memgraph_engine.rules.limits import MAX_ID_CHARS, checked_count, checked_flag, checked_text
from memgraph_engine.rules.scope import Scope
from memgraph_engine.writing import erasure, rebuilding


class Log:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def list(self, *, top_k: int | None = None, offset: int = 0, **scope: Unpack[ScopeArguments]) -> LogEntries:
        """Newest first, each with its arguments and the memories that it gave or changed."""
        check_names(scope, ScopeArguments)
        named, offset, size = Scope.of(**scope), checked_count(offset, "offset"), size_of(top_k, None)
        return self._engine.database.read(lambda tx: log_entries.entries(tx, named, offset, size))

    def has(self, idempotency_keys: Iterable[str], **scope: Unpack[ScopeArguments]) -> Sequence[bool]:
        """For each key, whether its `add` was logged, even if it has been erased since."""
        check_names(scope, ScopeArguments)
        owner, keys = Scope.of(**scope).owner, checked_items(idempotency_keys, "idempotency_keys", str, "texts")
        # The reply counts too, since a quarantined prompt is not logged.
        turns = [[f"{keyed_turn_prefix(owner, key)}{index}" for index in (0, 1)] for key in keys]
        asked = [uid for uids in turns for uid in uids]
        known = {uid for (uid,) in self._engine.database.read(lambda tx: tx.each("turns_on_record", asked))}
        return [not known.isdisjoint(uids) for uids in turns]

    def erase(self, entry_id: str, *, user_id: str | None = None) -> Done:
        """A message goes with the memories that were told nowhere else. What an action did stays done.

        With a `user_id`, another user's entry is not found.
        """
        owner = None if user_id is None else Scope.of(user_id).owner
        erasure.erase_entry(self._engine, checked_text(entry_id, "entry_id", MAX_ID_CHARS), owner)
        return Done(message="Erased from the log.")


def rebuild(engine: Engine, dry_run: object, progress: Progress | None, scope: ScopeArguments) -> Rebuilt:
    check_names(scope, ScopeArguments)
    named, tell = Scope.of(**scope), checked_progress(progress)
    report = Rebuilt(messages=0, kept=0, added=[], changed=[], removed=[], dry_run=checked_flag(dry_run, "dry_run"))
    for owner in engine.database.read(lambda tx: owners_of(tx, [named])):
        rebuilding.rebuild(engine, owner, named, report, tell)
    return report
