"""Which reader a file needs, told by its content."""

import re
from collections.abc import Iterator
from pathlib import Path

from memgraph_engine.adapters.mem0.database_records import history_records
from memgraph_engine.adapters.mem0.json_events import events_of
from memgraph_engine.adapters.mem0.json_records import JsonRecords
from memgraph_engine.adapters.mem0.markdown_records import is_markdown_export, markdown_records
from memgraph_engine.adapters.mem0.records import Record
from memgraph_engine.adapters.mem0.table_records import find_header, table_records
from memgraph_engine.adapters.mem0.unpacking import PlainFile

# Not "[INFO] ...": what was saved from a console may begin with log lines.
_JSON_START = re.compile(rb"""^[ \t]*(?:\{\s*(?:["'}]|\Z)|\[\s*(?:[\[\]{"']|null|\Z))""", re.MULTILINE)
_MOST_TITLE_BYTES = 1 << 16


def records_of(file: PlainFile) -> Iterator[Record]:
    """Nothing, for a file of no known format."""
    name, path = file.name, file.path
    if file.is_database:
        yield from history_records(name, path)
        return
    start, is_first = _json_start(path)
    if not is_first and is_markdown_export(path):
        yield from markdown_records(name, path)
    elif not is_first and (header := find_header(path)) and (start is None or len(header.names) > 1):
        yield from table_records(name, path, header)
    elif start is not None:
        yield from JsonRecords(name, events_of(name, path, start))


def _json_start(path: Path) -> tuple[int | None, bool]:
    """Where JSON seems to begin, and whether nothing stands before it."""
    with path.open("rb") as file:
        head = file.read(_MOST_TITLE_BYTES)
    found = _JSON_START.search(head)
    return (found.start(), not head[: found.start()].strip()) if found else (None, False)
