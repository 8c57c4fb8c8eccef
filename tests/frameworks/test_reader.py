"""The background reader that all hosts share."""

import threading

import pytest

from memgraph_engine import Memory
from memgraph_engine.adapters.frameworks.turns import Turns
from memgraph_engine.adapters.hosting.engine import HostedEngine
from memgraph_engine.adapters.hosting.reader import Reader, Whose
from memgraph_engine.adapters.inbox import Inbox
from memgraph_engine.models.llm import load_llm
from tests.hooks.harness import SECONDS, wait_until
from tests.scripted_llm import labelling_all


@pytest.fixture
def settings(own_memory, server):
    server.default = labelling_all
    return own_memory.settings.model_copy(update={"llm_base_url": server.base_url, "llm_model": "scripted"})


@pytest.fixture
def engine(own_memory, tmp_path):
    hosted = HostedEngine(own_memory, own_memory.settings, Inbox(tmp_path / "inbox"), "mge doctor")
    yield hosted
    hosted.close(SECONDS)


def labels(memory, **scope):
    return [row["label"] for row in memory.get_all(**scope)["results"]]


def test_twenty_messages_take_one_call_which_no_turn_waits_for_and_the_rest_is_read_at_the_close(
    settings, memory, server, user
):
    answer = threading.Event()
    server.default = lambda body: answer.wait(SECONDS) and labelling_all(body)
    with Memory(settings) as own:
        turns = Turns(own, user)

        def say(number):
            turns.end(turns.of(None, number, "chat", f"Shelf {number} has the jam"), number, "Okay.")

        for number in range(10):
            say(number)
        wait_until(lambda: server.chat_bodies)
        say(10)
        wait_until(lambda: len(memory.log.list(user_id=user)["results"]) == 22)
        assert (len(server.chat_bodies), "a note" in labels(memory, user_id=user)) == (1, False)
        answer.set()
    assert (len(server.chat_bodies), labels(memory, user_id=user)) == (2, ["a note"] * 11)


def test_a_failure_is_told_once_and_not_repeated_and_the_next_process_reads_only_its_hosts_turns(
    engine, settings, memory, server, user, caplog
):
    llm, reader, whose = load_llm(settings), Reader(engine), Whose(user, "host")
    server.queue("I can't help with that.")
    memory.add("I live in Oslo", user_id=user, agent_id="another", read_later=True)
    for text in ("I play the oboe", "I work at Acme"):
        engine.inbox.add([{"role": "user", "content": text}], key=text, read_later=True, user_id=user, agent_id="host")
        assert reader.finish(llm, whose).wait(SECONDS)
    reader.close(SECONDS)
    assert (len(server.chat_bodies), caplog.text.count(reader.fault)) == (1, 1)

    reader = Reader(engine)
    reader.look(llm, whose)
    reader.close(SECONDS)
    assert (reader.fault, labels(memory, user_id=user, agent_id="host")) == (None, ["a note"] * 2)
    assert memory.log.read(llm=llm, at_least=2, user_id=user)["unread"] == 1


def test_with_no_model_nothing_is_left_for_one(own_memory, memory, settings, user):
    turns = Turns(own_memory, user)
    turns.end(turns.of(None, 1, "chat", "I play the oboe"), 1, "Okay.")
    own_memory.close()
    assert len(labels(memory, user_id=user)) == 1
    assert memory.log.read(llm=load_llm(settings), user_id=user)["messages"] == 0
