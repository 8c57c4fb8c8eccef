"""Batches, replays and idempotency keys."""

from memgraph_engine.writing import writer
from tests.writing.checks import check_graph, events, texts

TRANSCRIPT = [
    "Hi there!",
    "I live in Oslo and I work at Acme.",
    "My sister Ana lives in Lima.",
    "She works at Birch Labs.",
    "I enjoy rowing",
    "I enjoy rowing",
    "I moved to Pune last month.",
    "I no longer enjoy rowing",
    "Correction: I work at Apex.",
    "Ana moved to Cusco.",
    "thanks",
]


def calls(user):
    return [{"messages": text, "user_id": user, "timestamp": f"2024-{n + 1:02}"} for n, text in enumerate(TRANSCRIPT)]


def graph(memory, user):
    """Everything but what holds an id."""
    rows = memory.get_all(user_id=user, include_history=True)["results"]
    text_of = {row["id"]: row["memory"] for row in rows}
    for row in rows:
        row |= {name: sorted(text_of[other] for other in row[name]) for name in ("superseded_by", "conflicts")}
        row |= {"id": None, "user_id": None, "sources": [(s["text"], s["created_at"]) for s in row["sources"]]}
    return rows, memory.stats(user_id=user)


def test_a_transcript_gives_one_graph_however_it_is_batched(memory, cypher, user, monkeypatch):
    apart = [memory.add(**call) for call in calls(user)]
    for call in calls(user + "again"):
        memory.add(**call)
    together = memory.add_many(calls(user + "many"))
    monkeypatch.setattr(writer, "_SUBMISSIONS_PER_TRANSACTION", 3)
    memory.add_many(calls(user + "chunks"))
    assert [(texts(result), events(result)) for result in together] == [(texts(r), events(r)) for r in apart]
    assert {"ADD", "UPDATE", "NOOP"} == {event for result in apart for event in events(result)}
    for other in ("again", "many", "chunks"):
        assert graph(memory, user + other) == graph(memory, user), other
        check_graph(cypher, user + other)


def test_results_keep_the_order_of_calls_across_owners(memory, user):
    stated = [{"subject": "Ana", "predicate": "likes", "object": n, "user_id": user + "ab"[n % 2]} for n in range(4)]
    assert [texts(result) for result in memory.add_facts(iter(stated))] == [[f"Ana likes {n}"] for n in range(4)]
    assert memory.add_facts([]) == memory.add_many([]) == []


def test_a_key_makes_a_second_call_add_nothing(memory, user):
    call = {"messages": ["I live in Oslo", "I like tea"], "user_id": user, "idempotency_key": "turn-1"}
    first, second = memory.add_many([call, call])
    memory.add("I live in Lima", user_id=user)
    third = memory.add(**call)
    assert second == third == {"results": [{**row, "event": "NOOP"} for row in first["results"]]}
    assert texts(memory.get_all(user_id=user)) == ["I like tea", "I live in Lima"]
    assert memory.stats(user_id=user)["turns"] == 3
    assert events(memory.add(**call | {"user_id": user + "b"})) == ["ADD", "ADD"]
