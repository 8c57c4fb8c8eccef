import random

from tests.hooks.harness import wait_for_inbox
from tests.programs.telegram import Telegram
from tests.scripted_llm import Reply

REPLY = "The boiler needs a new pressure valve, which costs about forty euros."


def test_it_captures_calls_tools_keeps_chats_apart_and_uninstalls(openclaw, home, memory, model, user):
    before = openclaw.config.read_bytes()
    openclaw.mge("install", "openclaw", "--yes")
    model.queue(Reply(tool_calls=[("memory_add", {"text": "The user works at Acme."})]), REPLY)
    assert "ADD" in openclaw.say("I live in Lisbon.")
    assert "conflict" not in openclaw.last.stdout + openclaw.last.stderr
    wait_for_inbox(home)
    rows = memory.get_all(user_id=user, agent_id="openclaw")["results"]
    assert {row["memory"] for row in rows} == {"I live in Lisbon.", "The user works at Acme.", REPLY}

    asked = openclaw.say("Where do I live?", "--session-key", f"agent:main:openai-user:{user}")
    assert "Long-term memory" in asked
    assert "Lisbon" not in asked

    openclaw.mge("uninstall", "openclaw")
    assert openclaw.config.read_bytes() == before
    openclaw.run("config", "validate")


def test_a_gateways_senders_are_kept_apart(openclaw, home, memory, model, user):
    ana, bo = random.sample(range(10**8, 10**9), 2)
    memory.add("I live in Oslo.", user_id=user)
    openclaw.mge("install", "openclaw", "--yes")
    with Telegram() as telegram, openclaw.gateway(telegram):

        def say(sender, text, group=None):
            since = len(model.requests)
            telegram.say(sender, text, group)
            wait_for_inbox(home)
            return openclaw.asked(since)

        assert "Oslo" not in say(ana, "I live in Lisbon.")
        assert "lives in: Lisbon" in say(ana, "Where do I live?")
        model.queue(Reply(tool_calls=[("memory_add", {"text": "The user works at Acme."})]))
        assert "Lisbon" not in say(bo, "Where do I live?")
        assert "Lisbon" not in say(ana, "I drive a Volvo. Where do I live?", group=-5)
        assert "Oslo" in openclaw.say("Where do I live?", local=False)

    def told(user_id):
        return " ".join(row["memory"] for row in memory.get_all(user_id=user_id)["results"])

    assert told(f"telegram:{ana}") == "I live in Lisbon."
    assert told(f"telegram:{bo}") == "The user works at Acme."
    assert told(f"telegram/group/-5:{ana}").startswith("I drive a Volvo.")
