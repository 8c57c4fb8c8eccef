"""The events of plugin/index.js. The JavaScript itself runs in tests/programs."""

import time
import uuid

import pytest

from memgraph_engine.adapters.hooks.client import Letter, deliver
from memgraph_engine.adapters.openclaw import events
from memgraph_engine.adapters.openclaw.own_words import own_words
from tests.hooks.harness import SECONDS, wait_for_inbox

MAIN = {"session_key": "agent:main:main"}


def letter(user, kind="prompt", **fields):
    event = {"kind": kind, "agent": "main", "session_id": "one", "run_id": uuid.uuid4().hex, **fields}
    return Letter("openclaw", event, time.time(), SECONDS, {"MGE_USER_ID": user})


def test_senders_who_share_a_session_are_kept_apart(home, user):
    def send(sender, text, kind="prompt", **fields):
        answer = deliver(str(home), letter(user, kind, channel=user, sender=sender, text=text, **MAIN, **fields))
        wait_for_inbox(home)
        assert "warning" not in answer
        return answer

    send("ana", "I live in Lisbon.")
    send("ana", "I live in Oslo.", provenance="inter_session")
    for _ in range(2):  # OpenClaw does not replay it.
        own = send("ana", "Where do I live?")
        assert "I live in Lisbon." in own["recalled"]
        assert "lives in: Lisbon" in own["snapshot"]
    assert "Lisbon" not in str(send("bo", "Where do I live?"))
    assert send("bo", "memory_search", "tool", arguments={"query": "Lisbon"}) == {"result": {"results": []}}
    assert "Lisbon" in str(send("ana", "memory_search", "tool", arguments={"query": "Lisbon"}))


@pytest.mark.parametrize(
    ("fields", "user_id", "captures"),
    [
        (MAIN, "me", True),
        ({"session_key": "agent:main:explicit:x", "channel": "webchat", "sender": "openclaw-control-ui"}, "me", True),
        ({**MAIN, "channel": "telegram", "sender": 7}, "me", True),
        ({**MAIN, "channel": "telegram", "sender": "8"}, "telegram:8", True),
        ({**MAIN, "channel": "telegram"}, "telegram/session:agent:main:main", True),
        ({**MAIN, "trigger": "heartbeat"}, "openclaw/session:agent:main:main", False),
        (
            {"session_key": "agent:a:telegram:group:-5:topic:2", "channel": "telegram", "sender": "7"},
            "telegram/group/-5:7",
            True,
        ),
        ({"session_key": "agent:a:subagent:x", "channel": "webchat"}, "webchat/session:agent:a:subagent:x", False),
        (
            {"session_key": "agent:a:openai-user:bo", "channel": "webchat"},
            "webchat/session:agent:a:openai-user:bo",
            True,
        ),
        ({}, "openclaw/session:one", True),
    ],
)
def test_whose_memory_and_lane(tmp_path, fields, user_id, captures):
    settings = {"my_accounts": ["telegram:7"], "lane": "home", "agent_lanes": {"main": "work"}}
    event = events.read(tmp_path, letter("me", text="I live in Lisbon.", settings=settings, **fields))
    assert (event.user_id, event.is_captured) == (user_id, captures)
    assert event.config.lane == ("work" if user_id == "me" else None)


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        (
            'Sender: ⟦openclaw:ctx⟧\n```json\n{"name": "Bo"}\n```\n\n[Mon 2026-03-02 10:00 UTC] I like tea.',
            "I like tea.",
        ),
        ("Chat history: ⟦openclaw:ctx⟧\nBo: I live in Oslo.\n\nI like tea.", "I like tea."),
        ("Bo: I live in Oslo.\n[Current message - respond to this]\nI like tea.", "I like tea."),
        ("System: [10:00] Exec finished.\n\nI like tea.\n\nContext: ⟦openclaw:ctx⟧\nI live in Oslo.", "I like tea."),
        ("[Queued messages while agent was busy]\n\n---\nQueued #1 (from Bo)\nI live in Oslo.", ""),
        ("[Inter-session message] I live in Oslo.", ""),
    ],
)
def test_only_the_senders_words_are_read(prompt, words):
    assert own_words(prompt, in_group=True) == words
