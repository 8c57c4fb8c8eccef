import json
import tracemalloc

import pytest

from memgraph_engine.adapters.chats import chatgpt, claude
from tests.chats import exports
from tests.chats.exports import MARCH_2024, as_zip, branched_chatgpt, branched_claude

ONE = exports.chatgpt("one", MARCH_2024, "I live in Oslo.", "Noted.")


def said(conversation):
    return [(message.role, message.text) for message in conversation.messages]


def test_chatgpt_gives_what_the_chat_shows_on_the_current_branch():
    read = chatgpt.read(branched_chatgpt())
    assert said(read) == [("user", "I live in Tromsø."), ("assistant", "It snows there."), ("user", "I play the oboe.")]
    assert read.abandoned == 1
    assert said(chatgpt.read(branched_chatgpt() | {"current_node": None})) == [("user", "I live in Narvik.")]


def test_claude_gives_the_named_branch_or_else_the_newest():
    assert said(claude.read(branched_claude())) == [("user", "I live in Malmö."), ("assistant", "Lovely.")]
    named = claude.read(branched_claude() | {"current_leaf_message_uuid": "b"})
    assert (said(named), named.abandoned) == ([("user", "I live in Hull."), ("assistant", "Hull, then.")], 2)


def test_an_older_export_of_claude_is_one_line_of_messages():
    older = branched_claude()
    for message in older["chat_messages"]:
        del message["parent_message_uuid"]
    assert [text for _, text in said(claude.read(older))][::2] == ["I live in Hull.", "I live in Malmö."]


def test_a_zip_a_folder_and_a_file_read_alike(mge_alone, tmp_path):
    first, second = [ONE, branched_chatgpt()], [branched_claude()]
    files = {"x/conversations-000.json": first, "x/conversations-001.json": second, "x/shared_conversations.json": "?"}
    (tmp_path / "conversations.json").write_text(json.dumps(first + second), encoding="utf-16")
    paths = (as_zip(tmp_path / "export.zip", files), tmp_path, tmp_path / "conversations.json")
    assert {mge_alone.text("import-chats", path, "--dry-run") for path in paths} == {
        "Read 4 turns of 3 conversations, from 2024-03-09 to 2025-03-10.\n"
        "  Left out 3 messages on branches that were not kept.\n"
        "Nothing was written.\n"
    }


def test_half_of_an_emoji_does_not_stop_the_reading(mge_alone, tmp_path):
    cut = [exports.chatgpt(name, MARCH_2024, f"I like {half} tea") for name, half in (("a", "\ud83d"), ("b", "\ude00"))]
    path = as_zip(tmp_path / "export.zip", {"conversations.json": cut})
    assert mge_alone.json("import-chats", path, "--dry-run")["turns"] == 2


DAMAGED = {
    "in a circle": ONE | {"mapping": {"a": {"parent": "b"}, "b": {"parent": "a"}}, "current_node": "a"},
    "last message, gone, is missing": ONE | {"current_node": "gone"},
    "mapping is not an object": ONE | {"mapping": []},
    "create_time is no ISO time": ONE | {"create_time": 1_710_000_000_000},
    "no date": exports.chatgpt("a", 0, "Hello"),
    "sender is missing": branched_claude() | {"chat_messages": [{"uuid": "a"}]},
    "sender is 'robot'": branched_claude() | {"chat_messages": [{"uuid": "a", "sender": "robot"}]},
    "neither": {"memory": "I am from mem0"},
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_a_damaged_conversation_is_named_and_the_rest_are_read(mge_alone, tmp_path, cause):
    path = as_zip(tmp_path / "export.zip", {"conversations.json": [ONE, DAMAGED[cause]]})
    report = mge_alone.json("import-chats", path, "--dry-run")
    assert (report["conversations"], report["unreadable"]) == (1, 1)
    assert "conversation 2: " in report["warnings"][0]
    assert cause in report["warnings"][0]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"conversations.json": json.dumps([ONE, ONE])[:-40]}, "not whole JSON"),
        ({"conversations.json": [{"memory": "I am from mem0"}]}, "No conversation can be read"),
        ({"conversations.json": " " * 17_000_000}, "times its size"),
        ({"user.json": {}}, "has no conversations.json"),
        ({"Conversations.zip": ""}, "Name the zip inside it"),
    ],
)
def test_what_is_no_export_is_refused(mge_alone, tmp_path, files, cause):
    assert cause in mge_alone("import-chats", as_zip(tmp_path / "export.zip", files)).error


def test_a_zip_that_is_cut_off_or_missing_is_refused(mge_alone, tmp_path):
    path = as_zip(tmp_path / "export.zip", {"conversations.json": [ONE]})
    path.write_bytes(path.read_bytes()[:-30])
    assert "cannot be unpacked" in mge_alone("import-chats", path).error
    assert "cannot be read" in mge_alone("import-chats", tmp_path / "none.zip").error


def test_only_one_conversation_is_held_at_a_time(mge_alone, tmp_path):
    long = [exports.chatgpt(f"c{n}", MARCH_2024, "Hello", padding=f"{n} " * 20_000) for n in range(200)]
    path = tmp_path / "conversations.json"
    path.write_text(json.dumps(long))
    mge_alone.text("import-chats", as_zip(tmp_path / "warm.zip", {"conversations.json": [ONE]}), "--dry-run")
    tracemalloc.start()
    try:
        assert mge_alone.json("import-chats", path, "--dry-run")["turns"] == 200
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 4
    finally:
        tracemalloc.stop()
