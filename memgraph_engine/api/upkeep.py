"""`Memory.upkeep`: weights, protection, summaries, and consolidation that runs by itself."""

from collections.abc import Callable
from typing import Unpack

from memgraph_engine.api.arguments import ScopeArguments, check_names, read_options
from memgraph_engine.consolidation import progress, summaries, weighing
from memgraph_engine.consolidation.scheduler import Scheduler
from memgraph_engine.consolidation.usage import Usage
from memgraph_engine.engine import Engine
from memgraph_engine.results import Consolidated, Done, Summary, UpkeepStatuses, Weighed
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.limits import (
    MAX_ID_CHARS,
    MAX_NAME_CHARS,
    MAX_SEARCH_TOP_K,
    checked_count,
    checked_flag,
    checked_text,
)
from memgraph_engine.rules.scope import Scope
from memgraph_engine.writing import edits


class Upkeep:
    """`start`, `pause`, `resume` and `status` take a scope; with none, they are about the whole store."""

    def __init__(self, engine: Engine, usage: Usage) -> None:
        self._engine, self._usage = engine, usage
        self._scheduler = Scheduler(engine, usage)
        self._unfinished: list[Callable[[], None]] = []

    def weights(self, *, top_k: int = 10, **scope: Unpack[ScopeArguments]) -> Weighed:
        """The strongest memories that hold, and the faintest of those that are fading."""
        options, top_k = read_options(scope, ScopeArguments), checked_count(top_k, "top_k", MAX_SEARCH_TOP_K)
        self._usage.flush()
        return self._engine.database.read(lambda tx: weighing.weights(tx, options, top_k))

    def protect(self, memory_id: str, *, undo: bool = False) -> Done:
        """Keep a memory from fading, expiring or being archived. An archived one comes back."""
        edits.protect(self._engine, checked_text(memory_id, "memory_id", MAX_ID_CHARS), not checked_flag(undo, "undo"))
        return Done(message="No longer protected." if undo else "Protected.")

    def summary(self, entity: str = SELF, **scope: Unpack[ScopeArguments]) -> Summary:
        """What consolidation chose to say of the owner or a busy entity, less what has since ended or gone."""
        options, name = read_options(scope, ScopeArguments), checked_text(entity, "entity", MAX_NAME_CHARS)
        return self._engine.database.read(lambda tx: summaries.summary(tx, options, name))

    def start(self, **scope: Unpack[ScopeArguments]) -> None:
        """Consolidate in the background until `stop` or `close`. Another call adds its scope."""
        self._scheduler.watch(_scope_or_store(scope))

    def stop(self) -> None:
        """End this process's background work, and write the uses that it has counted."""
        self._scheduler.stop()
        self._usage.flush()

    def before_close(self, finish: Callable[[], None]) -> None:
        """Have the next `close` call `finish` first, for writes that go on in the background."""
        self._unfinished.append(finish)

    def _finish(self) -> None:
        while self._unfinished:
            self._unfinished.pop()()

    def pause(self, **scope: Unpack[ScopeArguments]) -> Done:
        """Hold back background consolidation, in every process. `consolidate` still works."""
        named = _scope_or_store(scope)
        self._engine.database.write(lambda tx: progress.set_paused(tx, named, True))
        return Done(message="Consolidation is paused.")

    def resume(self, **scope: Unpack[ScopeArguments]) -> Done:
        """Let background consolidation go on."""
        named = _scope_or_store(scope)
        self._engine.database.write(lambda tx: progress.set_paused(tx, named, False))
        if self._engine.database.read(lambda tx: progress.states(tx, []))[0]:
            return Done(message="Resumed for this scope, but the whole store is still paused.")
        return Done(message="Consolidation is resumed.")

    def status(self, **scope: Unpack[ScopeArguments]) -> UpkeepStatuses:
        """Where background consolidation stands."""
        named = _scope_or_store(scope)
        return self._engine.database.read(lambda tx: progress.status(tx, named))


def consolidate(engine: Engine, usage: Usage, dry_run: object, scope: ScopeArguments) -> Consolidated:
    # Imported here, so that a search never pays for the clustering library.
    from memgraph_engine.consolidation import running

    check_names(scope, ScopeArguments)
    named = Scope.of(**scope)
    dry_run = checked_flag(dry_run, "dry_run")
    usage.flush()
    total = Consolidated(results=[], examined=0, dry_run=dry_run)
    for owner in engine.database.read(lambda tx: progress.owners_in(tx, named)):
        done = running.consolidate(engine, owner, dry_run=dry_run)
        total["results"] += done["results"]
        total["examined"] += done["examined"]
    return total


def _scope_or_store(scope: ScopeArguments) -> Scope | None:
    check_names(scope, ScopeArguments)
    return Scope.of(**scope) if any(value is not None for value in scope.values()) else None
