"""The standing memories while the engine cannot be asked."""

import os
import socket
import time
from contextlib import contextmanager

import pytest

from memgraph_engine import Memory, standing_copies
from memgraph_engine.adapters.hosting import address
from tests.hooks.harness import run_hook

RULE = "Never book me on a red-eye flight."


@pytest.fixture
def here(neo4j_settings, home):
    """Another process that shares the home, as the command line does."""
    with Memory(neo4j_settings.model_copy(update={"home": home})) as memory:
        yield memory


@contextmanager
def silence(home):
    working = address.find(home)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address.publish(home, address.Address(f"http://127.0.0.1:{silent.getsockname()[1]}", os.getpid(), "key"))
        try:
            yield
        finally:
            address.publish(home, working)


def traces(home, words):
    return [path for path in (home / "standing").rglob("*.json") if words in path.read_text()]


def test_a_rule_told_in_passing_reaches_the_first_prompt_of_an_outage_once(claude, neo4j_env, home, user):
    session = claude("trips")
    session.start()
    session.say("From now on, always answer me in British English.")
    environment = {**neo4j_env, "MGE_USER_ID": user}
    event = claude("trips").event("UserPromptSubmit", prompt="/help")
    with silence(home):
        first, second = (run_hook(environment, event, "claude-code", 0.1, home)[0] for _ in range(2))
        other, _ = run_hook(environment | {"MGE_USER_ID": "another"}, event, "claude-code", 0.1, home)
    assert "British English" in first["hookSpecificOutput"]["additionalContext"]
    assert "only the standing memories" in first["systemMessage"]
    assert second == {}
    assert "hookSpecificOutput" not in other


@pytest.mark.parametrize(
    "remove",
    [
        lambda memory, memory_id, user: memory.delete(memory_id),
        lambda memory, memory_id, user: memory.delete_all(user_id=user),
        lambda memory, memory_id, user: memory.update(memory_id, standing=False),
        lambda memory, memory_id, user: memory.update(memory_id, "Book me on any flight."),
    ],
)
def test_the_copy_follows_every_write(here, home, user, remove):
    here.standing.keep_copy(user_id=user)
    rule = f"{RULE} ({user})"
    (written,) = here.add(rule, user_id=user, infer=False, standing=True)["results"]
    assert standing_copies.find(here.settings, user_id=user, max_chars=3000, lane=None).ids == (written["id"],)
    assert traces(home, rule)
    remove(here, written["id"], user)
    assert traces(home, rule) == []


def test_a_copy_is_not_used_once_a_line_of_it_has_expired(here, user, monkeypatch):
    here.add(RULE, user_id=user, infer=False, standing=True, expiration_date="2200-01-01")
    here.standing.keep_copy(user_id=user)
    view = {"user_id": user, "max_chars": 3000, "lane": None}
    assert RULE in standing_copies.find(here.settings, **view).text
    monkeypatch.setattr(standing_copies, "clock", lambda: time.time_ns())
    assert standing_copies.find(here.settings, **view).text == ""
