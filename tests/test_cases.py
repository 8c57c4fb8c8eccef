"""Faults that users of other memory tools have reported, each with its right result.

Those that need a host, a client or a second embedder are elsewhere:

    embedding dimension     transfer/test_reembed.py        test_a_change_of_size_or_of_model_is_noticed_and_can_be_made
    full scan, the cost     store/test_plans.py             test_a_profiled_recall_scans_nothing_...
    mem0's clients          http/test_mem0.py               test_the_python_client, _npm_client, _self_hosted_routes
    two session keys        hermes/test_conversations.py    test_users_groups_session_keys_and_profiles_stay_apart
    a silent database       hermes/test_processes.py        test_turns_outlast_a_silent_database_...
    stale recall            hermes/test_conversations.py    test_recall_follows_the_current_message_...
    MCP output size         mcp/test_server.py              test_output_is_bounded_with_two_thousand_memories
"""

import time

import pytest

from memgraph_engine import InvalidInputError, Memory, ModelError, StoreError
from tests.scripted_llm import ScriptedLLM, reading
from tests.writing.checks import Words, events, one, texts

INJECTION = "x`) RETURN 1 //"


@pytest.fixture
def say(memory, user):
    return lambda *sentences, **more: [memory.add(text, user_id=user, **more) for text in sentences]


def test_the_laptop_before_and_after_a_switch(memory, user, say):
    say("I use a Dell XPS 13", "I switched to a MacBook Pro in March 2024")
    assert "MacBook Pro" in one(memory.search("laptop", user_id=user))["memory"]
    assert "Dell XPS 13" in one(memory.search("laptop", user_id=user, reference_date="2024-01-01"))["memory"]


def test_stale_fact(memory, user, say):
    say("My bike lock is the green one", "I changed to the yellow lock", "Correction: it is the orange lock")
    current = one(memory.search("which bike lock", user_id=user))
    assert "orange" in current["memory"]
    green, yellow, _ = (entry["new_memory"] for entry in memory.history(current["id"]))
    assert ("green" in green, "yellow" in yellow) == (True, True)


def test_wrong_invalidation(memory, user, say):
    said = [
        "Ola teaches at Birch School",
        "Ola coaches the Birch School chess club",
        "Ola plays oboe",
        "Ola plays banjo",
    ]
    say(*said)
    assert texts(memory.get_all(user_id=user)) == said


def test_data_loss_on_update(memory, user, say):
    first, second = say("I enjoy rowing", "I enjoy rowing")
    assert one(second) == {**one(first), "event": "NOOP"}
    say("I no longer enjoy rowing")
    current = one(memory.get_all(user_id=user))
    assert [entry["new_memory"] for entry in memory.history(current["id"])] == [
        "I enjoy rowing",
        "I no longer enjoy rowing",
    ]


def test_junk_memories(memory, cypher, user, say):
    chat = [
        {"role": "system", "content": "You are Pip, a cheerful helper"},
        {"role": "user", "content": "ok thanks"},
        {"role": "assistant", "content": "Perhaps you like jazz?"},
    ]
    size = "MATCH (n) RETURN count(n) AS nodes"
    say(chat)
    before = cypher(size)
    say(*[chat] * 19)
    assert (texts(memory.get_all(user_id=user)), cypher(size)) == ([], before)


def test_feedback_loop(memory, user, say, traces_of):
    say("Has a parrot named Biscuit")
    stored = one(memory.get_all(user_id=user))
    for _ in range(10):
        block = memory.recall("parrot Biscuit", user_id=user)["text"]
        assert one(*say(f"{block}\nhello")) == {"id": stored["id"], "memory": stored["memory"], "event": "NOOP"}
    assert one(memory.get_all(user_id=user)) == stored
    memory.delete(stored["id"])
    say(block)
    say(block, infer=False)
    assert texts(memory.get_all(user_id=user)) == []
    assert [trace for trace in traces_of("Biscuit") if trace.get("owner") == f"user:{user}"] == []


def test_missed_merge(memory, user, say):
    say("My aunt is Philippa", "Aunt Pippa breeds goats")
    memory.merge_entities("Philippa", "Pippa", user_id=user)
    for name in ("Philippa", "Pippa"):
        assert texts(memory.timeline(name, user_id=user)) == ["My aunt is Philippa", "Aunt Pippa breeds goats"]
        assert len(memory.search(name, user_id=user)["results"]) == 2
    assert texts(memory.paths("Philippa", "goats", user_id=user)) == ["Aunt Pippa breeds goats"]


def test_delete_residue(memory, user, say, traces_of):
    first, _ = say("Quillon fixes my boiler in Ely", "I was born in Ely")
    assert traces_of("Quillon")
    memory.delete(one(first)["id"])
    assert [trace for trace in traces_of("Quillon") if trace.get("owner", f"user:{user}") == f"user:{user}"] == []
    assert texts(memory.timeline("Ely", user_id=user)) == ["I was born in Ely"]


def test_cross_user_leak(memory, user, say):
    memory.add("Dr Vale treats my asthma", user_id=user + "b")
    say("Dr Vale is my tennis partner")
    assert texts(memory.search("Dr Vale", user_id=user)) == ["Dr Vale is my tennis partner"]
    with pytest.raises(InvalidInputError, match="user_id"):
        memory.search("Dr Vale")


def test_full_text_syntax(memory, user, say):
    say("Likes tea", "Uses TCP/IP and C++ (v2)", "Walks to work", infer=False)
    for query in ("TCP/IP", "C++ ("):
        assert texts(memory.search(query, user_id=user))[0] == "Uses TCP/IP and C++ (v2)"
    for query in ('"', "AND", "title:*", "\\", " ".join(f"word{n}" for n in range(3000))):
        assert len(memory.search(query, user_id=user)["results"]) <= 3


def test_identifier_in_cypher(neo4j_settings, user):
    relations = ["half-owns", "属于…的", "2nd home"]
    text = "Gudrun half-owns the boat, her 2nd home"
    with (
        ScriptedLLM(reading(text, *(("Gudrun", relation, "boat") for relation in relations))) as server,
        Memory(neo4j_settings.model_copy(update={"llm_base_url": server.base_url})) as memory,
    ):
        row = memory.get(one(memory.add(text, user_id=user))["id"])
    assert [claim["predicate"] for claim in row["claims"]] == relations


def test_cypher_injection(memory, cypher, user, say):
    say("Likes tea", infer=False, metadata={INJECTION: 1})
    hostile = {"user_id": f"o'hara{user}", "metadata": {INJECTION: 1}}
    memory.add_fact("Ana", INJECTION, INJECTION, object_type=INJECTION, **hostile)
    row = one(memory.search(INJECTION, filters={"user_id": hostile["user_id"], INJECTION: 1}))
    assert (row["metadata"], row["claims"][0]["object_type"]) == ({INJECTION: 1}, INJECTION)
    for listing in ("db.labels()", "db.relationshipTypes()", "db.propertyKeys()"):
        assert "`" not in str(cypher(f"CALL {listing}"))


def test_silent_loss(neo4j_settings, empty_store, user):
    embedder = Words(fails_on="jazz")
    with Memory(neo4j_settings, embedder=embedder) as memory:
        things = ["tea", "jazz", "rowing"]
        with pytest.raises(ModelError, match=r"out of order.*3 unwritten"):
            memory.add_facts({"subject": "Ana", "predicate": "likes", "object": t, "user_id": user} for t in things)
        embedder.fails_on = None
        for item in memory.review.list(user_id=user)["results"]:
            assert (item["reason"], events(memory.review.accept(item["id"]))) == ("embedding_failed", ["ADD"])
        assert texts(memory.get_all(user_id=user)) == [f"Ana likes {thing}" for thing in things]

    class Chatty:
        def complete(self, messages, *, schema=None):
            return "Sure!"

    with Memory(neo4j_settings, embedder=embedder, llm=Chatty()) as memory:
        assert "language model failed" in memory.add("I live in Oslo", user_id=user)["warnings"][0]
        assert one(memory.review.list(user_id=user))["text"] == "I live in Oslo"


def test_time_zone(memory, user):
    row = {"memory": "Likes fireworks", "user_id": user, "created_at": "2025-12-31T20:00:00-08:00"}
    apply_zone = getattr(time, "tzset", lambda: None)  # Windows keeps the machine's zone.
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TZ", "Asia/Tokyo")
            apply_zone()
            memory.transfer.import_rows([row])
            for since in ("2026-01-01T00:00:00Z", "2026-01-01T04:00:00"):
                found = memory.get_all(user_id=user, filters={"created_at": {"gte": since}})
                assert one(found)["created_at"] == "2026-01-01T04:00:00+00:00"
            assert texts(memory.get_all(user_id=user, filters={"created_at": {"gte": "2026-01-01T04:00:01"}})) == []
    finally:
        apply_zone()


class Blind:
    """Gives every text one vector, so only words can tell them apart."""

    name = "blind"

    def embed(self, texts):
        return [[1.0, 1.0]] * len(texts)


def test_cjk_text(neo4j_settings, empty_store, user):
    sentences = {"花店": "我妹妹在成都开花店", "歯医者": "来週は歯医者に行く"}
    with Memory(neo4j_settings, embedder=Blind()) as memory:
        memory.add(list(sentences.values()), user_id=user)
        for word, sentence in sentences.items():
            best, *rest = memory.search(word, user_id=user)["results"]
            assert best["memory"] == sentence
            assert all(row["score"] < best["score"] for row in rest)


def test_embedding_dimension(neo4j_settings, empty_store, user):
    with Memory(neo4j_settings, embedder=Words("first", 8)) as memory:
        added = one(memory.add_fact("Ana", "likes", "tea", user_id=user))
    for other in (Words("first", 12), Words("second", 8)):
        with Memory(neo4j_settings, embedder=other) as memory:
            for call in (
                lambda: memory.add_fact("Ana", "likes", "jazz", user_id=user),
                lambda: memory.update(added["id"], "Ana likes jazz"),
                lambda: memory.search("tea", user_id=user),
            ):
                with pytest.raises(StoreError, match=rf"first \(8 dimensions\), not by {other.name} \({other.size} "):
                    call()
            assert texts(memory.get_all(user_id=user)) == ["Ana likes tea"]


def test_full_scan(neo4j_settings, empty_store):
    with Memory(neo4j_settings, embedder=Words()) as memory:
        for owner, count in (("few", 5), ("many", 600)):
            memory.add_facts(
                {"subject": "Ana", "predicate": "likes", "object": f"tea {n}", "user_id": owner} for n in range(count)
            )
        assert sorted(texts(memory.search("tea", user_id="few"))) == [f"Ana likes tea {n}" for n in range(5)]
        assert [row["user_id"] for row in memory.search("tea", user_id="many")["results"]] == ["many"] * 20


def test_scope_semantics(memory, user):
    soups = {f"{user}-1": "My favourite soup is borscht", f"{user}-2": "My favourite soup is miso"}
    for run, text in soups.items():
        memory.add(text, run_id=run)
    assert {run: one(memory.search("favourite soup", run_id=run))["memory"] for run in soups} == soups
    memory.add("I like lentil soup", user_id=user, agent_id="chef")
    assert one(memory.search("soup", user_id=user))["agent_id"] == "chef"
