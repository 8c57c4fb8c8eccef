"""A conversation that is sent again."""

import pytest

from tests.writing.checks import events, one, texts


def thread(*said):
    return [{"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(said)]


@pytest.fixture
def logged(memory, user):
    return lambda: [entry["arguments"]["text"] for entry in memory.log.list(user_id=user)["results"]][::-1]


@pytest.mark.parametrize("first", [thread("I live in Leeds"), thread("I live in Leeds", "Noted.")])
@pytest.mark.parametrize("more", [[{"role": "user", "content": "thanks"}], [{"role": "assistant", "content": "Bye."}]])
def test_an_old_thread_brings_no_old_value_back(memory, user, listed, first, more):
    memory.add(first, user_id=user, run_id="t", timestamp="2021")
    bristol = one(memory.add("I moved to Bristol", user_id=user, run_id="t2", timestamp="2022"))
    assert memory.add(first + more, user_id=user, run_id="t", timestamp="2023")["results"] == []
    memory.add(first + more, user_id=user, run_id="t", timestamp="2024")
    assert (listed(), len(memory.history(bristol["id"]))) == (["I moved to Bristol"], 2)


@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize("window", [4, 200])
def test_a_growing_thread_is_logged_once(memory, user, logged, window, keyed):
    said = [text for n in range(36) for text in ("go on", f"Step {n}.")]
    calls = [
        {
            "messages": [{"role": "system", "content": f"It is {end} o'clock"}, *thread(*said[:end])[-window:]],
            "user_id": user,
            "idempotency_key": str(end) if keyed else None,
        }
        for end in range(2, len(said) + 1, 2)
    ]
    memory.add_many(calls[:-3])
    for call in calls[-3:] + calls[-1:]:
        memory.add(**call)
    assert logged() == said


def test_two_threads_of_one_session_stay_apart(memory, user, logged):
    one_, other = thread("hi", "Hello.", "a joke please", "No."), thread("morning", "Good morning.")
    for messages in (one_[:2], other, one_):
        memory.add(messages, user_id=user)
    assert logged() == ["hi", "Hello.", "morning", "Good morning.", "a joke please", "No."]


def test_what_is_really_said_again_counts(memory, user, listed):
    for home in ("I live in Leeds", "I moved to Bristol", "I live in Leeds"):
        memory.add(thread(home, "Noted."), user_id=user)
    assert listed() == ["I live in Leeds"]
    assert events(memory.add(thread("I live in Leeds", "Noted."), user_id=user)) == ["NOOP"]


def test_a_deleted_memory_does_not_come_back_with_its_thread_but_can_be_told_afresh(memory, user, listed):
    start = thread("I play the oboe", "Nice.")
    memory.delete(one(memory.add(start, user_id=user, run_id="a"))["id"])
    memory.add([*start, "thanks"], user_id=user, run_id="a")
    memory.delete(one(memory.add(start, user_id=user, run_id="b"))["id"])
    assert listed() == []
    assert texts(memory.add(start, user_id=user, run_id="b")) == ["I play the oboe"]
