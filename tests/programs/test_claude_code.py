import json
import os
import sysconfig

from tests.hermes.harness import REPOSITORY
from tests.hooks.harness import stop_server, wait_for_inbox, wait_until
from tests.programs.harness import FIFTY_PROMPTS, IN_PASSING, claude_says

REPLY = "The flaky test came from a race in the scheduler, which a lock now prevents."
FORGET = "mcp__plugin_memgraph_memory__memory_forget"


def test_it_validates_installs_remembers_and_uninstalls(claude, home, memory, user):
    settings = claude.folder / ".claude" / "settings.json"
    settings.parent.mkdir()
    settings.write_text(before := '{\n  "cleanupPeriodDays": 60\n}\n')
    claude.mge("install", "claude-code", "--yes")
    copy = settings.with_name("memgraph-plugin")
    for folder in (REPOSITORY, REPOSITORY / "adapters" / "claude_code" / "plugin", copy, copy / "memgraph"):
        assert "Validation passed" in claude.run("plugin", "validate", "--strict", folder).stdout

    claude.say("The database is Postgres. I live in Lisbon.", reply=REPLY)
    wait_for_inbox(home)
    elsewhere = claude.say("What is the database?", project="birch")
    assert "lives in: Lisbon" in elsewhere
    assert "Postgres" not in elsewhere
    assert "scheduler" in claude.say("Why was the test flaky?")
    claude.say("/compact", "--continue", reply="A summary.")
    compacted = claude.say("Go on.", "--continue")
    assert "flaky" not in compacted
    assert "The database is Postgres." in compacted
    wait_for_inbox(home)

    stored = memory.stats(user_id=user)
    backfilled = json.loads(claude.mge("backfill", "claude-code", "--json"))
    assert (backfilled["turns"], backfilled["added"], backfilled["warnings"]) == (4, 0, [])
    assert memory.stats(user_id=user) == stored
    claude.mge("backfill", "claude-code", "--user-id", f"{user}-past")
    live, past = ({row["memory"] for row in memory.get_all(user_id=one)["results"]} for one in (user, f"{user}-past"))
    assert live == past == {"The database is Postgres.", "I live in Lisbon.", REPLY}

    claude.mge("uninstall", "claude-code")
    assert settings.read_text() == before
    assert "Lisbon" not in claude.say("Where do I live?")
    assert "memgraph" not in claude.run("plugin", "list").stdout


def test_a_terminal_session_captures_and_gets_a_snapshot_after_clear(claude, home):
    claude.mge("install", "claude-code", "--yes")
    with claude.terminal() as terminal:
        terminal.enter("I live in Lisbon.")
        terminal.wait_for("Okay.")
        assert "lives in: Lisbon" not in claude.asked(0)
        wait_for_inbox(home)
        terminal.enter("/clear")
        terminal.enter("Hello again.")
        wait_until(lambda: "Hello again." in claude.asked(0))
    assert "lives in: Lisbon" in claude.asked(0)
    assert "I live in Lisbon." not in claude.asked(0)
    assert json.loads(claude.mge("backfill", "claude-code", "--dry-run", "--json"))["turns"] >= 1


def test_the_repositorys_marketplace_works_and_its_tools_forget(claude, home, memory, model, user, traces_of):
    claude.env["PATH"] += os.pathsep + sysconfig.get_path("scripts")
    claude.run("plugin", "marketplace", "add", REPOSITORY)
    claude.run("plugin", "install", "memgraph@memgraph-engine")
    (added,) = memory.add("I live in Carvoeirinho.", user_id=user)["results"]
    model.queue(claude_says(tool=FORGET, id=added["id"]))
    reply = "The memory of your home in Carvoeirinho has been erased for good."
    asked = claude.say("I live in Carvoeirinho, but forget that.", "--allowedTools", FORGET, reply=reply)
    assert "forgotten" in asked
    wait_for_inbox(home)
    assert traces_of("Carvoeirinho") == []


def test_it_works_as_usual_when_the_engine_is_broken_or_gone(claude, tmp_path):
    claude.env["MGE_HOME"] = str(tmp_path / "broken")
    claude.mge("install", "claude-code", "--yes")
    claude.env["MGE_HEAP_MB"] = "lots"
    claude.say("I live in Lisbon.", "--output-format", "stream-json", "--verbose", reply="As usual.")
    assert json.loads(claude.last.stdout.splitlines()[-1])["result"] == "As usual."
    assert "did not start" in claude.last.stdout

    hooks = claude.folder / ".claude" / "memgraph-plugin" / "memgraph" / "hooks" / "hooks.json"
    hooks.write_text(hooks.read_text().replace("memgraph_engine.", "uninstalled."))
    claude.say("Hello.", reply="As usual.")
    assert claude.last.stdout.strip() == "As usual."


def test_a_rule_told_in_passing_reaches_the_model_fifty_prompts_and_a_restart_later(claude, home):
    claude.mge("install", "claude-code", "--yes")
    with claude.terminal() as terminal:
        for number, text in enumerate((IN_PASSING, *FIFTY_PROMPTS)):
            # The screen is drawn again with earlier replies, so each has a word of its own.
            since, reply = len(claude.model.requests), f"Okay{number}."
            claude.model.default = lambda _, reply=reply: claude_says(reply)
            terminal.enter(text)
            terminal.wait_for(reply)
            assert text in claude.asked(since)
    wait_for_inbox(home)
    stop_server(home)
    assert "never push straight to main" in claude.say("The fix looks good, ship it.")
