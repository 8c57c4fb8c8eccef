import json

import pytest

from memgraph_engine import Memory
from tests.evaluation.samples import locomo, longmemeval, saved
from tests.scripted_llm import ScriptedLLM, labelling_all


@pytest.fixture(autouse=True)
def leaves_no_user_behind(cypher):
    users = "MATCH (n:MemOwner|MemSession|MemFact) WHERE n.owner STARTS WITH 'user:eval-' RETURN count(n)"
    before = cypher(users)
    yield
    assert cypher(users) == before


@pytest.fixture
def model(mge, monkeypatch):
    """It keeps every message, has one answer for all but Zoltan, and judges by `verdicts`."""

    def reply(body):
        given = json.loads(body["messages"][-1]["content"])
        if "expected" in given:
            server.judged.append(given)
            return server.verdicts.pop(0)
        if "question" not in given:
            return labelling_all(body)
        return {"answer": None if "Zoltan" in given["question"] else "<b>A kayak</b>", "memories": [1]}

    with ScriptedLLM(default=reply) as server:
        server.judged, server.verdicts = [], []
        monkeypatch.setenv("MGE_LLM_BASE_URL", server.base_url)
        yield server


def test_locomo_recall_by_category(mge, tmp_path):
    report = mge.json("eval", saved(tmp_path, locomo()))
    recalls = {name: summary["recall_at_10"] for name, summary in report["categories"].items()}
    # Half of the temporal question's evidence is "ok thanks", which is not kept.
    assert recalls == {"open-domain": None, "single-hop": 1.0, "temporal": 0.5, "unanswerable": None}
    assert report["categories"]["unanswerable"]["abstained"] == 1.0
    overall = report["answerable"]
    assert (overall["questions"], overall["with_evidence"], overall["recall_at_30"]) == (3, 2, 0.75)
    assert overall["accuracy"] is None
    assert report["warnings"] == ["An evidence label names no turn, and is left out."]


def test_each_longmemeval_question_sees_only_its_own_history(mge, tmp_path):
    assert [line.split() for line in mge.text("eval", saved(tmp_path, longmemeval())).splitlines()] == [
        ["LongMemEval", "questions", "recall@10", "recall@30", "abstained"],
        ["knowledge-update", "1", "1.000", "1.000", "0.000"],
        ["unanswerable", "1", "-", "-", "1.000"],
        ["all", "answerable", "1", "1.000", "1.000", "0.000"],
    ]


def test_a_named_model_judges_what_was_answered(mge, model, tmp_path):
    samples = locomo()
    samples[0]["qa"].insert(0, samples[0]["qa"][0])
    model.verdicts += ["I cannot say.", '<think>{"correct": false}?</think> {"correct": true}', {"correct": False}]
    report = mge.json("eval", saved(tmp_path, samples), "--limit", 4)
    assert [one["correct"] for one in report["results"]] == [None, True, False, True]
    assert (report["answerable"]["judged"], report["answerable"]["accuracy"]) == (2, 0.5)
    assert model.judged[0] == {"question": "What did Inés buy?", "expected": "A kayak", "response": "<b>A kayak</b>"}
    assert "<b>" not in model.chat_bodies[-1]["messages"][-1]["content"]
    assert any("not judged" in warning for warning in report["warnings"])


def test_a_model_that_keeps_failing_ends_the_run(mge, model, tmp_path):
    samples = locomo()
    samples[0]["qa"] = samples[0]["qa"][:1] * 5
    model.verdicts += ["no idea"] * 5
    outcome = mge("eval", saved(tmp_path, samples))
    assert (outcome.code, outcome.out, len(model.judged)) == (1, "", 3)
    assert "3 answers in a row could not be judged" in outcome.err


def test_an_interrupted_run_erases_its_user(mge, monkeypatch, tmp_path):
    def interrupt(memory, question, *, user_id, **_):
        assert memory.stats(user_id=user_id)["memories"]
        raise KeyboardInterrupt

    monkeypatch.setattr(Memory, "chat", interrupt)
    assert mge("eval", saved(tmp_path, longmemeval())).code == 130
