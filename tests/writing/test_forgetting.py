"""A user's "don't remember this" and "forget that"."""

import pytest

from memgraph_engine.reading.wishes import read_wish
from tests.writing.checks import one, texts


@pytest.mark.parametrize(
    "text",
    [
        "Don't remember this: I'm interviewing at Vantage Rail",
        "I'm interviewing at Vantage Rail. please dont store this",
        "off the record, I'm interviewing at Vantage Rail",
        "do not save this but i'm interviewing at Vantage Rail",
        "No guardes esto: tengo una entrevista en Vantage Rail",
        "Merk dir das bitte nicht: ich bewerbe mich bei Vantage Rail",
        "不要记住这个：我在Vantage Rail面试",
    ],
)
def test_what_is_not_to_be_remembered_is_nowhere_nor_is_its_reply(memory, user, traces_of, text):
    reply = {"role": "assistant", "content": "Good luck with the interview at Vantage Rail, which I will not keep."}
    assert memory.add([text, reply], user_id=user)["results"] == []
    assert "not remembered" in memory.add(text, user_id=user, run_id="r")["warnings"][0]
    memory.add(reply, user_id=user, run_id="r")
    assert traces_of("Vantage") == []
    assert texts(memory.add([text, reply, "I play the oboe"], user_id=user)) == ["I play the oboe"]


@pytest.mark.parametrize(
    "text",
    [
        "I don't remember this happening before",
        "I don't remember this.",
        "don't save this file yet",
        "Don't forget that I take sertraline",
        "I always forget my keys",
        "forget it, use Redis",
        "forget about the tests",
        "forget my budget for now, what's the best one?",
        'she wrote "forget that I ever existed, goodbye"',
    ],
)
def test_like_words_ask_for_nothing(text):
    assert read_wish(text) is None


@pytest.fixture
def forgotten(memory, user):
    said = ("I take sertraline", "they doubled my sertraline", "is sertraline ok with wine?", "I take the bus to work")
    ids = [row["id"] for text in said for row in memory.add(text, user_id=user, timestamp="2024")["results"]]
    reply = {"role": "assistant", "content": "I have forgotten that you take sertraline, as you asked me to."}
    return ids, memory.add(["Forget that I take sertraline", reply], user_id=user)


def test_what_is_to_be_forgotten_is_hidden_at_once(memory, user, forgotten):
    ids, result = forgotten
    assert (result["results"], set(ids) - set(result["forgotten"])) == ([], {ids[-1]})
    reads = [
        memory.get_all(user_id=user, include_history=True, show_expired=True),
        memory.get_all(user_id=user, known_at="2025", reference_date="2025"),
        memory.timeline("user", user_id=user),
        memory.search("sertraline", user_id=user),
        memory.recall("is sertraline ok with wine?", user_id=user),
        memory.standing.block(user_id=user),
        memory.chat("What do I take?", user_id=user),
        memory.decisions(user_id=user),
    ]
    assert [read for read in reads if "sertraline" in str(read)] == []
    assert memory.get(ids[0])["forgotten_at"]
    assert one(memory.add("I take sertraline", user_id=user))["event"] == "ADD"


def test_review_erases_it(memory, user, forgotten, traces_of):
    items = memory.review.list(user_id=user)["results"]
    assert {(item["id"], item["reason"]) for item in items} == {(one, "forget") for one in forgotten[1]["forgotten"]}
    while items := memory.review.list(user_id=user)["results"]:
        memory.review.accept(items[0]["id"])
    assert [trace for trace in traces_of("sertraline") if trace["owner"] == f"user:{user}"] == []


def test_review_keeps_it(memory, user, forgotten):
    memory.review.reject(forgotten[0][0])
    assert '"I take sertraline"' in memory.recall("What do I take?", user_id=user)["text"]
    assert memory.log.list(user_id=user)["results"][0]["action"] == "keep"


@pytest.mark.parametrize("wish", ["Don't remember that.", "forget what I just said"])
def test_the_last_message_can_be_taken_back(memory, user, listed, wish):
    for text in ("I play the oboe", "I'm interviewing at Vantage Rail next week", wish):
        memory.add([text, {"role": "assistant", "content": "Okay."}], user_id=user)
    assert listed() == ["I play the oboe"]


def test_the_rest_of_the_message_is_kept_and_what_is_unknown_is_said(memory, user, listed):
    memory.add("I live in Bristol", user_id=user)
    result = memory.add("Forget that I live in Leeds. I play the oboe.", user_id=user)
    assert ("forgotten" in result, "nothing like it" in result["warnings"][0]) == (False, True)
    assert listed() == ["I live in Bristol", "I play the oboe"]


def test_in_a_group_nobody_takes_back_anothers_words(memory, user, listed):
    memory.add({"name": "Ana", "content": "My dog is called Pretzel"}, user_id=user)
    memory.add({"name": "Rui", "content": "Forget everything about Pretzel"}, user_id=user)
    assert listed() == ["My dog is called Pretzel"]
