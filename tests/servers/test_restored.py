"""A process outlives its database, and is left with bookmarks that the server can never meet."""

import shutil

from memgraph_engine import Memory
from tests.servers.launcher import running
from tests.writing.checks import Words, texts

IMPATIENT = {"db.transaction.bookmark_ready_timeout": "1s"}


def test_a_process_goes_on_after_the_database_is_restored_or_replaced(tmp_path):
    home, backup = tmp_path / "server", tmp_path / "backup"
    with running("5.26", home) as server:
        # With neo4j://, the driver reconnects without a word.
        memory = Memory(server.settings(neo4j_uri=server.uri.replace("bolt", "neo4j")), embedder=Words())
        memory.add_fact("Ana", "likes", "tea", user_id="u")
    shutil.copytree(home / "data", backup)
    with memory:
        with running("5.26", home, port=server.port):
            for thing in ("jazz", "rain", "maps"):
                memory.add_fact("Ana", "likes", thing, user_id="u")

        shutil.rmtree(home / "data")
        shutil.copytree(backup, home / "data")
        with running("5.26", home, IMPATIENT, server.port):
            assert texts(memory.get_all(user_id="u")) == ["Ana likes tea"]

        for folder in ("databases", "transactions"):
            shutil.rmtree(home / "data" / folder / "neo4j")
        with running("5.26", home, IMPATIENT, server.port):
            memory.add_fact("Ana", "likes", "snow", user_id="u")
            assert texts(memory.search("snow", user_id="u")) == ["Ana likes snow"]
