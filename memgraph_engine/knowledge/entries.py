"""A schema and its terms, in sentences and edges. An entry's metadata says what it is about."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.knowledge.glossary import Reference, Term
from memgraph_engine.knowledge.inspection import Column, ForeignKey, Table
from memgraph_engine.knowledge.parts import Part
from memgraph_engine.rules.claims import Claim
from memgraph_engine.rules.words import name_key

_Key = tuple[str, str | None]
"""A table, and perhaps one of its columns."""


class Entries:
    def __init__(self, source: str, tables: Sequence[Table]) -> None:
        self._source, self._tables = source, tables
        keys: list[_Key] = [(table.name, None) for table in tables]
        keys += [(table.name, column.name) for table in tables for column in table.columns]
        names = {table.name for table in tables} | {key.table for table in tables for key in table.foreign_keys}
        self._namesakes = Counter(name_key(name.rpartition(".")[2]) for name in names)
        self._uses = Counter(name_key(self._short(key)) for key in keys)
        self._keys = set(keys)
        self._by_name: dict[str, dict[str, _Key]] = {"table": {}, "column": {}}
        spellings = [(name, key) for named in (self._short, _dotted) for key in keys if (name := named(key))]
        for name, key in [*((name.casefold(), key) for name, key in spellings), *spellings]:  # The exact one wins.
            self._by_name["table" if key[1] is None else "column"][name] = key

    def of_schema(self) -> Iterator[Part]:
        for table in self._tables:
            columns = ", ".join(column.name for column in table.columns)
            text = f"The {table.kind} {table.name} has {f'the columns {columns}' if columns else 'no columns'}."
            yield Part(_with_comment(text, table.comment), self._metadata(table.kind, (table.name, None)))
            yield from (self._column(table, column) for column in table.columns)
            yield from (self._join(table, foreign_key) for foreign_key in table.foreign_keys)

    def of_terms(self, terms: Sequence[Term]) -> Iterator[Part]:
        for term in terms:
            title = f"{term.name} (also {', '.join(term.synonyms)})" if term.synonyms else term.name
            entity = f"{term.name} (term)" if name_key(term.name) in self._uses else term.name
            about = {"source": self._source, "entry": "term", "term": term.name}
            if term.definition:
                yield Part(f"{title} means: {term.definition}", about)
            for reference in term.references:
                key = self._resolved(reference)
                claim = Claim(entity, "stored_in", self._entity(key), subject_type="term", object_type=reference.kind)
                text = f"{title} is stored in the {reference.kind} {_dotted(key)}."
                yield Part(text, about | self._metadata("term", key), claim)

    def is_standing_term(self, metadata: dict[str, Any]) -> bool:
        """Whether a stored entry is a term's, and names nothing that was dropped."""
        key = (metadata.get("table"), metadata.get("column"))
        return metadata.get("entry") == "term" and (key[0] is None or key in self._keys)

    def _column(self, table: Table, column: Column) -> Part:
        key = (table.name, column.name)
        details = [column.type, "primary key" if column.name in table.primary_key else column.required and "not null"]
        listed = ", ".join(detail for detail in details if detail)
        text = f"The {table.kind} {table.name} has the column {column.name}{f' ({listed})' if listed else ''}."
        parent = self._entity((table.name, None))
        claim = Claim(self._entity(key), "in_table", parent, subject_type="column", object_type=table.kind)
        return Part(_with_comment(text, column.comment), self._metadata("column", key), claim)

    def _join(self, table: Table, foreign_key: ForeignKey) -> Part:
        other = foreign_key.table
        # SQLite accepts a key to a table that does not exist, whose columns are then unknown.
        pairs = zip(foreign_key.columns, foreign_key.referred_columns or "?" * len(foreign_key.columns), strict=True)
        condition = " AND ".join(f"{table.name}.{own} = {other}.{theirs}" for own, theirs in pairs)
        metadata = self._metadata("foreign_key", (table.name, None)) | {"join": condition}
        start, end = (self._entity((name, None)) for name in (table.name, other))
        claim = Claim(start, "joins_to", end, subject_type="table", object_type="table")
        return Part(f"The table {table.name} joins to {other} on {condition}.", metadata, claim)

    def _entity(self, key: _Key) -> str:
        """Punctuation does not count in a name, so order.item_id and order_item.id would be one entity."""
        name = self._short(key)
        return f"{name} (column {key[1]})" if key[1] is not None and self._uses[name_key(name)] > 1 else name

    def _short(self, key: _Key) -> str:
        """People leave the schema out, where only one has a table of that name."""
        bare = key[0].rpartition(".")[2]
        return _dotted((bare, key[1]) if bare and self._namesakes[name_key(bare)] == 1 else key)

    def _metadata(self, entry: str, key: _Key) -> dict[str, Any]:
        return {"source": self._source, "entry": entry, "table": key[0]} | ({"column": key[1]} if key[1] else {})

    def _resolved(self, reference: Reference) -> _Key:
        known = self._by_name[reference.kind]
        if key := known.get(reference.name) or known.get(reference.name.casefold()):
            return key
        hint = "".join(f" Did you mean {name}?" for name in get_close_matches(reference.name, known, 1))
        raise InvalidInputError(f"{reference.place}: the schema has no {reference.kind} {reference.name:.80}.{hint}")


def _dotted(key: _Key) -> str:
    return key[0] if key[1] is None else f"{key[0]}.{key[1]}"


def _with_comment(text: str, comment: str | None) -> str:
    return f"{text} {' '.join((comment or '').split())}".rstrip()
