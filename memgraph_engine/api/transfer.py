"""`Memory.transfer`: moving memories in from elsewhere."""

from collections.abc import Iterable, Mapping
from typing import Any

from memgraph_engine.api.arguments import read_calls
from memgraph_engine.engine import Engine
from memgraph_engine.results import WriteResult
from memgraph_engine.writing import tellings, writer


class Transfer:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def import_rows(self, rows: Iterable[Mapping[str, Any]]) -> list[WriteResult]:
        """Store rows of another memory word for word, under their own ids. Importing a row again changes nothing.

        A row has a scope and either `memory` (text) or `relation` (subject, predicate, object), which becomes an edge
        and is not listed. It may have `id`, `created_at`, `updated_at`, `role`, `actor_id` and `add`'s arguments.
        A row that was deleted here stays deleted: its result is empty, with a warning.
        """
        return writer.write(self._engine, read_calls(rows, tellings.from_import, ()))
