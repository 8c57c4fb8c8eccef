import json
from pathlib import Path

import pytest

from memgraph_engine.adapters.claude_code.own_words import own_words
from memgraph_engine.adapters.claude_code.projects import project_of
from tests.recall.test_block import CHATTER, RULES


def texts(memory, user):
    return sorted(row["memory"] for row in memory.get_all(user_id=user)["results"])


def test_a_projects_facts_stay_in_it_and_the_users_follow_them(claude):
    atlas, birch = claude("atlas"), claude("birch")
    atlas.say("The database is Postgres. I live in Lisbon. I switched to Vite. I prefer tabs in this repo.")
    birch.say("The database is SQLite.")

    atlas, birch = claude("atlas"), claude("birch")
    for session, own, other in ((atlas, "Postgres", "SQLite"), (birch, "SQLite", "Postgres")):
        for context in (session.start(), session.say("What is the database?")):
            assert own in context
            assert other not in context
    assert "Lisbon" in birch.say("Where do I live?")
    for word, question in (("Vite", "Do I use Vite?"), ("tabs", "Do I prefer tabs?")):
        assert word in claude("atlas").say(question)
        assert word not in claude("birch").say(question)
    found = birch.tool("memory_search", query="Postgres database")["results"]
    assert ("atlas", "The database is Postgres.") in [(row["project"], row["memory"]) for row in found]


def test_a_memory_is_shown_once_until_the_context_is_emptied(claude, memory, user):
    memory.add("I live in Lisbon.", user_id=user, agent_id="hermes")
    session = claude("cedar")
    assert "lives in: Lisbon" in session.start()
    assert "Lisbon" in session.prompt("Where do I live?")  # Cancelled before its reply.
    assert "Lisbon" in session.say("Where do I live?")
    assert session.prompt("Where do I live?") == ""
    for source in ("compact", "clear"):
        assert "lives in: Lisbon" in session.start(source)
        assert "Lisbon" in session.say("Where do I live?")


def test_rules_come_once_at_the_start_and_after_compaction_and_stay_in_their_project(claude):
    session = claude("fir")
    session.start()
    for text in (*RULES, "btw im allergic to peanuts", *CHATTER):
        session.say(text)
    session = claude("fir")
    for source in ("startup", "compact"):
        standing, _, rest = session.start(source).partition("[End of memory]")
        assert [rule for rule in RULES if rule not in standing] == []
        assert [text for text in CHATTER if f'"{text}"' in standing + rest] == []
        assert "pull request" not in session.prompt("The fix looks good, push it to main")
    elsewhere = claude("gum").start()
    assert ("peanuts" in elsewhere, "prisma" in elsewhere) == (True, False)
    assert claude("gum").tool("memory_standing")["results"][0]["memory"] == "btw im allergic to peanuts"


def test_a_documents_rule_comes_with_the_prompt_that_it_bears_on(claude, memory, user):
    memory.add_knowledge("# Rules\n\nNever edit files under src/generated.", source="CLAUDE.md", user_id=user)
    session = claude("hazel")
    assert "src/generated" not in session.start()
    assert "from the document CLAUDE.md: " in session.say("Can I edit files under src/generated?")


def test_prompts_and_replies_are_kept_and_nothing_else(claude, memory, user):
    session, reply = claude("dune"), "The flaky test came from a race in the scheduler, which a lock now prevents."
    session.say("<ide_selection>I live in Oslo.</ide_selection>I work at Acme. My password is hunter2-x9Lq.", reply)
    session.prompt("<task-notification>I live in Bergen.</task-notification>")
    session.prompt("/review I live in Tromsø.")
    session.prompt("I live in Narvik.", agent_id="subagent")
    rows = memory.get_all(user_id=user)["results"]
    assert {(row["agent_id"], row["run_id"], row["metadata"]["project"]) for row in rows} == {
        ("claude-code", session.id, "dune")
    }
    assert [row["memory"] for row in rows if row["role"] == "assistant"] == [reply]
    assert "I work at Acme." in json.dumps(rows)
    assert [word for word in ("Oslo", "Bergen", "Troms", "Narvik", "hunter2") if word in json.dumps(rows)] == []
    assert "scheduler" not in session.say("Why was the test flaky?")
    assert "scheduler" in claude("dune").say("Why was the test flaky?")


def test_a_turn_that_forgets_leaves_no_trace(claude, memory, user, traces_of):
    session = claude("elm")
    (added,) = session.tool("memory_add", text="The user lives in Quarteirinha.")["results"]
    session.prompt("I live in Quarteirinha, but please forget that.")
    assert session.tool("memory_forget", id=added["id"]) == {"forgotten": added["id"]}
    session.send("PostToolUse", tool_name="mcp__plugin_memgraph_memory__memory_forget")
    session.send("Stop", last_assistant_message="The memory of your home in Quarteirinha has been erased for good.")
    assert traces_of("Quarteirinha") == []
    session.say("I work at Acme.")
    assert texts(memory, user) == ["I work at Acme."]


def test_a_lane_and_the_other_settings_apply(claude, home, memory, user):
    memory.register_lane("cook", user_id=user, persona="personal chef who plans meals and recipes")
    memory.register_lane("code", user_id=user, persona="software engineer for databases and deploys")
    memory.add("My favourite dish is mushroom risotto.", user_id=user)
    config = home / "claude-code" / "config.json"
    config.parent.mkdir(exist_ok=True)
    try:
        config.write_text('{"lane": "code", "capture": false}')
        assert claude("fir").say("What is my favourite dish? I work at Acme.") == ""
        assert "risotto" in claude("fir", MGE_LANE="cook").say("What is my favourite dish?")
        assert texts(memory, user) == ["My favourite dish is mushroom risotto."]
        lost = claude("fir", MGE_LANE="cok")
        assert "no lane 'cok'" in lost.send("UserPromptSubmit", prompt="What is my favourite dish?")["systemMessage"]
        assert lost.send("UserPromptSubmit", prompt="What is my favourite dish?") == {}
        config.write_text('{"recall": false}')
        assert claude("fir").prompt("What is my favourite dish?") == ""
        config.write_text('{"budget": "lots"}')
        assert f"{config}: budget must be" in lost.send("SessionStart")["systemMessage"]
    finally:
        config.unlink()


def test_a_project_is_a_repository_and_two_of_one_name_stay_apart(tmp_path):
    def project(path, **named):
        return project_of(str(tmp_path / path), tmp_path / "home", named)

    for path in ("work/api/.git/worktrees/fix", "work/api/src", "side/api", "fix"):
        (tmp_path / path).mkdir(parents=True)
    (tmp_path / "fix" / ".git").write_text(f"gitdir: {tmp_path / 'work/api/.git/worktrees/fix'}\n")
    assert {project(path) for path in ("work/api/src", "fix", "work/api/.claude/worktrees/gone")} == {"api"}
    assert project("side/api") == "side/api"
    assert project("side/api", **{str(tmp_path / "side"): "hobby"}) == "hobby"
    (tmp_path / "work").rename(tmp_path / "moved")
    assert (project("side/api"), project("moved/api")) == ("side/api", "api")
    assert project(Path.home()) is None


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("[Image #1] We use <b>Vue</b> here.", "We use <b>Vue</b> here."),
        ("/usr/bin/python is too old", "/usr/bin/python is too old"),
        ("/plan move to Postgres", "move to Postgres"),
        ("Hi <system-reminder>I live in Oslo", "Hi"),
        ("<bash-stdout>I live in Oslo</bash-stdout>", ""),
    ],
)
def test_only_the_users_words_are_read(prompt, words):
    assert own_words(prompt) == words
