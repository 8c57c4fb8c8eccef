"""`mge backfill hermes`. test_conversations.py also reads a state.db that Hermes itself wrote."""

import json
import sqlite3
from contextlib import closing

import pytest

from memgraph_engine.adapters.cli.app import run
from tests.scripted_llm import ScriptedLLM, labelling_all

SCHEMA = """
CREATE TABLE sessions (id, source, user_id, session_key, chat_id, chat_type, thread_id, parent_session_id);
CREATE TABLE messages (
    id INTEGER PRIMARY KEY, session_id, role, content, api_content, tool_calls, tool_name, timestamp,
    active DEFAULT 1, compacted DEFAULT 0
);
"""
MARCH_2023, MAY_2024, LATER = 1_678_000_000, 1_715_000_000, 1_750_000_000


@pytest.fixture
def home(tmp_path, user, neo4j_env):
    """The engine's settings are in the profile's .env only."""
    variables = {name: value for name, value in neo4j_env.items() if name.startswith("MGE_NEO4J")}
    lines = [f"{name}='{value}'" for name, value in {**variables, "MGE_USER_ID": user}.items()]
    (tmp_path / ".env").write_text("\n".join(lines))
    with closing(sqlite3.connect(tmp_path / "state.db")) as database, database:
        database.executescript(SCHEMA)

        def insert(table, **row):
            database.execute(
                f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()]
            )

        def turn(session, text, at, **flags):
            recall = f"{text} <memory-context>I keep llamas.</memory-context>"
            insert("messages", session_id=session, role="user", content=text, api_content=recall, timestamp=at, **flags)
            insert("messages", session_id=session, role="assistant", content="Okay.", timestamp=at + 1, **flags)

        insert("sessions", id="new", source="cli")
        turn("new", '\x00json:[{"type": "text", "text": "I moved to Porto."}, {"type": "image_url"}]', MAY_2024)
        turn("new", "I moved to Faro.", MAY_2024 + 9, active=0)
        insert("sessions", id="old", source="cli")
        turn("old", "I live in Lisbon.", MARCH_2023, active=0, compacted=1)
        turn("old", "I live in Lisbon.", LATER)
        turn("old", "[CONTEXT COMPACTION — REFERENCE ONLY] I live in Braga.", LATER)
        insert("sessions", id="branch", source="cli", parent_session_id="old")
        turn("branch", "I live in Lisbon.", LATER + 9)
        insert("sessions", id="job", source="cron")
        turn("job", "I live in Oslo.", LATER)
        insert("sessions", id="dm", source="telegram", user_id=user, chat_type="dm")
        turn("dm", "I play the oboe.", LATER)
        insert("sessions", id="work", source="slack", user_id=user, session_key="agent:work:slack:dm:1")
        turn("work", "I speak Dutch.", LATER)
        thread = {"chat_id": "c", "chat_type": "group", "thread_id": "t", "session_key": "agent:main:slack:group:c:t"}
        insert("sessions", id="thread", source="slack", user_id=user, **thread)
        turn("thread", "[Someone] I keep bees.", LATER)
    return tmp_path


@pytest.fixture
def backfill(home, capsys):
    def call(*options):
        code = run(["backfill", "hermes", "--hermes-home", str(home), "--json", *options])
        printed = capsys.readouterr()
        return printed.err if code else json.loads(printed.out)

    return call


def test_the_past_is_stored_once_under_its_own_dates(backfill, home, memory, user):
    original = (home / "state.db").read_bytes()
    planned = backfill("--dry-run")
    assert planned["users"] == {user: 2, f"telegram:{user}": 1}
    assert planned["skipped"] == {"undone": 1, "copy": 2, "automatic": 1, "shared_thread": 1}
    assert memory.stats(user_id=user)["memories"] == 0

    assert backfill()["added"] == 3
    rows = memory.get_all(user_id=user, include_history=True)["results"]
    assert [(row["memory"], row["valid_from"][:7], (row["valid_to"] or "")[:7]) for row in rows] == [
        ("I live in Lisbon.", "2023-03", "2024-05"),
        ("I moved to Porto.", "2024-05", ""),
    ]
    memory.delete(rows[1]["id"])
    assert backfill()["added"] == 0
    assert (home / "state.db").read_bytes() == original


def test_a_profile_gets_its_own_sessions_from_a_gateway_that_serves_several(backfill, home, user):
    (home / "profiles" / "work").mkdir(parents=True)
    assert backfill("--dry-run", "--profile", "work")["users"] == {f"profile/work/slack:{user}": 1}


def test_a_model_is_called_only_when_it_is_named(backfill, monkeypatch):
    assert "needs MGE_LLM_BASE_URL" in backfill("--model", "small")
    with ScriptedLLM(default=labelling_all) as server:
        monkeypatch.setenv("MGE_LLM_BASE_URL", server.base_url)
        monkeypatch.setenv("MGE_LLM_MODEL", "large")
        assert backfill()["added"] == 3
        assert server.requests == []
        backfill("--model", "small")
        assert {body["model"] for body in server.chat_bodies} == {"small"}
        server.requests.clear()
        backfill("--model", "small")
        assert server.chat_bodies == []


def test_a_missing_or_foreign_file_gets_one_clear_error(backfill, home):
    (home / "state.db").write_text("not a database " * 20)
    assert "cannot be read as Hermes's history" in backfill()
    (home / "state.db").unlink()
    assert "has recorded no conversation" in backfill()
    assert not (home / "state.db").exists()
