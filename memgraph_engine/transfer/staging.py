"""One owner of a file, put in the order in which a merge needs it. It lies on disk, so its size does not matter."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from memgraph_engine.transfer.records import Link, Node

_TABLES = """
CREATE TABLE nodes (label, uid, memory, place, properties, vector, PRIMARY KEY (label, uid));
CREATE INDEX by_memory ON nodes (memory);
CREATE TABLE links (type, source, target, properties);
CREATE INDEX by_source ON links (type, source);
CREATE INDEX by_target ON links (type, target);
"""


class Origin(NamedTuple):
    """Where a memory stands in a message."""

    memory_id: str
    turn: str
    span: tuple[int, int]
    dated: bool


class Version(NamedTuple):
    properties: dict[str, Any]
    vector: list[float] | None
    origins: list[Origin]


class Alias(NamedTuple):
    name: str
    stands_for: str
    stated_by: str | None
    """The id of the memory that says so, if one does."""


class Staged:
    def __init__(self, owner: str) -> None:
        self._owner = owner
        self._db = sqlite3.connect("")  # With no name it is a private file, which goes when it is closed.
        self._db.executescript(_TABLES)

    def close(self) -> None:
        self._db.close()

    def add_nodes(self, nodes: Sequence[Node], vectors: Sequence[list[float] | None]) -> None:
        for node, vector in zip(nodes, vectors, strict=True):
            fields = {**node.properties, "uid": node.uid, "owner": self._owner}
            place = next((fields[name] for name in ("sequence", "logged_at", "said_at") if name in fields), 0)
            memory = fields.get("id") if node.label == "MemFact" else None
            row = (node.label, node.uid, memory, place, json.dumps(fields), json.dumps(vector))
            self._db.execute("INSERT OR REPLACE INTO nodes VALUES (?, ?, ?, ?, ?, ?)", row)

    def add_links(self, links: Sequence[Link]) -> None:
        wanted = (link for link in links if link.type in ("FROM", "SAME_AS"))  # The others are derived again.
        rows = ((link.type, link.source[1], link.target[1], json.dumps(link.properties)) for link in wanted)
        self._db.executemany("INSERT INTO links VALUES (?, ?, ?, ?)", rows)

    def nodes(self, label: str) -> Iterator[dict[str, Any]]:
        rows = self._db.execute("SELECT properties FROM nodes WHERE label = ? ORDER BY place, uid", [label])
        return (json.loads(properties) for (properties,) in rows)

    def memory_ids(self) -> Iterator[str]:
        """In the order of their arrival."""
        rows = self._db.execute("SELECT memory FROM nodes WHERE memory NOT NULL GROUP BY memory ORDER BY min(place)")
        return (memory_id for (memory_id,) in rows)

    def has(self, memory_id: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM nodes WHERE memory = ?", [memory_id]).fetchone())

    def versions(self, memory_id: str) -> list[Version]:
        rows = self._db.execute("SELECT uid, properties, vector FROM nodes WHERE memory = ?", [memory_id]).fetchall()
        found = [Version(json.loads(one), json.loads(vector), self.origins("source", uid)) for uid, one, vector in rows]
        return sorted(found, key=lambda version: version.properties["version"])

    def origins(self, end: str, uid: str) -> list[Origin]:
        """Of the fact that is the "source" of a link, or of the turn that is its "target"."""
        rows = self._db.execute(
            "SELECT memory, target, links.properties FROM links CROSS JOIN nodes ON label = 'MemFact' AND uid = source"
            f" WHERE type = 'FROM' AND {end} = ?",
            [uid],
        )
        links = ((memory_id, turn, json.loads(link)) for memory_id, turn, link in rows)
        return [Origin(name, turn, (one["start"], one["end"]), bool(one.get("dated"))) for name, turn, one in links]

    def aliases(self) -> list[Alias]:
        rows = self._db.execute(
            "SELECT alias.properties, kept.properties, links.properties FROM links"
            " CROSS JOIN nodes AS alias ON alias.label = 'MemEntity' AND alias.uid = source"
            " CROSS JOIN nodes AS kept ON kept.label = 'MemEntity' AND kept.uid = target WHERE type = 'SAME_AS'"
        )
        parsed = (map(json.loads, row) for row in rows)
        return [Alias(alias["name"], kept["name"], link.get("fact")) for alias, kept, link in parsed]
