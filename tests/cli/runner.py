"""Runs `mge` in this process, where the models are loaded already."""

import io
import json
import sys
from typing import NamedTuple

import pytest

from memgraph_engine.adapters.cli.app import run


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def error(self):
        """The one line of a failure."""
        assert self.code != 0
        assert self.out == ""
        (line,) = self.err.splitlines()
        assert line.startswith("error: ")
        assert "Unexpected" not in line
        return line


class Runner:
    def __init__(self, capsys, monkeypatch):
        self._capsys, self._monkeypatch = capsys, monkeypatch

    def __call__(self, *arguments, stdin=b""):
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        self._capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *self._capsys.readouterr())

    def text(self, *arguments, **options):
        outcome = self(*arguments, **options)
        assert outcome.code == 0, outcome.err
        return outcome.out

    def json(self, *arguments, **options):
        return json.loads(self.text(*arguments, "--json", **options))


@pytest.fixture
def mge(capsys, monkeypatch, neo4j_env, memory, user):
    """`mge` on the test Neo4j, with this test's own user as MGE_USER_ID."""
    for name, value in (neo4j_env | {"MGE_USER_ID": user}).items():
        if name.startswith("MGE_"):
            monkeypatch.setenv(name, value)
    return Runner(capsys, monkeypatch)


@pytest.fixture
def mge_alone(capsys, monkeypatch, tmp_path):
    """`mge` with an empty home and cache, for what must need neither."""
    monkeypatch.setenv("MGE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("MGE_CACHE_DIR", str(tmp_path / "cache"))
    return Runner(capsys, monkeypatch)
