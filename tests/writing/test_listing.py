import asyncio
import inspect

import pytest

from memgraph_engine import AsyncMemory, InvalidInputError, Memory
from tests.writing.checks import one, texts


def test_pages_cover_the_list_and_say_when_they_cut_it(memory, user, listed):
    calls = [{"subject": "Ana", "predicate": "lives_in", "object": f"Town {n}", "user_id": user} for n in range(20)]
    memory.add_facts(calls + [{**call, "predicate": "visited"} for call in calls[:7]])
    pages, offset = [], 0
    while offset is not None:
        page = memory.get_all(user_id=user, top_k=3, offset=offset)
        pages.append(texts(page))
        offset = page.get("next_offset")
    assert [len(page) for page in pages] == [3, 3, 2]
    assert [text for page in pages for text in page] == listed() == listed(limit=100_000) == listed(top_k=2**70)
    assert "next_offset" not in memory.get_all(user_id=user, top_k=8)
    assert memory.get_all(user_id=user, top_k=0) == {"results": [], "next_offset": 0}
    assert len(listed(include_history=True)) == 27


def test_history_lists_what_ended_once_and_not_what_is_yet_to_hold_by_the_reference_date(memory, tell, listed):
    first = tell("Oslo", timestamp="2020")
    tell("Lima", timestamp="2022")
    memory.update(first["id"], "Ana lives in Pune")
    assert listed(include_history=True) == ["Ana lives in Pune", "Ana lives in Lima"]
    assert listed(include_history=True, reference_date="2021") == ["Ana lives in Pune"]
    assert listed(include_history=True, known_at="2021") == ["Ana lives in Oslo"]


def test_a_memory_is_shown_through_its_expiration_day(memory, user, tell, listed):
    added = tell("tea", "likes", timestamp="2020", expiration_date="2021-03-01")
    assert [len(listed(reference_date=at)) for at in ("2021-03-01T23:59:59", "2021-03-02", None)] == [1, 0, 0]
    assert texts(memory.search("tea", user_id=user)) == texts(memory.paths("Ana", "tea", user_id=user)) == []
    assert one(memory.search("tea", user_id=user, show_expired=True))["expiration_date"] == "2021-03-01"
    assert listed(show_expired=True) == [added["memory"]]
    memory.update(added["id"], expiration_date=None)
    assert listed() == texts(memory.paths("Ana", "tea", user_id=user)) == [added["memory"]]


def test_update_merges_metadata_and_takes_mem0s_old_name_for_text(memory, tell, listed):
    added = tell("tea", "likes", metadata={"a": 1, "b": 1})
    memory.update(added["id"], data="Ana likes jazz", metadata={"b": 2})
    memory.update(added["id"], data="Ana likes jazz", metadata={"b": 2})
    assert memory.get(added["id"])["metadata"] == {"a": 1, "b": 2}
    assert listed(filters={"b": 2}) == ["Ana likes jazz"]
    assert len(memory.history(added["id"])) == 2


def test_kind_confidence_and_types_come_back(memory, user, tell):
    row = memory.get(tell("Rex", "pet", confidence=0.3, object_type="animal", text="Ana has a dog, Rex")["id"])
    assert (row["confidence"], row["claims"][0]["object_type"], row["kind"]) == (0.3, "animal", "semantic")
    memory.add("Run the tests first", user_id=user, infer=False, memory_type="procedural_memory")
    assert texts(memory.get_all(user_id=user, filters={"kind": "procedural"})) == ["Run the tests first"]


def test_stats_count_a_scope(memory, user, tell):
    tell("Oslo", valid_from="2020")
    tell("Lima", valid_from="2021", run_id="r")
    tell("Pune", valid_from="2021", run_id="r")
    counts = {"memories": 3, "current": 2, "entities": 4, "edges": 3, "sessions": 2, "turns": 3, "conflicts": 1}
    assert counts.items() <= memory.stats(user_id=user).items()
    assert memory.stats(user_id=user, run_id="r")["memories"] == 2
    assert (memory.stats(user_id=user + "b")["memories"], memory.stats()["memories"] >= 3) == (0, True)


def test_async_memory_has_every_call_as_a_coroutine():
    names = {name for name, _ in inspect.getmembers(Memory, inspect.isfunction) if name[0] != "_"} - {"close"}
    assert {name for name in names if inspect.iscoroutinefunction(getattr(AsyncMemory, name, None))} == names


def test_async_memory_writes_reads_and_raises(neo4j_settings, user):
    async def run():
        async with AsyncMemory(neo4j_settings) as memory:
            await asyncio.gather(*(memory.add_fact("Ana", "likes", thing, user_id=user) for thing in "xyz"))
            with pytest.raises(InvalidInputError):
                await memory.get_all()
            return await memory.get_all(user_id=user), await memory.review.list(user_id=user)

    rows, waiting = asyncio.run(run())
    assert (sorted(texts(rows)), waiting) == (["Ana likes x", "Ana likes y", "Ana likes z"], {"results": []})
