"""`Memory.transfer`: moving memories in and out, and to another embedder."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

from memgraph_engine.api.arguments import (
    Progress,
    ScopeArguments,
    check_names,
    checked_items,
    checked_path,
    checked_progress,
    knowledge_scope,
    read_calls,
)
from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.results import CatalogResult, Exported, Imported, Reembedded, Standing, WriteResult
from memgraph_engine.rules.instants import TimeLike, parse_optional
from memgraph_engine.rules.limits import MAX_ID_CHARS, MAX_NAME_CHARS, checked_flag, checked_text
from memgraph_engine.rules.scope import SCOPE_KEYS, Scope
from memgraph_engine.writing import importing, submissions, writer


class Transfer:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def export_file(
        self, path: str | os.PathLike[str], *, progress: Progress | None = None, **scope: Unpack[ScopeArguments]
    ) -> Exported:
        """Copy everything, or the one owner that an id names, to a file. Others may go on writing meanwhile."""
        from memgraph_engine.transfer.exporting import export_file

        check_names(scope, ScopeArguments)
        named = [name for name, value in scope.items() if value is not None]
        if len(named) > 1:
            raise InvalidInputError(f"An export holds a whole owner, so name only one of {' and '.join(named)}.")
        owner = Scope.of(**scope).owner if named else None
        return export_file(self._engine.database, checked_path(path), owner, checked_progress(progress))

    def import_file(
        self, path: str | os.PathLike[str], *, restore_deleted: bool = False, progress: Progress | None = None
    ) -> Imported:
        """Restore the owners in a file from `export_file`. What is here already, or was deleted here, is left out.

        It is merged with what an owner has here. Nothing is written if the file is damaged. If all that it would
        bring was deleted here, it fails; `restore_deleted` brings back whatever was.
        """
        from memgraph_engine.transfer.importing import import_file

        restores = checked_flag(restore_deleted, "restore_deleted")
        return import_file(self._engine, checked_path(path), checked_progress(progress), restores)

    def import_catalog(
        self,
        url: str,
        *,
        terms: str | os.PathLike[str] | None = None,
        schemas: Sequence[str] | None = None,
        source: str | None = None,
        valid_from: TimeLike | None = None,
        **scope: Unpack[ScopeArguments],
    ) -> CatalogResult:
        """Keep the schema at a SQLAlchemy URL as knowledge, with the business terms of a YAML file. All or nothing.

        A later import of the same `source` (by default, the same address) ends what was dropped, at `valid_from`.
        """
        from memgraph_engine.knowledge.catalog import import_catalog

        names = schemas if isinstance(schemas, list | tuple) else [] if schemas is None else [schemas]
        return import_catalog(
            self._engine,
            knowledge_scope(scope),
            checked_text(url, "The URL"),
            terms_file=None if terms is None else checked_path(terms, "terms"),
            source=None if source is None else checked_text(source, "source", MAX_NAME_CHARS),
            schemas=[checked_text(name, "A schema's name", MAX_NAME_CHARS) for name in names],
            valid_from=parse_optional(valid_from, "valid_from"),
        )

    def reembed(self, *, progress: Progress | None = None) -> Reembedded:
        """Change the store to this Memory's embedder. If it is interrupted, calling again goes on from there."""
        from memgraph_engine.transfer.reembedding import reembed

        return reembed(self._engine, checked_progress(progress))

    def import_rows(
        self, rows: Iterable[Mapping[str, Any]], *, dry_run: bool = False, restore_deleted: bool = False
    ) -> list[WriteResult]:
        """Store rows of another memory word for word, under their own ids. Importing a row again changes nothing.

        A row has a scope and either `memory` (text) or `relation` (subject, predicate, object), which becomes an edge
        and is not listed. It may have `id`, `created_at`, `updated_at`, `role`, `actor_id` and `add`'s arguments.
        A row that was deleted here stays deleted, unless `restore_deleted`: its result is empty, with a warning.

        A row with a stored id and a later `updated_at` is an edit, made at that time. `replaced_by` names the row that
        ended it; if that one comes later, send this one again then. `deleted=True` keeps an id from being imported.
        `infer=True` takes a row's claims from the LLM. `dry_run` only checks the rows, and needs no Neo4j.
        """
        calls = read_calls(rows, submissions.from_import, ())
        if self._engine.llm is None and any(call[0].infer for call in calls):
            raise InvalidInputError("infer needs a language model: set MGE_LLM_BASE_URL and MGE_LLM_MODEL.")
        if checked_flag(dry_run, "dry_run"):
            return [WriteResult(results=[]) for _ in calls]
        if checked_flag(restore_deleted, "restore_deleted"):
            self._engine.database.write(lambda tx: importing.undelete(tx, [call[0] for call in calls]))
        return writer.write(self._engine, calls)

    def standings(self, rows: Iterable[Mapping[str, Any]]) -> list[Standing]:
        """What has become of each row here, by its `id` and scope."""
        rows = checked_items(rows, "rows", Mapping, "dictionaries")
        wanted = [
            (Scope.of(*map(row.get, SCOPE_KEYS)).owner, checked_text(row.get("id"), "id", MAX_ID_CHARS)) for row in rows
        ]
        return self._engine.database.read(lambda tx: importing.standings(tx, wanted))
