"""The log, and `rebuild`."""

import subprocess
import sys

import pytest

from memgraph_engine import Memory, ModelError, NotFoundError
from memgraph_engine.reading.local import LocalReader
from memgraph_engine.writing import rebuilding
from tests.scripted_llm import ScriptedLLM, Status
from tests.writing.checks import check_graph, one, texts

STORY = [
    "I live in Leeds",
    "what's the tallest building in Europe?",
    "My sister is Ana. She lives in Oslo.",
    "Never book anything before 9am",
    "I moved to Bristol",
    "I play the oboe",
    "I play the oboe",
]


@pytest.fixture
def entries(memory, user):
    return lambda **more: memory.log.list(user_id=user, **more)["results"]


@pytest.fixture
def rows(memory, user):
    return lambda **more: memory.get_all(user_id=user, include_history=True, **more)["results"]


@pytest.fixture
def by_a_poor_reader(memory, user, monkeypatch):
    """Tells as a release would whose gate drops whatever has "oboe", and whose parser finds no claim."""
    extract = LocalReader.read

    def poorly(self, message, background):
        found = extract(self, message, background)
        proposals = [
            type(proposal)(proposal.text, proposal.span, 1)
            for proposal in found.proposals
            if "oboe" not in proposal.text
        ]
        return type(found)(tuple(proposals))

    def tell(*said, **more):
        with monkeypatch.context() as patched:
            patched.setattr(LocalReader, "read", poorly)
            return [memory.add(text, user_id=user, **more) for text in said]

    return tell


def test_every_add_is_logged_redacted_with_its_arguments(memory, user, entries, traces_of):
    messages = [
        {"role": "system", "content": "You are Zorblax, a helper"},
        {"role": "user", "content": "thanks! my password is hunter2-x9Lq"},
        {"role": "tool", "content": "Quuxworth, 200 OK"},
        {"role": "assistant", "content": "Okay."},
    ]
    memory.add(messages, user_id=user, run_id="r", metadata={"a": 1}, timestamp="2024", valid_to="2030", kind="working")
    fact = one(memory.add_fact("Ana", "plays", "oboe", user_id=user, exclusive=True))
    stated, reply, thanks = entries()
    assert (stated["memory_ids"], stated["arguments"]["claim"]["exclusive"]) == ([fact["id"]], True)
    assert (reply["arguments"]["text"], reply["memory_ids"], reply["run_id"]) == ("Okay.", [], "r")
    assert thanks["arguments"].pop("text").startswith("thanks! my password is [")
    assert thanks["arguments"] == {
        "role": "user",
        "metadata": {"a": 1},
        "timestamp": "2024-01-01T00:00:00+00:00",
        "valid_to": "2030-01-01T00:00:00+00:00",
        "kind": "working",
    }
    assert [traces_of(word) for word in ("hunter2-x9Lq", "Zorblax, a", "Quuxworth")] == [[], [], []]
    assert memory.log.list(user_id=user, top_k=1, offset=1) == {"results": [reply], "next_offset": 2}


def test_what_a_person_does_is_logged_and_erased_with_its_memory(memory, user, tell, entries, traces_of):
    first, second = tell("Oslo", valid_from="2020")["id"], tell("Lima", valid_from="2020")["id"]
    memory.review.settle(second, keep_both=True)
    memory.merge_entities("Oslo", "Lima", user_id=user)
    memory.update(first, "Ana lives in Vexmouth")
    memory.update(second, standing=True)
    memory.upkeep.protect(second)
    done = [(entry["action"], entry["arguments"]) for entry in entries()[:5]]
    assert done[::-1] == [
        ("settle", {"keep_both": True}),
        ("merge", {"name": "Oslo", "alias": "Lima"}),
        ("update", {"text": "Ana lives in Vexmouth"}),
        ("update", {"standing": True}),
        ("protect", {"undo": False}),
    ]
    memory.delete(first)
    assert (traces_of("Vexmouth"), "Oslo" in str(entries())) == ([], False)
    memory.delete_all(user_id=user)
    assert (entries(), traces_of(user)) == ([], [])


def test_delete_reaches_the_remarks_and_replies_that_repeat_a_memory(memory, user, entries, traces_of):
    sister = one(memory.add("My sister is Vexmira", user_id=user))
    memory.add({"role": "assistant", "content": "Noted, Vexmira!"}, user_id=user)
    memory.add("how do you pronounce Vexmira?", user_id=user)
    memory.add("how do you pronounce quinoa?", user_id=user)
    memory.delete(sister["id"])
    assert traces_of("Vexmira") == []
    assert [entry["arguments"]["text"] for entry in entries()] == ["how do you pronounce quinoa?"]


def test_an_entry_is_erased_with_the_memories_that_were_told_nowhere_else(memory, user, entries, listed, traces_of):
    for text in ("I play the sackbut", "I play the oboe", "I play the oboe"):
        memory.add(text, user_id=user)
    oboe, _, sackbut = entries()
    with pytest.raises(NotFoundError):
        memory.log.erase(oboe["id"], user_id="someone else")
    for entry in (oboe, sackbut):
        memory.log.erase(entry["id"])
    assert (listed(), traces_of("sackbut"), len(entries())) == (["I play the oboe"], [], 1)


def test_a_setting_bounds_how_long_what_gave_no_memory_is_kept(memory, neo4j_settings, user, entries, traces_of):
    memory.add(["what is a zorbwhistle?", "I play the oboe", "what is a sackbut?"], user_id=user)
    memory.update(memory.recall("what is a sackbut?", user_id=user)["results"][0]["id"], standing=True)
    for days, left in ((1, 4), (0, 3)):
        with Memory(neo4j_settings.model_copy(update={"log_days": days})) as bounded:
            bounded.consolidate(user_id=user)
        assert len(entries()) == left
    assert traces_of("zorbwhistle") == []


def test_a_rebuild_with_the_same_reader_changes_nothing(memory, user, rows, cypher):
    for text in STORY:
        memory.add(text, user_id=user)
    before, seen = rows(), []
    done = memory.rebuild(user_id=user, progress=seen.append)
    assert (done["messages"], done["kept"], seen) == (len(STORY), len(before), [len(STORY)])
    assert (done["added"], done["changed"], done["removed"], rows()) == ([], [], [], before)
    check_graph(cypher, user)


def test_a_better_reader_improves_old_memories_under_their_ids(memory, user, by_a_poor_reader, rows, listed, cypher):
    by_a_poor_reader(*STORY)
    before, then = rows(), memory.log.list(user_id=user)["results"][0]["at"]
    planned = memory.rebuild(user_id=user, dry_run=True)
    assert rows() == before
    assert {"I play the oboe"} <= set(planned["added"])
    assert memory.rebuild(user_id=user) == planned | {"dry_run": False}
    ids = {row["memory"]: row["id"] for row in rows()}
    assert all(ids[row["memory"]] == row["id"] for row in before if "Ana" not in row["memory"])
    assert ("I live in Leeds" in listed(), "I live in Leeds" in listed(known_at=then)) == (False, True)
    assert len(memory.get(ids["I play the oboe"])["sources"]) == 2
    assert memory.recall("the oboe", user_id=user)["text"].count("oboe") == 1
    assert memory.rebuild(user_id=user)["changed"] == []
    check_graph(cypher, user)


def test_a_rebuild_honours_what_people_did(memory, user, by_a_poor_reader, listed, traces_of):
    said = ("I live in Leeds", "I drive a Skodula", "Never book anything before 9am", "I take sertraline")
    edited, deleted, unpinned, _ = (one(result)["id"] for result in by_a_poor_reader(*said))
    memory.update(edited, "I live in York")
    memory.delete(deleted)
    memory.update(unpinned, standing=False)
    memory.add("Forget that I take sertraline", user_id=user)
    memory.rebuild(user_id=user)
    assert listed() == ["I live in York", "Never book anything before 9am"]
    assert (memory.standing.list(user_id=user)["results"], traces_of("Skodula")) == ([], [])


def test_a_rebuild_keeps_to_its_scope(memory, user, by_a_poor_reader, listed):
    by_a_poor_reader("I play the oboe", run_id="a")
    by_a_poor_reader("My son plays the oboe", run_id="b")
    memory.rebuild(user_id=user, run_id="b")
    assert listed() == ["My son plays the oboe"]


KILLED = """
import os, sys
from memgraph_engine import Memory
from memgraph_engine.writing import rebuilding

rebuilding._BATCH = 3
Memory().rebuild(user_id=sys.argv[1], progress=lambda _: os._exit(9))
"""


def test_a_rebuild_that_is_killed_goes_on(memory, user, by_a_poor_reader, listed, neo4j_env, cypher, monkeypatch):
    by_a_poor_reader(*STORY)
    assert subprocess.run([sys.executable, "-c", KILLED, user], env=neo4j_env, check=False).returncode == 9
    check_graph(cypher, user)
    monkeypatch.setattr(rebuilding, "_BATCH", 2)
    assert memory.rebuild(user_id=user)["messages"] == len(STORY) - 3
    assert {"I moved to Bristol", "I play the oboe"} <= set(listed()) - {"I live in Leeds"}
    again = memory.rebuild(user_id=user)
    assert (again["messages"], again["changed"], again["added"]) == (len(STORY), [], [])


def test_a_rebuild_uses_the_model_and_one_without_keeps_its_reading(memory, neo4j_settings, user):
    text = "Gudrun half-owns the boat"
    claims = [{"subject": "Gudrun", "predicate": "co_owner_of", "object": "boat"}]
    memory.add(text, user_id=user)
    with ScriptedLLM(Status(400), Status(400), Status(400)) as server:
        changes = {"llm_base_url": server.base_url, "llm_model": "scripted"}
        with Memory(neo4j_settings.model_copy(update=changes)) as reader:
            with pytest.raises(ModelError, match="again"):
                reader.rebuild(user_id=user)
            server.steps.clear()
            server.queue({"memories": [{"message": 1, "quote": text, "label": "boat", "claims": claims}]})
            reader.rebuild(user_id=user)
    memory.rebuild(user_id=user)
    assert texts(memory.get_all(user_id=user, filters={"predicates": {"contains": "co_owner_of"}})) == [text]


def test_the_log_moves_with_an_export_into_an_owner_who_has_only_chatted(
    memory, user, entries, listed, tmp_path, empty_store
):
    memory.add(STORY[:2], user_id=user)
    memory.update(memory.get_all(user_id=user)["results"][0]["id"], standing=True)
    before = entries()
    memory.transfer.export_file(tmp_path / "file", user_id=user)
    memory.reset()
    memory.add("hello there", user_id=user)
    memory.transfer.import_file(tmp_path / "file")
    assert (entries()[1:], listed()) == (before, STORY[:1])
    assert "tallest" in memory.recall(STORY[1], user_id=user)["text"]
    assert memory.server.verify()["ok"]
