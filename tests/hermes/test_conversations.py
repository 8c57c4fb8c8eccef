"""Conversations inside one living Hermes: slash commands, tools, the host's model, a gateway's users and profiles."""

import json
from dataclasses import asdict

from memgraph_engine.adapters.hermes.backfill import read_history, store_history
from memgraph_engine.adapters.hermes.config import Config, Home, load_config
from memgraph_engine.adapters.inbox import Inbox
from tests.hermes.harness import Prompt
from tests.scripted_llm import Reply, labelling_all


def remembered(memory, user):
    return [row["memory"] for row in memory.get_all(user_id=user)["results"]]


def tool_result(model, text):
    return json.loads(Prompt.of(model, text).content("tool")[-1])


def extraction_requests(model):
    return [body for body in model.chat_bodies if "fits this schema" in str(body["messages"][0])]


def test_recall_follows_the_current_message_and_is_absent_when_nothing_is_relevant(driver, memory, user):
    memory.add("I take the 7:40 train to Leeds every day.", user_id=user)
    memory.add("I am allergic to peanuts.", user_id=user, standing=False)
    driver("agent", "chat", user, platform="cli")

    trains, allergies = driver.say("chat", "Which train do I take?"), driver.say("chat", "What am I allergic to?")
    assert "7:40" in trains.recalled
    assert "peanuts" not in trains.whole
    assert "peanuts" in allergies.recalled
    assert "7:40" not in allergies.recalled
    assert driver.say("chat", "Explain photosynthesis.").recalled == ""


def test_a_rule_is_in_the_system_prompt_and_in_no_turn_also_after_compaction(driver, memory, user):
    memory.add("Never push straight to main; open a pull request instead", user_id=user)
    driver("terminal", "chat", user)
    first = driver.say("chat", "The fix looks good, push it to main")
    memory.add("Always answer in metric units", user_id=user)
    second, third = driver.say("chat", "Go on."), driver.say("chat", "And then?")
    assert ("pull request" in first.system, first.whole.count("pull request")) == (True, 1)
    assert (second.system, "metric" in second.recalled, "metric" in third.recalled) == (first.system, True, False)
    driver("slash", "chat", "/compress")
    compacted = driver.say("chat", "Push that to main too.")
    assert (compacted.whole.count("pull request"), compacted.whole.count("metric")) == (1, 1)


def test_recall_keeps_to_its_budget_and_both_switches_work(driver, memory, user):
    memory.add_facts(
        {"subject": "user", "predicate": "plays", "object": f"oboe {n}", "user_id": user} for n in range(9)
    )
    driver.hermes.configure(budget=250, capture=False)
    driver("agent", "chat", user, platform="cli")
    assert 0 < len(driver("hook", "chat", "prefetch", "Which oboe do I play?")) <= 250
    driver.say("chat", "I live in Lisbon.")
    driver("close", "chat")
    assert len(remembered(memory, user)) == 9

    driver.hermes.configure(recall=False)
    driver("agent", "chat", user, platform="cli")
    assert "oboe 1" not in driver.say("chat", "I live in Porto. Which oboe do I play?").whole
    driver("close", "chat")
    assert "I live in Porto." in remembered(memory, user)[-1]


def test_a_fact_is_shown_once_in_a_conversation_until_it_leaves_the_context(driver, memory, user):
    memory.add("I play the oboe.", user_id=user)

    def is_recalled():
        return "oboe" in driver.say("chat", "What do I play?").recalled

    session = driver("terminal", "chat", user)
    assert is_recalled()
    assert not is_recalled()
    driver("close", "chat")
    driver("terminal", "chat", user, resume=session)
    assert not is_recalled()
    driver("slash", "chat", "/branch")
    assert not is_recalled()
    driver("slash", "chat", "/new")
    assert is_recalled()
    driver("slash", "chat", "/undo")
    assert is_recalled()
    for number in range(5):
        driver.say("chat", f"Count to {number}?\n```\n{'1 2 3 4 5 6 ' * 2000}\n```")
    driver("slash", "chat", "/compress")
    assert is_recalled()


def test_undo_takes_a_turn_back_and_a_backfill_adds_nothing_to_what_was_captured(driver, memory, user, traces_of):
    session = driver("terminal", "chat", user)
    driver.say("chat", "I live in Lisbon.")
    driver.say("chat", "I moved to Quarteira.")
    driver("hook", "chat", "handle_tool_call", "memory_status", {})
    assert remembered(memory, user) == ["I moved to Quarteira."]

    driver("slash", "chat", "/undo")
    driver("hook", "chat", "handle_tool_call", "memory_status", {})
    assert remembered(memory, user) == ["I live in Lisbon."]
    assert [trace for trace in traces_of("Quarteira") if user in str(trace)] == []

    driver.say("chat", "I moved to Quarteira.")
    driver("slash", "chat", "/branch")
    driver("close", "chat")
    assert remembered(memory, user) == ["I moved to Quarteira."]

    history = read_history(Home(driver.hermes.home), Config(), user)
    turns = [turn for turn in history.turns if "Quarteira" in turn.exchange.said or turn.exchange.session_id == session]
    assert [turn.exchange.said for turn in turns] == ["I live in Lisbon.", "I moved to Quarteira."]
    assert store_history(memory, turns, progress=lambda _: None) == 0
    assert memory.stats(user_id=user)["turns"] == 2


def test_the_model_adds_searches_and_forgets_through_the_tools(driver, model, memory, user, traces_of):
    driver("agent", "chat", user, platform="cli")
    model.queue(Reply(tool_calls=[("memory_add", {"text": "Quillfeather fixes my boiler."})]))
    offered = [tool["function"]["name"] for tool in driver.say("chat", "Save that.").body["tools"]]
    assert {"memory_add", "memory_search", "memory_forget", "memory_handoff"} <= set(offered)
    assert "memory_query" not in offered

    model.queue(Reply(tool_calls=[("memory_search", {"query": "boiler"})]))
    driver.say("chat", "Look it up.")
    (found,) = tool_result(model, "Look it up.")["results"]
    assert found["memory"] == "Quillfeather fixes my boiler."

    model.queue(Reply(tool_calls=[("memory_forget", {"id": found["id"]})]), "Quillfeather is forgotten.")
    driver.say("chat", "Forget that Quillfeather fixes my boiler.")
    assert "error" not in tool_result(model, "Forget that")
    driver("close", "chat")
    assert traces_of("Quillfeather") == []


def proposal(body):
    if "fits this schema" not in str(body["messages"][0]):
        return "Okay."
    found = labelling_all(body)
    found["memories"][0]["claims"] = [{"subject": "user", "predicate": "sails", "object": "Marigold"}]
    return found


def predicates(memory, user):
    return {claim["predicate"] for row in memory.get_all(user_id=user)["results"] for claim in row["claims"]}


def test_the_hosts_model_reads_a_conversation_once_at_its_end_and_only_if_allowed(driver, model, memory, user):
    model.default = proposal
    driver("agent", "chat", user, platform="cli")
    driver.say("chat", "I play the oboe.")
    driver("close", "chat")
    assert extraction_requests(model) == []

    driver.hermes.configure(host_model=True)
    driver("agent", "chat", user, platform="cli")
    driver.say("chat", "Weekends? Out on the Marigold, sails up. My password is hunter2hunter2")
    driver.say("chat", "I live in Lisbon.")
    assert extraction_requests(model) == []
    driver("close", "chat")
    (request,) = extraction_requests(model)
    assert request["model"] == "scripted"
    assert "Marigold" in str(request)
    assert "Lisbon" in str(request)
    assert "hunter2" not in str(request)
    assert "sails" in predicates(memory, user)
    assert driver("warnings") == []


def test_a_model_that_fails_leaves_the_local_reading_and_one_warning(driver, memory, user):
    driver.hermes.configure(host_model=True)
    driver("agent", "chat", user, platform="cli")
    driver.say("chat", "I live in Lisbon.")
    driver("close", "chat")
    assert remembered(memory, user) == ["I live in Lisbon."]
    (warning,) = driver("warnings")
    assert "tried again later" in warning


def test_turns_of_an_agent_that_was_dropped_are_read_by_the_next(driver, model, memory, user):
    model.default = proposal
    driver.hermes.configure(host_model=True)
    session = driver("agent", "chat", "nobody", platform="telegram", user_id=user, chat_type="dm")
    driver.say("chat", "Weekends? Out on the Marigold, sails up.")
    driver("agent", "chat", "nobody", platform="telegram", user_id=user, chat_type="dm", session_id=session)
    driver("close", "chat")
    assert "sails" in predicates(memory, f"telegram:{user}")


def test_users_groups_session_keys_and_profiles_stay_apart(driver, installed, user):
    work = driver.hermes.home / "profiles" / "work"
    driver.hermes.adopt_plugin(installed.plugin, work)
    (work / ".env").write_text(f"MGE_NEO4J_PASSWORD={driver.hermes.variables['MGE_NEO4J_PASSWORD']}\n")
    group = {"platform": "telegram", "chat_type": "group", "chat_id": "-100"}
    places = {
        "leek": {"platform": "cli"},
        "miso": {"platform": "cli", "home": str(work)},
        "onion": {"platform": "telegram", "user_id": user, "chat_type": "dm"},
        "tomato": {"platform": "discord", "user_id": user, "chat_type": "dm"},
        "lentil": {**group, "user_id": user},
        "pumpkin": {**group, "user_id": f"{user}-2"},
        "barley": {"platform": "api_server", "gateway_session_key": f"{user}-a"},
        "carrot": {"platform": "api_server", "gateway_session_key": f"{user}-b"},
    }
    for soup, origin in places.items():
        driver("agent", "chat", user, **origin)
        driver.say("chat", f"My favourite soup is {soup}.")
    for soup, origin in places.items():
        driver("agent", "chat", user, **origin)
        recalled = driver.say("chat", "What is my favourite soup?").recalled
        assert [other for other in places if other in recalled] == [soup]


def test_a_cron_job_is_not_captured_and_a_subagents_result_is(driver, memory, user):
    driver.hermes.configure(my_accounts="cron")
    driver("agent", "job", user, platform="cron")
    driver.say("job", "I live in Lisbon.")
    driver("close", "job")
    assert remembered(memory, user) == []

    driver("agent", "chat", user, platform="cli")
    driver("hook", "chat", "on_delegation", "Find the ferry times", "The ferry leaves at 9.", child_session_id="c")
    driver("close", "chat")
    (row,) = memory.get_all(user_id=user)["results"]
    assert (row["role"], row["kind"]) == ("assistant", "episodic")
    assert "The ferry leaves at 9." in row["memory"]


def test_the_built_in_files_are_mirrored_whoever_edits_them(driver, model, memory, user):
    driver("agent", "chat", user, platform="cli")
    model.queue(Reply(tool_calls=[("memory", {"action": "add", "target": "user", "content": "User works at Acme."})]))
    driver.say("chat", "Go ahead.")
    driver("hook", "chat", "handle_tool_call", "memory_status", {})
    (row,) = memory.get_all(user_id=user)["results"]
    assert (row["memory"], row["metadata"]) == ("User works at Acme.", {"source": "USER.md"})
    assert "works_at" in predicates(memory, user)

    by_hand = driver.hermes.home / "memories" / "MEMORY.md"
    by_hand.write_bytes("\ufeffThe NAS is in the attic.\r\n§\r\nBackups run on Sundays.\r\n".encode())
    model.queue(Reply(tool_calls=[("memory", {"action": "remove", "target": "user", "old_text": "Acme"})]))
    driver.say("chat", "Go ahead.")
    driver("close", "chat")
    assert remembered(memory, user) == ["The NAS is in the attic.", "Backups run on Sundays."]

    by_hand.unlink()
    driver("agent", "chat", user, platform="cli")
    assert remembered(memory, user) == []


def test_the_desktop_panel_offers_every_setting_with_its_true_default(driver, tmp_path):
    defaults = driver("panel")
    assert set(defaults) == set(asdict(Config()))
    home = Home(tmp_path)
    home.ours.mkdir()
    home.config_file.write_text(json.dumps(defaults))
    assert load_config(home) == Config()


def test_an_erasure_from_outside_leaves_the_words_only_in_hermes_own_record(driver, neo4j_settings, memory, user):
    home = Home(driver.hermes.home)
    inbox = Inbox(home.inbox)
    inbox.add([{"role": "user", "content": "Wexcombe is my vet."}], key=user, user_id=user, kind="unheard of")
    driver("agent", "chat", user, platform="cli")
    driver.say("chat", "Wexcombe fixes my boiler.")
    driver("close", "chat")
    assert (remembered(memory, user), len(inbox.failed())) == (["Wexcombe fixes my boiler."], 1)

    memory.delete_all(user_id=user)
    files = [path for folder in (home.ours, neo4j_settings.home) for path in folder.rglob("*") if path.is_file()]
    assert [path for path in files if path.suffix != ".lock" and b"Wexcombe" in path.read_bytes()] == []
    logged = [line for path in home.root.glob("logs/*.log") for line in path.read_text(errors="replace").splitlines()]
    assert [line for line in logged if "Wexcombe" in line and "memgraph" in line] == []
