"""`Memory.log`: every message and every action of a person's, from which `rebuild` derives the memories."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Unpack

from memgraph_engine.api.arguments import (
    Progress,
    ScopeArguments,
    check_names,
    checked_items,
    checked_progress,
    size_of,
)
from memgraph_engine.engine import Engine, checked_llm
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.models.protocols import LLM
from memgraph_engine.recall.browsing import log_entries
from memgraph_engine.recall.view import owners_of
from memgraph_engine.results import Done, LogEntries, LogRead, Rebuilt
from memgraph_engine.rules.instants import SECOND, clock
from memgraph_engine.rules.keys import keyed_turn_prefix
from memgraph_engine.rules.limits import MAX_ID_CHARS, checked_count, checked_flag, checked_text
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.writing import erasure, model_reading, rebuilding

_LONGEST_WAIT = 1800 * SECOND


class Log:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def list(self, *, top_k: int | None = None, offset: int = 0, **scope: Unpack[ScopeArguments]) -> LogEntries:
        """Every message and action, newest first. Each has its arguments and the memories that it gave or changed."""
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

    def read(self, *, llm: LLM | None = None, at_least: int = 1, **scope: Unpack[ScopeArguments]) -> LogRead:
        """Have a model read what was added with `read_later=True`, or what it failed on.

        It is not asked while fewer than `at_least` messages wait, unless one has waited for half an hour.
        """
        check_names(scope, ScopeArguments)
        engine, named, least = self._engine, Scope.of(**scope), checked_count(at_least, "at_least")
        if (reader := engine.llm if llm is None else checked_llm(llm)) is None:
            raise InvalidInputError("There is no language model to read with: pass llm=, or set MGE_LLM_BASE_URL.")
        report = LogRead(messages=0, calls=0, tokens=0, unread=0)
        for owner in engine.database.read(lambda tx: owners_of(tx, [named])):
            waiting = engine.database.read(partial(_unread, owner, named))
            due = [turn for turn in waiting if turn["failures"] < model_reading.MOST_FAILURES]
            is_time = len(due) >= least or any(clock() - (turn["logged_at"] or 0) > _LONGEST_WAIT for turn in due[:1])
            outcome = model_reading.read(engine, reader, owner, [turn["uid"] for turn in due if is_time])
            outcome.report_failure(report)
            report["messages"], report["calls"] = report["messages"] + outcome.messages, report["calls"] + outcome.calls
            report["tokens"] += outcome.tokens
            report["unread"] += len(waiting) - len(outcome.read)
        return report

    def count_unread(self) -> int:
        """How many messages in the whole store wait for a model."""
        return int(self._engine.database.read(lambda tx: tx.one("count_unread_turns")[0]))

    def erase(self, entry_id: str, *, user_id: str | None = None) -> Done:
        """Erase an entry, with the memories that were told nowhere else. What an action did stays done.

        With a `user_id`, another user's entry is not found.
        """
        owner = None if user_id is None else Scope.of(user_id).owner
        erasure.erase_entry(self._engine, checked_text(entry_id, "entry_id", MAX_ID_CHARS), owner)
        return Done(message="Erased from the log.")


def rebuild(engine: Engine, dry_run: object, progress: Progress | None, scope: ScopeArguments) -> Rebuilt:
    check_names(scope, ScopeArguments)
    named, tell = Scope.of(**scope), checked_progress(progress)
    is_dry = checked_flag(dry_run, "dry_run")
    report = Rebuilt(messages=0, kept=0, added=[], changed=[], removed=[], calls=0, tokens=0, dry_run=is_dry)
    for owner in engine.database.read(lambda tx: owners_of(tx, [named])):
        rebuilding.rebuild(engine, owner, named, report, tell)
    return report


def _unread(owner: str, scope: Scope, tx: Transaction) -> list[Any]:
    return tx.run("unread_turns", owner=owner, **scope.as_properties())
