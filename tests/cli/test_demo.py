import pytest

from memgraph_engine import Memory, ModelError
from tests.scripted_llm import ScriptedLLM

UNKNOWN = "I don't know. The chat history does not contain this information."


def test_the_demo_answers_from_plain_sentences_with_no_llm(mge, memory, monkeypatch):
    monkeypatch.delattr(Memory, "add_fact")
    with ScriptedLLM() as server:
        monkeypatch.setenv("MGE_LLM_BASE_URL", server.base_url)
        played = mge.json("demo")
    assert server.requests == []
    (block,) = [task["text"] for task in played["scenes"][0]["tasks"]]
    standing, relevant = block.split("For this request:")
    assert ("peanuts" in standing, "always grams" in standing, "printer" in block) == (True, True, False)
    assert 'with cheese"\n  later, 2026-03-02: "lol Jo gave up' in relevant
    asked = [one for scene in played["scenes"] for one in scene["asked"]]
    assert [one["answer"] for one in asked] == [
        "MacBook Pro",
        "Dell XPS 13",
        "Dell XPS 13",
        "Southwind",
        "Northwind",
        "Porto",
        "Braga or Faro (these memories conflict)",
        UNKNOWN,
    ]
    assert [hop["object"] for hop in asked[5]["results"][0]["path"]] == ["Ana", "Rui", "Lumen Labs", "Porto"]
    assert memory.stats(user_id=played["user_id"])["turns"] == 0


def test_the_demo_keeps_its_user_if_asked(mge, memory):
    shown = mge.text("demo", "--keep")
    assert "-> Ana -[partner]-> Rui -[works at]-> Lumen Labs" in shown
    assert memory.chat("Where do I work?", user_id=shown.split()[-1])["answer"] == "Southwind"


@pytest.mark.parametrize(("failure", "code"), [(KeyboardInterrupt(), 130), (ModelError("No model."), 1)])
def test_a_demo_that_is_cut_short_leaves_nothing(mge, memory, monkeypatch, failure, code):
    users = []

    def fail(self, question, user_id, **_):
        users.append((user_id, memory.stats(user_id=user_id)["memories"]))
        raise failure

    monkeypatch.setattr(Memory, "chat", fail)
    assert mge("demo").code == code
    ((user_id, told),) = users
    assert told > 0 == memory.stats(user_id=user_id)["memories"]
