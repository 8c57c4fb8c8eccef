"""The limits in docs/python.md. tests/http/test_guard.py has those of the server."""

import socket
from functools import reduce

import pytest

from memgraph_engine import InvalidInputError, Memory


def nested(levels, key="a"):
    return reduce(lambda inner, _: {key: inner}, range(levels - 1), {"a": 1})


def limit(most, named, call):
    return pytest.param(most, named, call, id=f"{named} {most}")


LIMITS = [
    limit(200_000, "The text", lambda m, n, u: m.add("a" * n, infer=False, user_id=u)),
    limit(100_000, "The query", lambda m, n, u: m.search("a" * n, user_id=u)),
    limit(2_000, "object", lambda m, n, u: m.add_fact("Ana", "likes", "a" * n, user_id=u)),
    limit(2_000, "predicate", lambda m, n, u: m.add_fact("Ana", "a" * n, "tea", user_id=u)),
    limit(512, "run_id", lambda m, n, u: m.add_fact("Ana", "likes", "tea", user_id=u, run_id="花" * n)),
    limit(512, "idempotency_key", lambda m, n, u: m.add("Likes tea", infer=False, idempotency_key="k" * n, user_id=u)),
    limit(
        256_000, "metadata", lambda m, n, u: m.add_fact("Ana", "likes", "tea", user_id=u, metadata={"a": "a" * (n - 9)})
    ),
    limit(32, "metadata", lambda m, n, u: m.add_fact("Ana", "likes", "tea", user_id=u, metadata=nested(n))),
    limit(32, "filters", lambda m, n, u: m.get_all(user_id=u, filters=nested(n, "NOT"))),
    limit(1_000, "filters", lambda m, n, u: m.get_all(user_id=u, filters={f"key {i}": 1 for i in range(n)})),
    limit(100_000, "filters", lambda m, n, u: m.get_all(user_id=u, filters={"id": {"in": ["x"] * n}})),
    limit(10_000, "top_k", lambda m, n, u: m.search("tea", top_k=n, user_id=u)),
    limit(8, "max_hops", lambda m, n, u: m.paths("Ana", "tea", max_hops=n, user_id=u)),
]


@pytest.fixture(scope="module")
def without_a_store():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with Memory({"neo4j_uri": f"bolt://127.0.0.1:{closed.getsockname()[1]}"}) as memory:
            yield memory


@pytest.mark.parametrize(("most", "named", "call"), LIMITS)
def test_the_limit_itself_is_taken(memory, user, most, named, call):
    result = call(memory, most, user)
    assert len(result["results"]) == memory.stats(user_id=user)["memories"]


@pytest.mark.parametrize(("most", "named", "call"), LIMITS)
def test_past_it_one_short_line_names_the_limit_before_the_store_is_asked(without_a_store, most, named, call):
    for size in (most + 1, most * 10):
        with pytest.raises(InvalidInputError, match=rf"^{named} .{{0,40}}\b{most:,}\b.{{0,30}}$"):
            call(without_a_store, size, "ana")


def test_a_filter_whose_parts_are_shared_counts_each_use(without_a_store):
    filters = reduce(lambda inner, _: {"AND": [inner] * 10}, range(14), {})
    with pytest.raises(InvalidInputError, match="100,000 items"):
        without_a_store.get_all(user_id="ana", filters=filters)


@pytest.mark.parametrize(
    ("named", "call"),
    [
        ("include_history", lambda m: m.get_all(user_id="ana", include_history="no")),
        ("undo", lambda m: m.merge_entities("Ana", "Annie", user_id="ana", undo="false")),
        ("undo", lambda m: m.upkeep.protect("an id", undo="false")),
        ("keep_both", lambda m: m.review.settle("an id", keep_both="no")),
        ("dry_run", lambda m: m.transfer.import_rows([], dry_run="no")),
        ("exclude", lambda m: m.recall("tea", user_id="ana", exclude="one id")),
        ("rows", lambda m: m.transfer.standings(["an id"])),
        ("progress", lambda m: m.transfer.export_file("copy.jsonl", progress=True)),
        ("path", lambda m: m.transfer.import_file("\ud800")),
    ],
)
def test_an_argument_of_the_wrong_type_is_named_before_the_store_is_asked(without_a_store, named, call):
    with pytest.raises(InvalidInputError, match=f"^{named} must "):
        call(without_a_store)
