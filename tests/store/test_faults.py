import socket

import pytest
from pydantic import SecretStr

from memgraph_engine import InvalidInputError, Memory, NotFoundError, StoreError, StoreUnavailableError
from memgraph_engine.store import database
from memgraph_engine.writing import writer
from tests.store.proxy import CuttingProxy
from tests.writing.checks import check_graph, events, one, texts


@pytest.fixture
def opened(neo4j_settings):
    return lambda **changes: Memory(neo4j_settings.model_copy(update=changes))


@pytest.fixture
def flaky(neo4j_settings, opened):
    with CuttingProxy(neo4j_settings.neo4j_uri) as proxy, opened(neo4j_uri=proxy.uri) as memory:
        yield memory, proxy.cuts


@pytest.mark.parametrize("lost", ["commit", "answer"])
def test_a_write_that_lost_its_connection_happens_once(flaky, cypher, user, lost):
    memory, cuts = flaky

    def cut(write, *args, **kwargs):
        cuts.append(lost)
        result = write(*args, **kwargs)
        assert not cuts
        return result

    oslo = one(cut(memory.add_fact, "Ana", "lives_in", "Oslo", user_id=user))
    lima = one(cut(memory.add_fact, "Ana", "lives_in", "Lima", user_id=user))
    assert (oslo["event"], lima["event"], lima["previous_memory"]) == ("ADD", "UPDATE", oslo["memory"])
    assert events(cut(memory.add_fact, "Ana", "lives_in", "Lima", user_id=user)) == ["NOOP"]
    cut(memory.update, lima["id"], "Ana lives in Pune")
    cut(memory.merge_entities, "Oslo", "Pune", user_id=user)
    cut(memory.merge_entities, "Oslo", "Pune", undo=True, user_id=user)
    assert (len(memory.history(lima["id"])), len(memory.get(lima["id"])["sources"])) == (3, 2)
    cut(memory.delete, lima["id"])
    assert texts(memory.get_all(user_id=user)) == [oslo["memory"]]
    check_graph(cypher, user)


def test_a_write_that_never_commits_says_so_and_leaves_nothing(flaky, user, traces_of):
    memory, cuts = flaky
    cuts += ["commit"] * 20
    with pytest.raises(StoreUnavailableError, match="cannot be reached"):
        memory.add(["one", "two"], user_id=user, infer=False)
    assert traces_of(user) == []


@pytest.mark.parametrize("per_transaction", [2, 256])
def test_a_batch_with_one_bad_call_writes_nothing(memory, user, traces_of, monkeypatch, per_transaction):
    monkeypatch.setattr(writer, "_SUBMISSIONS_PER_TRANSACTION", per_transaction)
    calls = [{"subject": "Ana", "predicate": "likes", "object": thing, "user_id": user} for thing in "abcd"]
    with pytest.raises(InvalidInputError, match="Call 4: It has no object"):
        memory.add_facts([*calls, {"subject": "Ana", "predicate": "likes", "user_id": user}])
    with pytest.raises(NotFoundError, match="supersedes"):
        memory.add_facts([*calls, {**calls[0], "supersedes": "unknown"}])
    assert traces_of(user) == []


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m, u: m.add("  \n", user_id=u), "empty"),
        (lambda m, u: m.add([], user_id=u), "empty"),
        (lambda m, u: m.add(7, user_id=u), "messages must be text"),
        (lambda m, u: m.add("x" * 200_001, user_id=u), "the limit is 200,000"),
        (lambda m, u: m.add("I like \ud800", user_id=u), "not valid Unicode"),
        (lambda m, u: m.add(f"I like {u}"), "Name at least one"),
        (lambda m, u: m.add("I like tea", user_id=" "), "user_id is empty"),
        (lambda m, u: m.add("I like tea", user_id=u, timestamp="soonish"), "timestamp cannot be read"),
        (lambda m, u: m.add("I like tea", user_id=u, valid_from="2024", valid_to="2023"), "is before valid_from"),
        (lambda m, u: m.add("I like tea", user_id=u, metadata={"a": {1, 2}}), "must be JSON"),
        (lambda m, u: m.add("I like tea", user_id=u, kind="fond"), "kind must be"),
        (lambda m, u: m.add("I like tea", user_id=u, colour="red"), "Unknown argument 'colour'"),
        (lambda m, u: m.add_many("I like tea"), "list of dictionaries"),
        (lambda m, u: m.add_fact("Ana", "", "tea", user_id=u), "predicate is empty"),
        (lambda m, u: m.add_fact("Ana", "likes", "tea", user_id=u, confidence=2), "from 0 to 1"),
        (lambda m, u: m.update(u, "I like tea"), "not found"),
        (lambda m, u: m.update(u), "needs a text"),
        (lambda m, u: m.delete(u), "not found"),
        (lambda m, u: m.delete_all(), "Name at least one"),
        (lambda m, u: m.delete_all(user_id="*"), "name one id"),
        (lambda m, u: m.merge_entities("Ana", "Bo", user_id=u), "No entity"),
        (lambda m, u: m.get_all(user_id=u, top_k=-1), "top_k must be"),
        (lambda m, u: m.search("", user_id=u), "query is empty"),
        (lambda m, u: m.search("tea", user_id=u, known_at="then"), "known_at cannot be read"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(memory, cypher, user, call, cause):
    count = "MATCH (n) RETURN count(n) AS nodes"
    before = cypher(count)
    with pytest.raises(ValueError, match=cause) as raised:
        call(memory, user)
    assert isinstance(raised.value, InvalidInputError)
    assert "\n" not in str(raised.value)
    assert cypher(count) == before


def test_a_wrong_password_is_named_and_not_shown(opened, user):
    with opened(neo4j_password=SecretStr("not-this-one")) as memory, pytest.raises(StoreError) as raised:
        memory.add_fact("Ana", "likes", "tea", user_id=user)
    assert "MGE_NEO4J_PASSWORD" in str(raised.value)
    assert "not-this-one" not in str(raised.value)


@pytest.mark.parametrize(("scheme", "accepts"), [("bolt", False), ("neo4j", False), ("bolt", True)])
def test_a_dead_or_silent_server_is_reported_and_no_local_one_starts(opened, tmp_path, monkeypatch, scheme, accepts):
    monkeypatch.setattr(database, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if accepts:
            server.listen()
        uri = f"{scheme}://127.0.0.1:{server.getsockname()[1]}"
        with opened(neo4j_uri=uri, home=tmp_path) as memory, pytest.raises(StoreUnavailableError, match=uri):
            memory.add_fact("Ana", "likes", "tea", user_id="u")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("uri", ["ftp://127.0.0.1:1", "bolt://127.0.0.1:port", "bolt://[::1", "bolt://127.0.0.1:99999"])
def test_an_unusable_address_is_refused(opened, uri):
    with opened(neo4j_uri=uri) as memory, pytest.raises(InvalidInputError, match="MGE_NEO4J_URI"):
        memory.stats()


def test_a_closed_memory_connects_again(opened, user):
    memory = opened()
    memory.close()
    with memory:
        memory.add_fact("Ana", "likes", "tea", user_id=user)
    with memory:
        assert texts(memory.get_all(user_id=user)) == ["Ana likes tea"]
