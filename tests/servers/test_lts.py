"""Neo4j 5.26, whose vector index cannot filter by owner, and a store of it that moves to the pinned release."""

import re
import zlib
from contextlib import contextmanager

import numpy as np
import pytest

from memgraph_engine import Memory
from memgraph_engine.store.queries import bind
from memgraph_engine.store.transaction import Transaction
from tests.servers.launcher import PINNED, running
from tests.writing.checks import texts

# How many facts each has, and how far they lie from the question. Each owner is crowded out by all that come before.
OWNERS = {"front": (300, 0.2), "large": (4_000, 0.6), "middling": (1_100, 1.2), "small": (30, 1.4)}
QUESTION = "xyzzy"
VECTOR_INDEXES = "SHOW VECTOR INDEXES YIELD name RETURN name ORDER BY name"


class Rings:
    """Puts each owner's facts in a ring about the question. They share no word with it, so only vectors find them."""

    name = "rings"

    def embed(self, texts):
        return [self._place(text) for text in texts]

    def _place(self, text):
        random, named = np.random.default_rng(zlib.crc32(text.encode())), re.search(r"(\w+)-\d+", text)
        angle = OWNERS[named[1]][1] + random.uniform(0, 0.15) if named else 0
        around = random.normal(size=7)
        return [np.cos(angle), *(np.sin(angle) * around / np.linalg.norm(around))]


def fill(memory, owner):
    calls = (
        {"subject": f"{owner}-{number}", "predicate": "likes", "object": "tea", "timestamp": "2024-03-05"}
        for number in range(OWNERS[owner][0])
    )
    memory.add_facts(call | {"user_id": owner} for call in calls)


def check_nearest(memory, owner):
    """Near enough to an exact scan that only an index's own misses could explain the rest."""
    told = [f"{owner}-{number} likes tea" for number in range(OWNERS[owner][0])]
    nearest = sorted(told, key=lambda text: -Rings().embed([text])[0][0])
    found = texts(memory.search(QUESTION, user_id=owner, top_k=10))
    assert len(found) == 10
    assert len(set(found) & set(nearest[:10])) >= 9


def steps(plan):
    yield plan
    for child in plan.get("children", ()):
        yield from steps(child)


@contextmanager
def profiling(*names):
    """Gives the list of the steps that those queries take."""
    taken, run = [], Transaction.run

    def profiled(tx, name, /, **parameters):
        if name not in names:
            return run(tx, name, **parameters)
        text, given = bind(name, parameters, tx.dialect)
        result = tx._inner.run(f"PROFILE {text}", given)
        records = list(result)
        taken.extend(steps(result.consume().profile))
        return records

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Transaction, "run", profiled)
        patch.setattr(Transaction, "stream", profiled)
        yield taken


def rows_of(taken, detail):
    return sum(
        step.get("rows", 0) for step in taken if detail in f"{step['operatorType']} {step['args'].get('Details')}"
    )


@pytest.fixture(scope="module")
def lts(tmp_path_factory):
    with running("5.26", tmp_path_factory.mktemp("lts")) as server:
        yield server


@pytest.fixture(scope="module")
def crowded(lts):
    with Memory(lts.settings(), embedder=Rings()) as memory:
        for owner in OWNERS:
            fill(memory, owner)
        yield memory


@pytest.mark.parametrize(("owner", "scanned"), [("front", 300), ("large", 0), ("middling", 1_100), ("small", 30)])
def test_no_owner_is_crowded_out_and_a_large_one_is_not_scanned(crowded, owner, scanned):
    with profiling("candidates") as taken:
        check_nearest(crowded, owner)
    assert rows_of(taken, "MemFact(owner, sequence)") == scanned


def test_a_large_owner_is_not_crowded_out_by_its_own_other_times(crowded):
    (old,) = crowded.add_fact("small-99", "likes", "tea", user_id="large", valid_from="2001", valid_to="2002")[
        "results"
    ]
    assert texts(crowded.search(QUESTION, user_id="large", reference_date="2001-06")) == [old["memory"]]
    crowded.delete(old["id"])


def test_consolidation_finds_a_small_owners_neighbours(crowded):
    for number, thing in enumerate(("oboes", "kilns", "ferns")):
        crowded.add_fact(f"front-{1000 + number}", "collects", thing, user_id="lone")
    done = crowded.consolidate(user_id="lone")["results"]
    assert len([one for one in done if one["action"] == "link"]) == 3


def test_export_and_import_scan_nobody_elses_nodes(crowded, lts, tmp_path):
    crowded.add_fact("small-98", "likes", "tea", user_id="moving")
    with profiling("export_nodes", "export_links", "owners_of_nodes", "import_nodes", "import_links") as taken:
        crowded.transfer.export_file(tmp_path / "copy.jsonl", user_id="moving")
        lts.cypher("MATCH (node {owner: 'user:moving'}) DETACH DELETE node")
        crowded.transfer.import_file(tmp_path / "copy.jsonl")
    assert texts(crowded.search(QUESTION, user_id="moving")) == ["small-98 likes tea"]
    assert rows_of(taken, "Seek") > 0
    assert rows_of(taken, "Scan") == 0


def test_a_store_keeps_working_when_its_server_is_upgraded(tmp_path, monkeypatch, caplog):
    with running("5.26", tmp_path) as server:
        # With neo4j://, the driver reconnects without a word, so this one does not learn of the upgrade.
        unaware = Memory(server.settings(neo4j_uri=server.uri.replace("bolt", "neo4j")), embedder=Rings())
        for owner in ("middling", "small"):
            fill(unaware, owner)
        assert server.cypher(VECTOR_INDEXES) == [{"name": "mem_fact_embedding_unfiltered"}]

    with running(PINNED, tmp_path, port=server.port) as server, unaware:
        check_nearest(unaware, "middling")
        # Until something is written, Neo4j refuses the new index.
        with monkeypatch.context() as patch, Memory(server.settings(), embedder=Rings()) as refused:
            run = Transaction.run
            patch.setattr(
                Transaction, "run", lambda tx, name, /, **given: [] if "touch" in name else run(tx, name, **given)
            )
            check_nearest(refused, "small")
        assert "refused a faster vector index" in caplog.text
        with Memory(server.settings(), embedder=Rings()) as first:
            check_nearest(first, "middling")
            fill(first, "front")
        server.cypher("CALL db.awaitIndexes()")
        with Memory(server.settings(), embedder=Rings()) as later:
            later.stats()
            assert server.cypher(VECTOR_INDEXES) == [{"name": "mem_fact_embedding"}]
            assert unaware._engine.database.dialect == "unfiltered"
            for memory in (later, unaware):
                for owner in ("middling", "small", "front"):
                    check_nearest(memory, owner)
                assert memory._engine.database.dialect == "filtered"
            assert later.server.verify()["ok"]
