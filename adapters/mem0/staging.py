"""Holds an export on disk while it is joined and put in order, so that its size does not matter."""

import pickle
import sqlite3
from collections.abc import Iterator
from typing import Any


class Staging:
    """Shelves of values, each with a group and a rank. The file has no name, and goes when it is closed."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.executescript(
            """
            PRAGMA journal_mode = OFF;
            CREATE TABLE staged (shelf TEXT, grouping TEXT, rank REAL, value BLOB);
            CREATE INDEX in_order ON staged (shelf, grouping, rank);
            """
        )

    def close(self) -> None:
        self._database.close()

    def put(self, shelf: str, value: object, group: str = "", rank: float = 0) -> None:
        self._database.execute("INSERT INTO staged VALUES (?, ?, ?, ?)", (shelf, group, rank, pickle.dumps(value)))

    def group(self, shelf: str, group: str = "") -> Iterator[Any]:
        """By rank, then in the order in which they were put."""
        query = "SELECT value FROM staged WHERE shelf = ? AND grouping = ? ORDER BY rank, rowid"
        return (pickle.loads(value) for (value,) in self._database.execute(query, (shelf, group)))

    def groups(self, shelf: str) -> Iterator[tuple[str, Iterator[Any]]]:
        """Several groups may be read at once."""
        query = "SELECT DISTINCT grouping FROM staged WHERE shelf = ? ORDER BY grouping"
        return ((group, self.group(shelf, group)) for (group,) in self._database.execute(query, (shelf,)))

    def has(self, shelf: str, group: str) -> bool:
        query = "SELECT 1 FROM staged WHERE shelf = ? AND grouping = ? LIMIT 1"
        return self._database.execute(query, (shelf, group)).fetchone() is not None
