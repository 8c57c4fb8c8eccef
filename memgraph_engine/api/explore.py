"""`Memory.explore`: bounded reads for a picture of a memory, however large it is."""

from collections.abc import Sequence
from typing import Unpack

from memgraph_engine.api.arguments import ReadArguments, ScopeArguments, check_names, read_options
from memgraph_engine.communities.picture import picture
from memgraph_engine.consolidation import weighing
from memgraph_engine.consolidation.usage import Usage
from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError, NotFoundError
from memgraph_engine.recall.browsing import entities, log_entries
from memgraph_engine.recall.browsing.moments import moments
from memgraph_engine.results import DerivedLog, EntityNames, Graph, LatestRows, Moments, Owners, Weighted
from memgraph_engine.rules.collections import KNOWLEDGE_PREFIX
from memgraph_engine.rules.instants import TimeLike
from memgraph_engine.rules.limits import MAX_ID_CHARS, MAX_NAME_CHARS, checked_count, checked_text
from memgraph_engine.rules.scope import Scope

_MOST_ROWS = 2_000
_MOST_NAMES = 50


class Explore:
    def __init__(self, engine: Engine, usage: Usage) -> None:
        self._engine, self._usage = engine, usage

    def graph(
        self,
        *,
        top_k: int = 100,
        around: Sequence[str] = (),
        memory_ids: Sequence[str] = (),
        **arguments: Unpack[ReadArguments],
    ) -> Graph:
        """Up to `top_k` memories that hold, as a graph; with up to 20 more for each name, and those with these ids."""
        options, top_k = read_options(arguments), checked_count(top_k, "top_k", _MOST_ROWS)
        names, ids = _texts(around, "around", MAX_NAME_CHARS), _texts(memory_ids, "memory_ids", MAX_ID_CHARS)
        return self._engine.database.read(lambda tx: picture(tx, options, self._engine.ontology, top_k, names, ids))

    def moments(self, **scope: Unpack[ScopeArguments]) -> Moments:
        """Times at which something began or ended, and at which something was recorded or retracted."""
        options = read_options(scope, ScopeArguments)
        return self._engine.database.read(lambda tx: moments(tx, options))

    def entity(self, name: str, *, top_k: int = 50, **arguments: Unpack[ReadArguments]) -> LatestRows:
        """The last `top_k` rows of an entity's `timeline`, and its names. Of a hub it reads only what was told last."""
        options, top_k = read_options(arguments), checked_count(top_k, "top_k", _MOST_ROWS)
        name = checked_text(name, "name", MAX_NAME_CHARS)
        return self._engine.database.read(lambda tx: entities.end_of_timeline(tx, options, name, top_k))

    def entities(self, text: str, *, top_k: int = 10, **scope: Unpack[ScopeArguments]) -> EntityNames:
        """Names that hold this text: first those that begin with it, and of those the busiest."""
        options, top_k = read_options(scope, ScopeArguments), checked_count(top_k, "top_k", _MOST_NAMES)
        text = checked_text(text, "text", MAX_NAME_CHARS)
        return self._engine.database.read(lambda tx: entities.matching(tx, options, Scope.of(**scope), text, top_k))

    def log(self, *, top_k: int = 50, offset: int = 0, **scope: Unpack[ScopeArguments]) -> DerivedLog:
        """A page of `log.list`, with the memories and remarks that its entries gave or changed."""
        options, named = read_options(scope, ScopeArguments), Scope.of(**scope)
        top_k, offset = checked_count(top_k, "top_k", _MOST_ROWS), checked_count(offset, "offset")
        return self._engine.database.read(lambda tx: log_entries.with_memories(tx, options, named, offset, top_k))

    def memory(self, memory_id: str, *, known_at: TimeLike | None = None, **scope: Unpack[ScopeArguments]) -> Weighted:
        """A memory of this scope with its weight: the version believed at `known_at`, or else the latest."""
        check_names(scope, ScopeArguments)
        options = read_options({**scope, "known_at": known_at})
        memory_id = checked_text(memory_id, "memory_id", MAX_ID_CHARS)
        self._usage.flush()
        if row := self._engine.database.read(lambda tx: weighing.weighed(tx, options, memory_id)):
            return row
        raise NotFoundError(f"No memory in this scope has the id {memory_id!r:.80}.")

    def owners(self, *, top_k: int = 200) -> Owners:
        """The scopes of the owners that were told most."""
        top_k = checked_count(top_k, "top_k", _MOST_ROWS)
        keys = self._engine.database.read(lambda tx: tx.column("largest_owners", prefix=KNOWLEDGE_PREFIX, most=top_k))
        return Owners(results=[{f"{kind}_id": name} for kind, name in (key.split(":", 1) for key in keys)])


def _texts(values: object, name: str, limit: int) -> list[str]:
    if not isinstance(values, list | tuple):
        raise InvalidInputError(f"{name} must be a list, not {type(values).__name__}.")
    checked_count(len(values), f"The length of {name}", _MOST_NAMES)
    return [checked_text(value, f"Each of {name}", limit) for value in values]
