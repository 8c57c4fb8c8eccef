"""The examples in the docs of the last release still run. It needs that commit, so a clone with its history."""

import json
import os
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import typer

from memgraph_engine.adapters.cli import app
from tests.writing.checks import texts

RELEASE = "122fbad"
ROOT = Path(__file__).parents[2]
PRELUDE = "from memgraph_engine import Memory\nmemory = Memory()\n"
# Blocks that are another library's code, or the outline of a class.
NOT_OURS = ("standardwebhooks", "MemoryClient", "m.get_all(", "class My", '{"user_id": "ana", "priority"')
# These change a host, serve until they are stopped, need a data set or stop the suite's Neo4j. They are only parsed.
NOT_RUN = {"install", "backfill", "serve", "mcp", "browse", "eval", "db", "doctor"}


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout


def read(page):
    return git("show", f"{RELEASE}:{page}")


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)
    return [block for block in found if not any(mark in block for mark in NOT_OURS)]


def commands(page):
    return re.findall(r"^(?: {4}|uv run )?mge ([a-z].*)$", read(page), re.MULTILINE)


PAGES = ["README.md", *(name for name in git("ls-tree", "--name-only", RELEASE, "docs/").split() if name[-3:] == ".md")]


@pytest.fixture
def run(neo4j_env, empty_store, tmp_path):
    def output_of(*command):
        done = subprocess.run([sys.executable, *command], env=neo4j_env, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, (command, done.stderr)
        return done.stdout

    return output_of


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_the_python_runs_and_prints_what_it_promised(run, memory, page):
    memory.add_fact("me", "sister", "Ana", user_id="me")
    script = "\n".join(blocks(page, "python"))
    promised = re.findall(r"^\s*print.*  # (.*)$", script, re.MULTILINE)
    printed = run("-c", PRELUDE + script).splitlines()
    assert printed[: len(promised)] == promised


def test_the_two_clocks_give_the_same_towns(memory, empty_store):
    lines = [line.partition("  # ") for line in blocks("docs/time.md", "python")[0].splitlines() if line]
    answers = [(eval(call, {"memory": memory}), promise) for call, _, promise in lines]
    assert [texts(found) for found, town in answers if town] == [
        [f"Ana lives in {town.partition(':')[0]}"] for _, town in answers if town
    ]


def test_the_cypher_finds_what_holds(memory, cypher, empty_store):
    for town in ("Oslo", "Lima"):
        memory.add_fact("Ana", "lives_in", town, user_id="me")
    (query,) = blocks("docs/graph.md", "cypher")
    assert [list(row.values()) for row in cypher(query)] == [["Ana", "lives_in", "Lima"]]


@pytest.fixture
def stand_ins(memory, empty_store, tmp_path):
    """The files that the commands name, and a value for each of their placeholders."""
    (tmp_path / "handbook").mkdir()
    (tmp_path / "handbook/leave.md").write_text("# Leave\nEveryone gets 27 days of holiday.")
    (tmp_path / "export.json").write_text(json.dumps([{"id": "1", "memory": "Keeps bees", "user_id": "ana"}]))
    (tmp_path / "terms.yaml").write_text(blocks("docs/knowledge.md", "yaml")[0])
    with closing(sqlite3.connect(tmp_path / "shop.db")) as shop:
        shop.executescript("CREATE TABLE regions (id); CREATE TABLE orders (total, region REFERENCES regions (id));")
    (added,) = memory.add_fact("me", "likes", "tea", user_id="me")["results"]
    memory.transfer.export_file(tmp_path / "backup.jsonl")
    return {
        "ID": added["id"],
        "postgresql+psycopg://reader@localhost/shop": "sqlite:///shop.db",
        "~/memgraph-backup-*/memories.jsonl": os.fspath(tmp_path / "backup.jsonl"),
    }


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_the_commands_run_and_answer_as_promised(run, stand_ins, page):
    for line in commands(page):
        words = [stand_ins.get(word, word) for word in shlex.split(line.removesuffix("&"), comments=True)]
        if words[0] in NOT_RUN:
            parse(words)
            continue
        printed = run("-m", "memgraph_engine.adapters.cli", *words)
        if words[0] == "ask" and "  # " in line:
            assert line.partition("  # ")[2] in printed.splitlines()[0]


def parse(words):
    command = typer.main.get_command(app.build())
    while words and words[0] in getattr(command, "commands", ()):
        command = command.commands[words.pop(0)]
    options = {name for parameter in command.params for name in parameter.opts}
    assert command.name != "mge"
    assert {word for word in words if word.startswith("--")} <= options
