"""Made-up data catalogues, whose entries all share their wording, and questions to them."""

import random
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from memgraph_engine import Memory

_TABLES = """patients wards flights pilots invoices vendors students courses tickets venues shipments depots
    policies claims authors loans sensors alarms recipes kitchens"""
_COLUMNS = """phone postcode salary birth_date weight colour currency language rating deadline capacity altitude
    nickname discount password_hint tax_code blood_group seat_number serial_number floor latitude website gender
    duration budget priority voltage citizenship licence_plate calories"""
_QUESTIONS = ("Which table has the {}?", "Where is the {} stored?", "What column holds the {}?")
OWNERS = 6


def schema(number: int) -> dict[str, list[str]]:
    chance = random.Random(number)
    columns = chance.sample(_COLUMNS.split(), 15)
    return {table: columns[n::5] for n, table in enumerate(chance.sample(_TABLES.split(), 5))}


def load(memory: Memory) -> None:
    for number in range(OWNERS):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "data.db")
            with closing(sqlite3.connect(path)) as database:
                for table, columns in schema(number).items():
                    database.execute(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, {' TEXT, '.join(columns)} TEXT)")
            memory.transfer.import_catalog(f"sqlite:///{path}", user_id=f"catalogue-{number}")


def questions() -> Iterator[tuple[str, str, bool]]:
    """(user, question, whether it has an answer)."""
    for number in range(OWNERS):
        known = {column for columns in schema(number).values() for column in columns}
        for n, column in enumerate(_COLUMNS.split()):
            yield f"catalogue-{number}", _QUESTIONS[(n + number) % 3].format(column.replace("_", " ")), column in known
