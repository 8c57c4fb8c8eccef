"""What a capable model understands is believed."""

import pytest

from memgraph_engine import Memory
from tests.recorded_llm import RecordedLLM
from tests.writing.checks import check_graph, one, texts


@pytest.fixture
def model():
    return RecordedLLM()


@pytest.fixture
def reader(neo4j_settings, model):
    with Memory(neo4j_settings, llm=model) as memory:
        yield memory


@pytest.fixture
def say(reader, user):
    """A month apart."""
    months = iter(range(1, 13))

    def add(*said):
        results = [reader.add(text, user_id=user, timestamp=f"2025-{next(months):02}-15") for text in said]
        assert [result["warnings"] for result in results if "warnings" in result] == []
        return results

    return add


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I work at Brightwell", "first day at Kestrel was today"),
        ("I live in Leeds", "Me mudé a Valencia la semana pasada"),
        ("I drive a Honda Jazz", "the Jazz went to the scrapyard"),
        ("I'm vegan", "I eat meat again"),
    ],
)
def test_a_change_ends_the_old_memory_and_can_be_undone(memory, cypher, user, say, old, new):
    first, second = map(one, say(old, new))
    assert (second["event"], second["previous_memory"]) == ("UPDATE", first["memory"])
    assert (texts(memory.get_all(user_id=user)), texts(memory.conflicts(user_id=user))) == ([second["memory"]], [])
    assert [entry["memory_id"] for entry in memory.history(first["id"])] == [first["id"], second["id"]]
    if "semana" in new:
        assert memory.get(second["id"])["event_at"].startswith("2025-02")
    memory.review.reopen(first["id"])
    memory.rebuild(user_id=user)
    assert texts(memory.get_all(user_id=user)) == [first["memory"], second["memory"]]
    check_graph(cypher, user)


def test_a_rule_in_any_words_is_standing(memory, user, say):
    say(rule := "stop with the bullet points, just talk to me in prose from here on")
    row = one(memory.standing.list(user_id=user))
    assert (row["memory"], row["kind"]) == (rule, "procedural")


def test_a_yes_means_what_was_asked(memory, user, say):
    say({"role": "assistant", "content": "Shall I make aisle seats your default?"}, "yes please")
    assert "aisle" in memory.recall("Book me a flight to Rome", user_id=user)["text"]
    assert ["aisle" in row["memory"] for row in memory.get_all(user_id=user)["results"]] == [True]


def test_the_question_that_is_answered_is_in_the_prompt(memory, user, say):
    say({"role": "assistant", "content": "Where does your sister Maren live?"}, "Toronto, she's a vet there")
    assert memory.chat("Where does Maren live?", user_id=user)["answer"] == "Toronto"


def test_nothing_here_is_a_reading_too(memory, reader, user):
    game = "Let's play a game: I'm Captain Vex and I live on Mars."
    assert reader.add(game, user_id=user)["results"] == []
    memory.add(game, user_id=f"{user}-2", idempotency_key="k")
    reader.add(game, user_id=f"{user}-2", idempotency_key="k", refine=True)
    assert texts(memory.get_all(user_id=user)) == texts(memory.get_all(user_id=f"{user}-2")) == []
    assert "Captain Vex" in memory.recall("Who is Captain Vex?", user_id=user)["text"]


def test_chat_asks_the_model_and_cites(reader, user, say):
    say("My sister Ida is a vet. My neighbour Per is a roofer.")
    reply = reader.chat("Does anyone in my family treat animals?", user_id=user)
    assert ("Ida" in reply["answer"], "vet" in one(reply)["memory"]) == (True, True)
    assert reader.chat("What is my blood type?", user_id=user)["abstained"]


def test_thanks_costs_no_call(reader, model, user, say):
    say("thanks!", "ok")
    assert (model.asked, reader.log.read(user_id=user)["unread"]) == ([], 0)
