import sqlite3
import sys
import traceback
import uuid
from datetime import UTC, datetime

import pytest
import sqlalchemy

from memgraph_engine.errors import InvalidInputError

TERMS = """terms:
  - name: Revenue
    definition: The sum of what buyers paid, before refunds.
    synonyms: [turnover]
    columns: [orders.total]
  - name: Market
    tables: [regions, orders]
  - name: Telefax
    columns: [customers.fax]
"""


def entries(memory, user, **arguments):
    return [row["memory"] for row in memory.get_all(user_id=user, collections=["knowledge"], **arguments)["results"]]


@pytest.fixture
def terms(tmp_path):
    (tmp_path / "terms.yaml").write_text(TERMS)
    return tmp_path / "terms.yaml"


@pytest.fixture(scope="module")
def shop(memory, make_shop):
    database = make_shop()
    database.path.with_name("terms.yaml").write_text(TERMS)
    scope = {"user_id": f"u-{uuid.uuid4().hex[:10]}"}
    memory.transfer.import_catalog(database.url, terms=database.path.with_name("terms.yaml"), **scope)
    return scope | {"collections": ["knowledge"]}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which table has the customer's email?", "customers"),
        ("Which table has the price?", "products"),
        ("What does turnover mean?", "what buyers paid"),
        ("Where is revenue stored?", "orders.total"),
    ],
)
def test_questions(memory, shop, question, expected):
    assert expected in memory.chat(question, **shop)["answer"]


@pytest.mark.parametrize(
    "question", ["Which table has the shoe size?", "How do orders join to audit?", "How do orders join to invoices?"]
)
def test_what_the_schema_lacks_is_not_answered(memory, shop, question):
    assert memory.chat(question, **shop)["abstained"]


def test_a_join_is_a_path_of_foreign_keys_and_not_of_terms(memory, shop):
    answer = memory.chat("how do orders join to regions?", **shop)
    assert answer["answer"] == (
        "The table orders joins to customers on orders.customer_id = customers.id. "
        "The table customers joins to regions on customers.region_id = regions.id."
    )
    best = memory.search("how do orders join to regions?", **shop)["results"][0]
    assert [(hop["subject"], hop["object"]) for hop in best["path"]] == [
        ("orders", "customers"),
        ("customers", "regions"),
    ]
    assert memory.chat("How do I join products and regions?", **shop)["answer"].count("joins to") == 4
    assert len(memory.paths("line_items", "customers", **shop)["results"]) == 2
    assert memory.paths("line_items", "customers", user_id=shop["user_id"])["results"] == []


def test_people_connect_the_same_way(memory, user):
    chain = [("Ana", "works_at", "Acme"), ("Rui", "works_at", "Acme"), ("Rui", "brother", "Tomas")]
    memory.add_facts({"subject": s, "predicate": p, "object": o, "user_id": user} for s, p, o in chain)
    answer = memory.chat("How is Ana connected to Tomas?", user_id=user)["answer"]
    assert answer == "Ana works at Acme. Rui works at Acme. Rui brother Tomas."


def test_only_the_schema_is_read(memory, user, make_shop):
    database, tables_read = make_shop(), set()

    def watch(connection, _):
        def note(action, table, *_):
            tables_read.update([table] if action == sqlite3.SQLITE_READ else [])
            return sqlite3.SQLITE_OK

        connection.set_authorizer(note)

    database.run("DROP VIEW big_orders")  # SQLite compiles a view's query in order to name its columns.
    sqlalchemy.event.listen(sqlalchemy.Pool, "connect", watch)
    try:
        result = memory.transfer.import_catalog(database.url, user_id=user)
    finally:
        sqlalchemy.event.remove(sqlalchemy.Pool, "connect", watch)
    assert tables_read
    assert all(table.startswith("sqlite_") for table in tables_read)
    assert (result["tables"], result["columns"], result["foreign_keys"], result["held"]) == (6, 20, 4, 0)
    assert "The table customers has the column password (TEXT)." in entries(memory, user)
    assert "default-in-ddl" not in str(result)


def test_a_later_import_ends_what_was_dropped(memory, user, make_shop, terms):
    database = make_shop()

    def import_at(date, **options):
        result = memory.transfer.import_catalog(database.url, valid_from=date, user_id=user, **options)
        return [row for row in result["results"] if row["event"] != "NOOP"], result["removed"]

    def fax_table(**time):
        return memory.chat("Which table has the fax?", user_id=user, collections=["knowledge"], **time)["answer"]

    import_at("2023", terms=terms)
    first, between = entries(memory, user), datetime.now(UTC)
    assert "The view big_orders has the columns id, total." in first
    assert import_at("2024", terms=terms) == ([], 0)

    database.run("ALTER TABLE customers DROP fax; ALTER TABLE products DROP price; ALTER TABLE products ADD price REAL")
    changed, _ = import_at("2025")
    now = entries(memory, user)
    assert not [text for text in now if "fax" in text]
    assert [text for text in now if text.startswith("Revenue")] == [t for t in first if t.startswith("Revenue")]
    assert entries(memory, user, reference_date="2024-06") == first
    assert entries(memory, user, known_at=between) == first
    assert "customers" in fax_table(reference_date="2024-06")
    assert "don't know" in fax_table()
    price = next(row for row in changed if "REAL" in row["memory"])
    assert [entry["new_memory"][-10:] for entry in memory.history(price["id"])] == ["(NUMERIC).", "ce (REAL)."]

    database.run("ALTER TABLE customers ADD fax TEXT")
    with pytest.raises(InvalidInputError, match="last changed at 2025-01-01"):
        import_at("2024")
    import_at("2025-06")
    assert "customers" in fax_table()
    assert "don't know" in fax_table(reference_date="2025-03")


def test_awkward_names_and_keys(memory, user, database):
    database.run("""
        CREATE TABLE user (id INTEGER PRIMARY KEY);
        CREATE TABLE "order" (item_id, shop, buyer REFERENCES user, payer REFERENCES user, lost REFERENCES nowhere);
        CREATE TABLE order_item (id, shop, FOREIGN KEY (id, shop) REFERENCES "order" (item_id, shop));
        CREATE TABLE "x'}) DETACH DELETE n //" ("größe");
    """)
    memory.transfer.import_catalog(database.url, user_id=user)
    rows = memory.get_all(user_id=user, collections=["knowledge"])["results"]
    assert "The table x'}) DETACH DELETE n // has the column größe." in [row["memory"] for row in rows]
    assert "order_item.id = order.item_id AND order_item.shop = order.shop" in str(rows)
    assert len(memory.timeline("order.item_id (column item_id)", user_id=user, collections="knowledge")["results"]) == 1
    answer = memory.chat("How does order join to user?", user_id=user, collections=["knowledge"])["answer"]
    assert "order.buyer = user.id" in answer
    assert "order.payer = user.id" in answer


def test_a_table_is_found_without_its_schema(memory, user, database, tmp_path):
    geo = tmp_path / "geo.db"
    type(database)(geo).run("""
        CREATE TABLE regions (id INTEGER PRIMARY KEY); CREATE TABLE notes (body);
        CREATE TABLE towns (region_id REFERENCES regions);
    """)
    database.run("CREATE TABLE notes (title)")

    def attach(connection, _):
        connection.execute("ATTACH ? AS geo", [str(geo)])

    sqlalchemy.event.listen(sqlalchemy.Pool, "connect", attach)
    try:
        memory.transfer.import_catalog(database.url, schemas=["main", "geo"], user_id=user)
    finally:
        sqlalchemy.event.remove(sqlalchemy.Pool, "connect", attach)
    scope = {"user_id": user, "collections": ["knowledge"]}
    answer = memory.chat("How do towns join to regions?", **scope)["answer"]
    assert answer == "The table geo.towns joins to geo.regions on geo.towns.region_id = geo.regions.id."
    assert [row["metadata"]["column"] for row in memory.timeline("notes", **scope)["results"]] == ["title"]
    assert [row["metadata"]["column"] for row in memory.timeline("geo.notes", **scope)["results"]] == ["body"]


def test_a_broken_glossary_imports_nothing(mge, memory, user, make_shop, terms):
    url = make_shop().url
    terms.write_text(TERMS.replace("orders.total", "orders.totl"))
    error = mge("import-catalog", url, "--terms", terms).error
    assert "line 5: the schema has no column orders.totl. Did you mean orders.total?" in error
    terms.write_text(TERMS.replace("[turnover]", "[turnover"))
    assert "from line 4" in mge("import-catalog", url, "--terms", terms).error
    assert entries(memory, user) == []

    terms.write_text(TERMS)
    shown = mge.text("import-catalog", "-", "--terms", terms, "--source", "shop", stdin=url.encode())
    assert shown.startswith("shop: 7 tables and views, 22 columns, 4 foreign keys, 3 terms.")
    assert "regions.id" in mge.text("ask", "How do orders join to regions?", "--collection", "knowledge")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("no url hunter22", "must have the form"),
        ("nodb://me:hunter22@127.0.0.1:port/db", "must have the form"),
        ("nodb://me:hunter22/db", "must have the form"),
        ("nodb://me:a@hunter22@127.0.0.1/db", "write it as %40"),
        ("nodb://me:hunter22@127.0.0.1/db?password=hunter22", "no SQLAlchemy dialect named 'nodb'"),
        ("sqlite://me:hunter22@/{folder}/text.db", "Invalid SQLite URL"),
        ("sqlite:///{folder}/text.db?timeout=hunter22&password=hunter22", r"float: '\*\*\*'"),
        ("sqlite:///{folder}/absent.db", "no SQLite file"),
        ("sqlite:///{folder}/text.db", "not a database"),
        ("sqlite://", "has no tables"),
    ],
)
def test_a_bad_url_names_the_cause_and_not_the_password(memory, user, tmp_path, url, cause):
    (tmp_path / "text.db").write_text("Not a database at all.\n" * 20)
    with pytest.raises(InvalidInputError, match=cause) as caught:
        memory.transfer.import_catalog(url.format(folder=tmp_path), user_id=user)
    assert "hunter22" not in "".join(traceback.format_exception(caught.value))
    assert [file.name for file in tmp_path.iterdir()] == ["text.db"]


def test_an_unknown_schema_and_a_missing_extra(memory, user, make_shop, monkeypatch):
    url = make_shop().url
    with pytest.raises(InvalidInputError, match="no schema 'sales'"):
        memory.transfer.import_catalog(url, schemas=["main", "sales"], user_id=user)
    monkeypatch.setitem(sys.modules, "sqlalchemy", None)
    with pytest.raises(InvalidInputError, match="needs SQLAlchemy"):
        memory.transfer.import_catalog(url, user_id=user)
