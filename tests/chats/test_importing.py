from contextlib import nullcontext

import pytest

from memgraph_engine.adapters.chats.importer import import_chats
from tests.chats.exports import MARCH_2024, MARCH_2025, as_zip, branched_chatgpt, branched_claude, chatgpt
from tests.scripted_llm import ScriptedLLM, labelling_all


def logged(memory, user):
    return [entry["arguments"]["text"] for entry in reversed(memory.log.list(user_id=user)["results"])]


def test_chats_are_stored_oldest_first_under_their_dates_and_once(mge, memory, user, tmp_path, traces_of):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    private = chatgpt("private", MARCH_2025, "I keep a wombat.", is_do_not_remember=True)
    chats = [chatgpt("key", MARCH_2025 + 9999, f"My token is {secret}"), private, branched_claude(), branched_chatgpt()]
    path = as_zip(tmp_path / "export.zip", {"conversations.json": chats})
    first = mge.json("import-chats", path)
    assert (first["turns"], first["private"], first["added"]) == (4, 1, memory.stats(user_id=user)["memories"])
    before = logged(memory, user)
    assert before[:5] == ["I live in Tromsø.", "It snows there.", "I play the oboe.", "I live in Malmö.", "Lovely."]
    homes = [memory.chat("Where do I live?", user_id=user, reference_date=day)["answer"] for day in ("2024-06", None)]
    assert homes == ["Tromsø", "Malmö"]
    (oboe,) = memory.get_all(user_id=user, filters={"keywords": "oboe"})["results"]
    assert (oboe["created_at"][:10], oboe["agent_id"], oboe["run_id"]) == ("2024-03-09", "chatgpt", "tree")
    assert traces_of("Narvik") == traces_of("wombat") == traces_of(secret) == []

    memory.delete(oboe["id"])
    longer = chatgpt("key", MARCH_2025 + 9999, f"My token is {secret}", "Keep it safe.", "I own a kayak.")
    second = mge.json("import-chats", as_zip(path, {"conversations.json": [longer, *chats[1:]]}))
    assert (second["already_here"], second["added"]) == (4, 1)
    assert logged(memory, user) == [text for text in before if "oboe" not in text] + ["I own a kayak."]


def test_an_import_that_was_stopped_goes_on(memory, user, tmp_path):
    def stop(done):
        raise KeyboardInterrupt

    def run(on_storing):
        def progress(label, total):
            return nullcontext(on_storing if total else int)

        return import_chats(memory, path, user, dry_run=False, progress=progress)

    chats = [chatgpt(f"c{number}", MARCH_2024 + number, f"thanks {number}") for number in range(40)]
    path, counts = as_zip(tmp_path / "export.zip", {"conversations.json": chats}), []
    with pytest.raises(KeyboardInterrupt):
        run(stop)
    assert (run(counts.append)["already_here"], counts) == (32, [32, 40])
    assert logged(memory, user) == [f"thanks {number}" for number in range(40)]


def test_a_model_reads_only_when_it_is_named_in_few_calls_and_once(mge, memory, user, tmp_path, monkeypatch):
    chats = [chatgpt(f"c{number}", MARCH_2024 + number, f"Shelf {number} has the jam") for number in range(40)]
    path = as_zip(tmp_path / "export.zip", {"conversations.json": chats})
    with ScriptedLLM(default=labelling_all) as server:
        monkeypatch.setenv("MGE_LLM_BASE_URL", server.base_url)
        for options, calls in (([], 0), (["--model", "small"], 2), (["--model", "small"], 2)):
            mge.json("import-chats", path, *options)
            assert len(server.chat_bodies) == calls
    assert {row["label"] for row in memory.get_all(user_id=user)["results"]} == {"a note"}
