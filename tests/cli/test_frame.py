import json
import os
import re
import socket
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
import typer

from memgraph_engine.adapters.cli import app

MGE = [sys.executable, "-m", "memgraph_engine.adapters.cli"]
MANUAL = Path(__file__).parents[2] / "docs" / "reference.md"


def commands(group=None, path="mge"):
    for name, command in getattr(group or typer.main.get_command(app.build()), "commands", {}).items():
        if not command.hidden:
            yield f"{path} {name}", command
            yield from commands(command, f"{path} {name}")


@pytest.fixture
def closed_port():
    """Bound and not listening, so that nothing else can answer there."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def test_every_command_and_option_has_help():
    found = dict(commands())
    assert "mge db start" in found
    assert [name for name, command in found.items() if not command.help] == []
    options = [(name, one) for name, command in found.items() for one in command.params if one.opts[0].startswith("-")]
    assert [(name, option.name) for name, option in options if not option.hidden and not option.help] == []


def test_every_command_is_in_the_manual():
    manual = MANUAL.read_text(encoding="utf-8")
    assert [name for name, _ in commands() if not re.search(rf"{name}(?![\w-])", manual)] == []


def test_help_imports_no_engine():
    done = subprocess.run([sys.executable, "-X", "importtime", *MGE[1:], "--help"], capture_output=True, text=True)
    assert "import-mem0" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"neo4j", "numpy", "pydantic", "rich", "spacy", "onnxruntime", "yaml", "fastapi", "mcp"}


def test_version(mge_alone):
    assert mge_alone.text("--version") == f"memgraph-engine {metadata.version('memgraph-engine')}\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["serch"], "No such command"),
        (["search"], "mge search --help"),
        (["search", "x", "--top-k", "many"], "--top-k"),
        (["search", "x", "--as-of", "soonish"], "cannot be read as a time"),
        (["search", "x", "--filters", "{topic}"], "--filters is not JSON"),
        (["add", "x", "--metadata", "[1]"], "--metadata must be a JSON object"),
        (["add", " "], "empty"),
        (["add", "x", "--kind", "odd"], "kind must be"),
        (["add", "x", "--valid-from", "2024", "--valid-to", "2023"], "before valid_from"),
        (["add", "x", "--user-id", ""], "user_id is empty"),
        (["reset"], "add --yes"),
        (["delete-all", "--any-user"], "--agent-id or --run-id"),
        (["import-mem0"], "Name a file"),
    ],
)
def test_bad_input_is_one_line_and_starts_nothing(mge_alone, tmp_path, arguments, cause):
    assert cause in mge_alone(*arguments).error
    assert list(tmp_path.iterdir()) == []


def test_an_unreachable_server_is_one_line_with_no_driver_noise(closed_port):
    environment = {**os.environ, "MGE_NEO4J_URI": f"neo4j://127.0.0.1:{closed_port}"}
    done = subprocess.run([*MGE, "list"], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    assert "cannot be reached" in line


def test_a_bug_is_one_line_unless_a_traceback_is_asked_for(mge_alone, monkeypatch):
    monkeypatch.setattr("memgraph_engine.Memory.stats", lambda *_, **__: 1 / 0)
    outcome = mge_alone("stats")
    assert (outcome.code, len(outcome.err.splitlines())) == (1, 1)
    assert "ZeroDivisionError" in outcome.err
    monkeypatch.setenv("MGE_TRACEBACK", "1")
    with pytest.raises(ZeroDivisionError):
        mge_alone("stats")


def test_markup_and_terminal_escapes_stay_text(mge):
    text = "[bold red]loud[/] \x1b[2J\x1b]0;title\x07 \x9b31m \u202eback"
    mge.text("add-fact", "sign", "reads", "loud", "--text", text)
    (held,) = mge.json("review")["results"]
    shown = mge.text("review") + mge.text("review", "accept", held["id"]) + mge.text("list")
    assert shown.count(r"[bold red]loud[/] \x1b[2J\x1b]0;title\x07 \x9b31m \u202eback") == 3
    as_json = mge.text("list", "--json")
    assert not set(as_json) & set("\x1b\x07\x9b\u202e")
    assert json.loads(as_json)["results"][0]["memory"] == text


def test_a_console_that_is_not_utf8(memory, neo4j_env, user):
    memory.add_fact("cat", "named", "もち ☕ café", user_id=user)
    environment = {**neo4j_env, "PYTHONIOENCODING": "cp1252", "MGE_USER_ID": user}
    words, as_json = (
        subprocess.run([*MGE, "list", *options], env=environment, capture_output=True, check=True).stdout
        for options in ([], ["--json"])
    )
    assert r"\u3082\u3061 \u2615 café" in words.decode("cp1252")
    assert json.loads(as_json)["results"][0]["memory"] == "cat named もち ☕ café"


def test_a_reader_that_stops_early_causes_no_noise():
    with subprocess.Popen([*MGE, "--version"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_doctor_on_a_new_machine_downloads_and_starts_nothing(mge_alone, tmp_path):
    checks = {check["name"]: check for check in mge_alone.json("doctor")["results"]}
    assert "First use downloads" in checks["models"]["detail"]
    assert "Not tried" in checks["connection"]["detail"]
    assert "is stopped" in mge_alone.text("db", "status")
    assert not (tmp_path / "cache").exists()
    assert not (tmp_path / "home").exists()
    assert mge_alone.text("db", "stop") == "Neo4j was not running.\n"


@pytest.mark.parametrize(
    ("variable", "value", "failing", "said"),
    [
        ("MGE_NEO4J_PASSWORD", "not-it", "connection", "refused the user or password"),
        ("MGE_NEO4J_PASWORD", "x", "settings", "Did you mean MGE_NEO4J_PASSWORD?"),
        ("MGE_HEAP_MB", "lots", "settings", "MGE_HEAP_MB"),
        ("MGE_ONTOLOGY", "missing.toml", "ontology", "unset MGE_ONTOLOGY"),
        ("MGE_EMBEDDER_MODEL", "someone/another-model", "embedder", "not by someone/another-model"),
    ],
)
def test_doctor_names_the_fault_and_a_remedy(mge, monkeypatch, variable, value, failing, said):
    mge.text("add-fact", "Ana", "likes", "tea")
    assert mge.json("doctor")["ok"]
    monkeypatch.setenv(variable, value)
    outcome = mge("doctor", "--json")
    (fault,) = [check for check in json.loads(outcome.out)["results"] if not check["ok"]]
    assert (outcome.code, fault["name"]) == (1, failing)
    assert fault["remedy"]
    assert said in fault["detail"] + fault["remedy"]


def test_doctor_sees_a_newer_schema_and_migrates_no_older_one(mge, cypher):
    (store,) = cypher("MATCH (store:MemStore) RETURN store.schema_version AS version")
    try:
        cypher("MATCH (store:MemStore) SET store.schema_version = 999")
        assert "Upgrade memgraph-engine" in mge("doctor").out
        cypher("MATCH (store:MemStore) SET store.schema_version = 0")
        assert "the next use brings it to" in mge.text("doctor")
        assert cypher("MATCH (store:MemStore) RETURN store.schema_version AS version") == [{"version": 0}]
    finally:
        cypher("MATCH (store:MemStore) SET store.schema_version = $version", **store)


def test_another_server_is_neither_started_nor_stopped(mge, memory):
    assert mge.json("db", "status")["state"] == "external"
    assert "MGE_NEO4J_URI is set" in mge("db", "start").error
    assert "MGE_NEO4J_URI is set" in mge("db", "stop").error
    with memory.server.hold():
        assert memory.server.status()["holds"] == 0


def test_a_hold_counts_until_it_is_released(tmp_path):
    from memgraph_engine import Memory

    server = Memory({"home": tmp_path}).server
    with server.hold():
        assert (server.status()["holds"], server.status()["state"]) == (1, "stopped")
    assert server.status()["holds"] == 0
