"""CSV as people and spreadsheets save it. Columns are matched by name."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from memgraph_engine.adapters.mem0.json_events import parse_value
from memgraph_engine.adapters.mem0.records import Envelope, Record, field_name, kind_of, known_fields
from memgraph_engine.errors import InvalidInputError

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 30
_MOST_TITLE_CHARS = 65_536
_MOST_HEADER_CHARS = 4_000
_MOST_CELL_CHARS = 2_000_000
_BLANKS = frozenset(("", "null", "none", "nan", "nat", "n/a", "#n/a", "\\n"))
_TEXTS = ("memory", "text", "content", "old_memory", "new_memory")
# mem0's own bookkeeping, and the row numbers that pandas adds.
_DROPPED = ("hash", "score", "structured_attributes", "synthesized", "immutable", "unnamed: ", "text_lemmatized")


class Header(NamedTuple):
    line: int
    delimiter: str
    padded: bool
    names: list[str]


def find_header(path: Path) -> Header | None:
    """The line near the top that names the most columns of an export."""
    with path.open(encoding="utf-8", newline="") as file:
        lines = list(islice(io.StringIO(file.read(_MOST_TITLE_CHARS), newline=""), _MOST_TITLE_LINES))
    headers = (
        _as_header(number, line.rstrip("\r\n"))
        for number, line in enumerate(lines, 1)
        if len(line) < _MOST_HEADER_CHARS
    )
    candidates = [header for header in headers if kind_of(known_fields(dict.fromkeys(header.names, "")))]
    return max(candidates, key=lambda header: len(known_fields(dict.fromkeys(header.names))), default=None)


def _as_header(number: int, line: str) -> Header:
    try:
        dialect = csv.Sniffer().sniff(line, _DELIMITERS)
    except csv.Error:  # One column.
        dialect = csv.excel
    cells = next(csv.reader([line], delimiter=dialect.delimiter, skipinitialspace=True), [])
    return Header(number, dialect.delimiter, dialect.skipinitialspace, [name.strip() for name in cells])


def table_records(name: str, path: Path, header: Header) -> Iterator[Record]:
    envelope, line = Envelope(name), header.line + 1
    earlier_limit = csv.field_size_limit(_MOST_CELL_CHARS)
    try:
        with path.open(encoding="utf-8", newline="") as file:
            next(islice(file, header.line - 1, None))
            rows = csv.reader(
                file, delimiter=header.delimiter, skipinitialspace=header.padded, strict=not header.padded
            )
            for cells in rows:
                if any(cell.strip() for cell in cells) and cells != ["```"] and not _repeats(header, cells):
                    yield _record(header, cells, f"line {line}", envelope)
                line = header.line + rows.line_num + 1
    except csv.Error as error:
        raise InvalidInputError(f"{name}, line {line}: the CSV cannot be read ({error}). Check its quotes.") from None
    finally:
        csv.field_size_limit(earlier_limit)


def _repeats(header: Header, cells: list[str]) -> bool:
    """Files that were joined end to end keep their headers."""
    return [cell.strip().lstrip("\ufeff") for cell in cells] == header.names


def _record(header: Header, cells: list[str], place: str, envelope: Envelope) -> Record:
    if len(header.names) == 1:
        cells = [header.delimiter.join(cells)]
    if any(cell.strip() for cell in cells[len(header.names) :]):
        reason = f"It has {len(cells)} cells and the header {len(header.names)}. Put its text in quotes."
        return Record("unreadable", place, {"reason": reason}, envelope)
    padded = cells + [""] * (len(header.names) - len(cells))
    given = {name: _value(name, cell) for name, cell in zip(header.names, padded, strict=False) if name}
    fields = known_fields(given)
    kind = kind_of(fields) or "memory"
    for name in ("metadata", "categories"):
        if isinstance(text := fields.get(name), str) and text.startswith(("{", "[")):
            fields[name] = text if (parsed := parse_value(text)) is None else parsed
    if others := _other_columns(given, is_memory=kind == "memory"):
        stated = fields.get("metadata") or {}
        fields["metadata"] = others | (stated if isinstance(stated, dict) else {"metadata": stated})
    return Record(kind, place, fields, envelope)


def _value(column: str, cell: str) -> str | None:
    if field_name(column) in _TEXTS:
        return cell
    return None if cell.strip().casefold() in _BLANKS else cell.strip()


def _other_columns(given: dict[str, Any], *, is_memory: bool) -> dict[str, Any]:
    """They are kept as metadata, as are the `metadata.x` columns of a flattened table."""
    return {
        name.removeprefix("metadata."): value
        for name, value in given.items()
        if value is not None
        and (field_name(name) is None or (is_memory and field_name(name) in ("source", "target", "event")))
        and not name.casefold().startswith(_DROPPED)
    }
