import sqlite3
from contextlib import closing

import pytest

from tests.cli.runner import mge, mge_alone  # noqa: F401

SHOP = """
CREATE TABLE regions (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE customers (
    id INTEGER PRIMARY KEY, full_name TEXT, email VARCHAR(200), password TEXT DEFAULT 'default-in-ddl', fax TEXT,
    region_id INTEGER REFERENCES regions
);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers (id), total NUMERIC, status TEXT);
CREATE TABLE products (id INTEGER PRIMARY KEY, title TEXT, price NUMERIC);
CREATE TABLE line_items (order_id INTEGER REFERENCES orders, product_id INTEGER REFERENCES products, quantity INTEGER);
CREATE TABLE audit (happened_at TIMESTAMP, note);
CREATE VIEW big_orders AS SELECT id, total FROM orders WHERE total > 1000;
INSERT INTO customers (full_name, email) VALUES ('Quillon Vexmoor', 'quillon@example.com');
"""


class Database:
    def __init__(self, path):
        self.path, self.url = path, f"sqlite:///{path}"

    def run(self, script):
        with closing(sqlite3.connect(self.path)) as connection:
            connection.executescript(script)
        return self


@pytest.fixture
def database(tmp_path):
    return Database(tmp_path / "own.db")


@pytest.fixture(scope="session")
def make_shop(tmp_path_factory):
    return lambda: Database(tmp_path_factory.mktemp("shop") / "shop.db").run(SHOP)
