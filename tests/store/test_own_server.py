"""What can be tested of a user's own Neo4j on the suite's. The rest is in tests/servers."""

import logging
import re
from functools import partial

import pytest

from memgraph_engine import InvalidInputError, Memory, StoreError
from memgraph_engine.store import dialects
from memgraph_engine.store.queries import FILTERED, UNFILTERED


@pytest.mark.parametrize(
    ("version", "dialect"),
    [
        ("5.26.0", UNFILTERED),
        ("2025.12.1", UNFILTERED),
        ("2026.01.4", UNFILTERED),
        ("2026.02.0", FILTERED),
        ("2027.01.0", FILTERED),
    ],
)
def test_the_release_decides_the_dialect(version, dialect):
    assert dialects.of_server(version, pytest.fail) == dialect


@pytest.mark.parametrize("version", ["4.4.40", "5.9.0", "5.25.1"])
def test_an_older_release_is_named(version):
    with pytest.raises(StoreError, match=f"Neo4j {version} is too old.*5.26 or later"):
        dialects.of_server(version, pytest.fail)


def test_aura_is_asked_what_it_can_do(memory):
    memory.stats()
    database = memory._engine.database

    def ask(session):
        return dialects.of_server("5.27-aura", lambda probe: session.execute_write(database._managed(probe)))

    assert database.in_session(ask) == database.dialect


def test_a_read_carries_the_bookmark_of_the_last_commit(memory, neo4j_settings, user, caplog):
    def bookmarks(pattern, call):
        caplog.clear()
        with caplog.at_level(logging.DEBUG, "neo4j.io"):
            call()
        return re.findall(pattern, caplog.text)

    with Memory(neo4j_settings) as reader:
        reader.get_all(user_id=user)
        seen = []
        for thing in ("tea", "jazz"):
            write = partial(memory.add_fact, "Ana", "likes", thing, user_id=user)
            seen.append(bookmarks(r"S: SUCCESS .*'bookmark': '(.+?)'", write)[-1])
            assert repr(seen[-1]) in bookmarks(r"C: BEGIN .*", lambda: reader.get_all(user_id=user))[0]
    assert seen[0] != seen[1]


def test_a_missing_database_is_named(neo4j_settings):
    settings = neo4j_settings.model_copy(update={"neo4j_database": "absent"})
    with Memory(settings) as memory, pytest.raises(StoreError, match=r"no database 'absent'.*MGE_NEO4J_DATABASE"):
        memory.stats()


@pytest.mark.parametrize(
    ("scheme", "name", "cause"),
    [
        ("bolt", "text.pem", "would check no certificate"),
        ("neo4j+ssc", "text.pem", "would check no certificate"),
        ("neo4j+s", "text.pem", "holds no certificate"),
        ("bolt+s", "absent.pem", "cannot be read"),
    ],
)
def test_a_ca_file_that_would_not_be_used_is_refused(neo4j_settings, tmp_path, scheme, name, cause):
    (tmp_path / "text.pem").write_text("Not a certificate")
    uri = f"{scheme}://{neo4j_settings.neo4j_uri.partition('://')[2]}"
    settings = neo4j_settings.model_copy(update={"neo4j_uri": uri, "neo4j_ca_file": tmp_path / name})
    with Memory(settings) as memory, pytest.raises(InvalidInputError, match=f"MGE_NEO4J_CA_FILE.*{cause}"):
        memory.stats()
