"""`add_knowledge`: a text, a file or a folder becomes parts, which replace those that it had before."""

import json
import os
from pathlib import Path
from typing import Any

from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.knowledge import files, sections
from memgraph_engine.knowledge.parts import Difference, Part, Source, combined
from memgraph_engine.reading.safety.guard import PLACEHOLDER, redact
from memgraph_engine.results import KnowledgeResult
from memgraph_engine.rules.keys import digest, session_uid
from memgraph_engine.rules.limits import checked_text
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.writing import erasure
from memgraph_engine.writing.change import Change


def add_text(
    engine: Engine, scope: Scope, text: object, source: str | None, metadata: dict[str, Any] | None
) -> KnowledgeResult:
    lines = files.plain_lines(checked_text(text, "The text", files.MAX_FILE_BYTES))
    return _source(scope, lines, source, metadata).write(engine, _erase)


def add_path(
    engine: Engine, scope: Scope, path: Path, source: str | None, metadata: dict[str, Any] | None
) -> KnowledgeResult:
    """Every file is read and checked before any is written. Each is then replaced in a transaction of its own."""
    name = source or _shown(path.resolve())
    if not os.path.isdir(path):
        text = checked_text(files.read_text(path), str(path), files.MAX_FILE_BYTES)
        return _source(scope, text, name, metadata).write(engine, _erase)
    start = f"{name.rstrip('/')}/"
    found = {start + _shown(file.relative_to(path)): file for file in files.text_files(path)}
    if not found:
        raise InvalidInputError(f"{path} has no file that ends in {', '.join(files.SUFFIXES)}.")
    sources = [_source(scope, files.read_text(file), one, metadata) for one, file in found.items()]
    in_folder = [one for one in _stored_sources(engine, scope) if one.startswith(start) and one not in found]
    deleted = [one for one in in_folder if not os.path.exists(path / one.removeprefix(start))]
    sources += [_source(scope, "", one, None) for one in deleted]
    return combined(one.write(engine, _erase) for one in sources)


def _source(scope: Scope, text: str, name: str | None, metadata: dict[str, Any] | None) -> Source:
    metadata = dict(metadata or {})
    if name is not None and metadata.setdefault("source", name) != name:
        raise InvalidInputError('The key "source" of the metadata is for the source\'s name. Pass that as source.')
    redaction = redact(text)  # Whole, because a key of many lines could be cut in two.
    parts = [
        Part(section.text, ({"heading": section.heading} if section.heading else {}) | metadata or None)
        for section in sections.split(redaction.text)
    ]
    unnamed = ("text", digest(redaction.text, json.dumps(metadata, sort_keys=True)), "The text")
    source = Source(scope, unnamed if name is None else ("document", name), parts)
    for reading in source.readings.values():
        if PLACEHOLDER in reading.submission.text:
            reading.redactions += redaction.rules
    return source


def _erase(change: Change, difference: Difference) -> None:
    if difference.gone:
        erasure.remove_sources(change, [(part.turn, False, [part.uid]) for part in difference.gone])


def _stored_sources(engine: Engine, scope: Scope) -> list[str]:
    def work(tx: Transaction) -> list[Any]:
        stored = [json.loads(one) for one in tx.column("metadata_of_parts", session=session_uid(scope))]
        held = tx.column("held_of_owner", owner=scope.owner, **scope.as_properties())
        return stored + [json.loads(one["telling"])["metadata"] or {} for one in held]

    names = (metadata.get("source") for metadata in engine.database.read(work))
    return sorted({name for name in names if isinstance(name, str)})


def _shown(path: Path) -> str:
    """A name that is not valid Unicode is spelled out, since Neo4j could not store it."""
    return path.as_posix().encode(errors="backslashreplace").decode()
