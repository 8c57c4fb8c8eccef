"""An import into an owner who has a history here."""

from pathlib import Path

import pytest

from tests.writing.checks import check_graph, one, texts

SAMPLES = sorted((Path(__file__).parents[1] / "upgrades" / "samples").glob("export-*.jsonl"))


def problems(memory):
    return [check for check in memory.server.verify()["results"] if not check["ok"]]


def test_two_histories_become_one_timeline(memory, story, graph, cypher, empty_store):
    york = one(memory.add_fact("me", "lives_in", "York", valid_from="2021", timestamp="2021", user_id="ola"))
    cashews = one(memory.add("I am allergic to cashews.", infer=False, user_id="ola"))
    result = memory.transfer.import_file(story["path"])
    assert (result["memories"], result["already_here"]) == (memory.stats()["memories"] - 2, 1)

    assert [memory.get(name)["valid_to"][:4] for name in (story["ely"], york["id"])] == ["2021", "2022"]
    assert [event["new_memory"] for event in memory.history(story["oboe"])] == ["me plays oboe", "me plays cello"]
    assert len(memory.get(cashews["id"])["sources"]) == 2
    assert "Philippa works at Acme" in texts(memory.timeline("Pippa", user_id="ola"))
    assert len(memory.conflicts(user_id="ola")["results"]) == 2
    assert "Zanzibar" in str(memory.review.list(user_id="ola"))
    assert {"update", "merge"} <= {entry["action"] for entry in memory.log.list(user_id="ola")["results"]}
    assert memory.search("boiler", user_id="ola")["results"][0]["id"] == story["quillon"]
    assert problems(memory) == []
    check_graph(cypher, "ola")

    before = graph()
    assert memory.transfer.import_file(story["path"])["memories"] == 0
    assert graph() == before


def test_copies_that_have_gone_apart_keep_what_people_did(memory, empty_store, traces_of, tmp_path):
    def tell(text, **options):
        return one(memory.add(text, user_id="ola", **options))["id"]

    edited, both, pinned = (tell(f"I {does}.", infer=False) for does in ("play oboe", "drive a Saab", "keep bees"))
    reply = {"role": "assistant", "content": "A zorb, how nice!"}
    deleted = tell(["I own a zorb.", reply])
    tell("I take sertraline.")
    memory.transfer.export_file(tmp_path / "shared")

    memory.update(edited, "I play cello.")
    memory.update(both, "I drive a Volvo.")
    memory.update(pinned, standing=True)
    memory.add("Forget that I take sertraline.", user_id="ola")
    tell("I work at Acme.")
    memory.transfer.export_file(tmp_path / "theirs")

    memory.reset()
    memory.transfer.import_file(tmp_path / "shared")
    memory.update(both, "I drive a Fiat.")
    memory.delete(deleted)
    result = memory.transfer.import_file(tmp_path / "theirs")
    assert (result["memories"], result["deleted_here"]) == (1, 1)
    assert sorted(texts(memory.get_all(user_id="ola"))) == [
        "I drive a Fiat.",
        "I keep bees.",
        "I play cello.",
        "I work at Acme.",
    ]
    assert texts(memory.standing.list(user_id="ola")) == ["I keep bees."]
    assert traces_of("zorb") == []
    assert problems(memory) == []


def test_a_merge_that_is_cut_off_is_finished_by_the_next(memory, story, empty_store, monkeypatch):
    def stop(count):
        if count:
            raise KeyboardInterrupt

    monkeypatch.setattr("memgraph_engine.transfer.merging._BATCH", 2)
    memory.transfer.import_file(story["path"])
    expected = texts(memory.get_all(user_id="ola", include_history=True))
    memory.reset()
    for user in ("ola", "o'hara"):
        memory.add_fact("me", "likes", "tea", user_id=user)
    memory.add_fact("me", "likes", "tea", agent_id="scout")
    with pytest.raises(KeyboardInterrupt):
        memory.transfer.import_file(story["path"], progress=lambda count: stop(count > 1))
    memory.add_fact("me", "likes", "jam", user_id="ola")
    memory.transfer.import_file(story["path"])
    found = texts(memory.get_all(user_id="ola", include_history=True))
    assert sorted(found) == sorted([*expected, "me likes tea", "me likes jam"])
    assert problems(memory) == []


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_files_of_every_format_merge(memory, open_with, empty_store, sample):
    store, _ = open_with("words", 12)
    store.transfer.import_file(sample)
    expected = {row["id"]: row["memory"] for row in store.get_all(user_id="ola", include_history=True)["results"]}
    memory.reset()
    store.add_fact("me", "likes", "marzipan", user_id="ola")
    store.transfer.import_file(sample)
    found = {row["id"]: row["memory"] for row in store.get_all(user_id="ola", include_history=True)["results"]}
    assert expected.items() < found.items()
    assert problems(store) == []
