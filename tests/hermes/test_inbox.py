"""The inbox on a real Neo4j."""

import os
import shutil
import socket
import subprocess
import sys

import pytest

from memgraph_engine import Memory, StoreError, StoreUnavailableError
from memgraph_engine.adapters.inbox import Inbox, drain


@pytest.fixture
def inbox(tmp_path):
    return Inbox(tmp_path / "inbox")


def tell(inbox, user, text, key=None, **arguments):
    inbox.add([{"role": "user", "content": text}], key=key or text[:100], user_id=user, **arguments)


def remembered(memory, user):
    return [row["memory"] for row in memory.get_all(user_id=user)["results"]]


def on_disk(inbox):
    return "".join(path.read_text() for path in inbox.folder.rglob("*") if path.is_file())


def test_a_replay_adds_nothing_and_brings_nothing_back(inbox, memory, user, tmp_path):
    tell(inbox, user, "I live in Lisbon.")
    tell(inbox, user, "I moved to Porto.")
    tell(inbox, user, "I play the oboe.")
    killed_before_removing = Inbox(shutil.copytree(inbox.folder, tmp_path / "copy"))
    drain(inbox, memory)
    assert on_disk(inbox) == ""
    memory.delete(memory.search("oboe", user_id=user)["results"][0]["id"])

    drain(killed_before_removing, memory)
    assert remembered(memory, user) == ["I moved to Porto."]
    assert memory.stats(user_id=user)["turns"] == 2


def test_an_outage_or_a_wrong_password_loses_nothing(inbox, memory, neo4j_settings, user):
    tell(inbox, user, "I live in Lisbon.", timestamp=1_700_000_000)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = Memory({"neo4j_uri": f"bolt://127.0.0.1:{closed.getsockname()[1]}"})
        with down, pytest.raises(StoreUnavailableError):
            drain(inbox, down)
    refused = Memory({"neo4j_uri": neo4j_settings.neo4j_uri, "neo4j_password": "wrong"})
    with refused, pytest.raises(StoreError):
        drain(inbox, refused)
    assert len(inbox.waiting()) == 1

    drain(inbox, memory)
    assert memory.get_all(user_id=user)["results"][0]["recorded_at"].startswith("2023-11-14")


def test_a_bad_entry_is_set_aside_and_blocks_no_other(inbox, memory, user):
    tell(inbox, user, "I live in Lisbon.")
    tell(inbox, user, "I keep bees.", kind="unheard-of")
    tell(inbox, user, "I speak Dutch.")
    tell(inbox, user, "I play the oboe.")
    inbox.waiting()[2].write_text('{"add": {"mess')
    drain(inbox, memory)
    assert remembered(memory, user) == ["I live in Lisbon.", "I play the oboe."]
    assert (len(inbox.waiting()), len(inbox.failed())) == (0, 2)
    inbox.recover()
    assert (len(inbox.waiting()), len(inbox.failed())) == (2, 0)


def test_a_whole_draft_of_a_killed_writer_is_recovered_and_half_of_one_is_removed(inbox, memory, user):
    tell(inbox, user, "I live in Lisbon.")
    tell(inbox, user, "I play the oboe.")
    whole, half = (path.rename(path.with_suffix(".draft")) for path in inbox.waiting())
    half.write_text(half.read_text()[:-9])
    for draft in (whole, half):
        os.utime(draft, (0, 0))
    inbox.recover()
    drain(inbox, memory)
    assert remembered(memory, user) == ["I live in Lisbon."]
    assert on_disk(inbox) == ""


def test_a_withdrawal_reaches_the_inbox_and_the_store_but_not_what_was_told_twice(inbox, memory, user, traces_of):
    tell(inbox, user, "I play the oboe.", key="first")
    tell(inbox, user, "I play the oboe. I live in Zwartsluis.", key="second")
    drain(inbox, memory)
    tell(inbox, user, "I keep bees.", key="third")
    inbox.withdraw("second", user_id=user)
    inbox.withdraw("third", user_id=user)
    assert "bees" not in on_disk(inbox)
    drain(inbox, memory)
    assert remembered(memory, user) == ["I play the oboe."]
    assert traces_of("Zwartsluis") == []


def test_neither_secrets_nor_our_own_recall_reach_the_disk(inbox, memory, user):
    memory.add("I have a parrot named Biscuit.", user_id=user)
    block = memory.recall("What is my parrot named?", user_id=user)["text"]
    assert "Biscuit" in block
    tell(inbox, user, f"{block}\nMy password is hunter2hunter2 \ud800", key="k", metadata={"api_key": "abc123abc123"})
    assert "My password is" in on_disk(inbox)
    assert not any(word in on_disk(inbox) for word in ("Biscuit", "hunter2", "abc123"))


def test_a_paste_past_the_engines_limit_is_stored(inbox, memory, user):
    tell(inbox, user, "```\n" + "0123456789abcde\n" * 6_300 + "```\n" + " " * 110_000 + "\nI live in Lisbon.")
    drain(inbox, memory)
    assert "I live in Lisbon." in remembered(memory, user)


def test_writing_needs_only_the_standard_library(tmp_path):
    program = (
        "import sys, pathlib; before = set(sys.modules); from memgraph_engine.adapters.inbox import Inbox;"
        "Inbox(pathlib.Path('.')).add([{'role': 'user', 'content': 'hi'}], key='k', user_id='u');"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["memgraph_engine"]
