"""Changes that the write path does not dare to act on, and that a question settles."""

import pytest

from memgraph_engine import Memory
from memgraph_engine.understanding.phrasing import phrasing_of

OTHERS = ("I am allergic to latex", "My cousin Ola plays the oboe", "I can't swim", "I keep my receipts in a shoebox",
          "My shoe size is 43", "I was born in Tartu", "I collect old maps")  # fmt: skip
OLD, NEW = (
    "Our choir practises in the school gym",
    "The school wanted rent, so the choir has ended up in the crypt now",
)
QUESTION = "Where does the choir practise?"


@pytest.fixture
def told(memory, user):
    def tell(*texts):
        dated = enumerate((*OTHERS, *texts), start=2010)
        memory.add_many({"messages": text, "user_id": user, "timestamp": f"{year}-03-01"} for year, text in dated)

    return tell


def ranked(memory, user, question=QUESTION):
    return {
        row["memory"]: row["score_details"] for row in memory.search(question, user_id=user, explain=True)["results"]
    }


def test_a_remark_gives_way_to_later_news_and_stays_stored(memory, user, told):
    told(OLD, NEW)
    rows = ranked(memory, user)
    assert next(iter(rows)) == NEW
    assert OLD not in rows or rows[OLD]["gives_way"] < 0
    assert OLD in [row["memory"] for row in memory.get_all(user_id=user)["results"]]


def test_a_wish_overtakes_nothing(memory, user, told):
    told(OLD, "I wish the choir could practise in the cathedral one day")
    first, signals = next(iter(ranked(memory, user).items()))
    assert (first, "gives_way" in signals) == (OLD, False)


def test_a_question_about_the_past_keeps_both(memory, user, told):
    told(OLD, NEW)
    assert set(list(ranked(memory, user, "Where has the choir ever practised?"))[:2]) == {OLD, NEW}


def test_phrasing_tells_a_change_from_a_wish_and_from_chatter():
    change, wish, chatter = map(phrasing_of, ("We have a new one as of today", "I might try it one day", "ok thanks"))
    assert change.change > 0 > max(wish.change, chatter.change)
    assert chatter.chatter > 0 > change.chatter


def test_another_engines_write_shows_at_once(memory, neo4j_settings, user):
    memory.add("I live in Tartu", user_id=user)
    assert memory.chat("Where do I live?", user_id=user)["answer"] == "Tartu"
    with Memory(neo4j_settings) as other:
        other.add("I moved to Graz", user_id=user)
        assert memory.chat("Where do I live?", user_id=user)["answer"] == "Graz"
        other.delete_all(user_id=user)
        other.add("I live in Nantes", user_id=user)
        assert memory.chat("Where do I live?", user_id=user)["answer"] == "Nantes"
