"""Background reading through each host's own program."""

import json
import time

import pytest

from memgraph_engine.adapters.hooks.client import Letter, deliver
from tests.hooks.harness import SECONDS, run_hook, stop_server, wait_until
from tests.programs.harness import claude_says
from tests.scripted_llm import labelling_all


@pytest.fixture
def home(tmp_path):
    """The shared process must start in the host's environment, which has the way to the scripted model."""
    yield tmp_path / "engine"
    stop_server(tmp_path / "engine")


def is_reading(body):
    return "fits this schema" in json.dumps(body)


def start(host, home):
    run_hook(host.env, {"hook_event_name": "SessionStart"}, "claude-code", SECONDS, home)


def the_reading(model, memory, user):
    wait_until(lambda: any(row["label"] == "a note" for row in memory.get_all(user_id=user)["results"]))
    (body,) = [request.body for request in model.requests if is_reading(request.body)]
    assert not body.get("tools")
    assert "Long-term memory" not in json.dumps(body)
    assert len(memory.log.list(user_id=user)["results"]) == 2
    return json.dumps(body)


def test_claude_code_reads_an_ended_conversation_with_no_tool_hook_file_or_record(claude, home, memory, model, user):
    claude.mge("install", "claude-code", "--yes", "--host-model")
    (claude.folder / ".claude" / "CLAUDE.md").write_text("Answer in Klingon.")
    (notes := claude.folder / "notes.txt").write_text("marmalade")
    start(claude, home)
    model.default = lambda body: claude_says(json.dumps(labelling_all(body)) if is_reading(body) else "Okay.")
    claude.run("-p", f"I live in Lisbon and keep my notes in @{notes} these days.")
    sent = the_reading(model, memory, user)
    assert [word in sent for word in ("Lisbon", "Klingon", "marmalade")] == [True, False, False]
    assert len(list((claude.folder / ".claude" / "projects").rglob("*.jsonl"))) == 1


def test_openclaw_reads_an_ended_conversation_with_no_tool_or_hook(openclaw, home, memory, model, user):
    openclaw.mge("install", "openclaw", "--yes", "--host-model")
    start(openclaw, home)
    model.default = lambda body: labelling_all(body) if is_reading(body) else "Okay."
    openclaw.run("agent", "--local", "--agent", "main", "--message", "I live in Lisbon.")
    (row,) = wait_until(lambda: memory.get_all(user_id=user)["results"])
    # Only a gateway ends sessions.
    deliver(str(home), Letter("openclaw", {"kind": "end", "session_id": row["run_id"]}, time.time(), SECONDS))
    assert "Lisbon" in the_reading(model, memory, user)
