"""`import_catalog`: each import starts what is new in a schema, and ends what was dropped or changed."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.knowledge.entries import Entries
from memgraph_engine.knowledge.glossary import read_terms
from memgraph_engine.knowledge.inspection import inspect_database
from memgraph_engine.knowledge.parts import Difference, Source
from memgraph_engine.results import CatalogResult
from memgraph_engine.rules.instants import OPEN_END, Instant, to_iso
from memgraph_engine.rules.keys import digest
from memgraph_engine.rules.scope import Scope
from memgraph_engine.writing.change import Change


def import_catalog(
    engine: Engine,
    scope: Scope,
    url: str,
    *,
    terms_file: Path | None,
    source: str | None,
    schemas: Sequence[str],
    valid_from: Instant | None,
) -> CatalogResult:
    """Everything is read and checked first, and then written in one transaction."""
    terms = [] if terms_file is None else read_terms(terms_file)
    schema = inspect_database(url, schemas)
    name = source or schema.address
    entries = Entries(name, schema.tables)

    def retire(change: Change, difference: Difference) -> None:
        if terms_file is None:
            spared = entries.is_standing_term
            difference.gone = [part for part in difference.gone if not spared(part.metadata)]
            difference.gone_from_quarantine = [p for p in difference.gone_from_quarantine if not spared(p.metadata)]
        if difference.fresh or difference.gone:
            _end_and_start(change, difference, change.stamp() if valid_from is None else valid_from)

    result = Source(scope, ("catalog", name), [*entries.of_schema(), *entries.of_terms(terms)]).write(engine, retire)
    return CatalogResult(
        **result,
        source=name,
        tables=len(schema.tables),
        columns=sum(len(table.columns) for table in schema.tables),
        foreign_keys=sum(len(table.foreign_keys) for table in schema.tables),
        terms=len(terms),
    )


def _end_and_start(change: Change, difference: Difference, at: Instant) -> None:
    changes = (stamp for part in difference.stored for stamp in (part.valid_from, part.valid_to) if stamp != OPEN_END)
    if at < (last := max(changes, default=at)):
        raise InvalidInputError(f"This catalogue last changed at {to_iso(last)}, so valid_from cannot be earlier.")
    recorded_at = change.stamp()
    facts = change.graph.with_uids([part.uid for part in difference.gone])
    change.graph.with_ids(fact.id for fact in facts)
    for fact in facts:
        change.create_version(fact, recorded_at, told_to=at)
    change.save()
    # A column whose type changed is still that column, so `history` follows it.
    replaced = {digest(part.metadata): (part.id,) for part in difference.gone}
    for reading in difference.fresh:
        earlier = () if reading.held else replaced.get(digest(reading.submission.metadata), ())
        reading.submission = replace(reading.submission, timestamp=recorded_at, valid_from=at, supersedes=earlier)
