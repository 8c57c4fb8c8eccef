import pytest

from memgraph_engine import Memory, ModelError, StoreError, StoreUnavailableError
from memgraph_engine.models.model_files import ENGLISH_MODEL
from memgraph_engine.transfer import reembedding


@pytest.fixture
def holds_vectors_of(cypher):
    def check(embedder):
        facts = cypher("MATCH (f:MemFact {listed: true}) RETURN f.text AS text, f.embedding AS vector")
        assert facts
        for fact in facts:
            (expected,) = embedder.embed([fact["text"]])
            assert fact["vector"] == pytest.approx(expected / (expected @ expected) ** 0.5, abs=1e-6)

    return check


@pytest.fixture
def half_done(open_with, restored, monkeypatch):
    monkeypatch.setattr(reembedding, "_BATCH", 4)
    other, embedder = open_with("words", 12)
    embedder.calls_left = 3
    with pytest.raises(ModelError):
        other.transfer.reembed()
    embedder.calls_left = float("inf")
    return other, embedder


def test_a_change_of_size_or_of_model_is_noticed_and_can_be_made(story, graph, open_with, holds_vectors_of, restored):
    before = graph(vectors=False)
    for name, dimension in (("words", 8), ("words", 12), ("other words", 12)):
        other, embedder = open_with(name, dimension)
        with pytest.raises(StoreError, match="mge reembed"):
            other.search("cello", user_id="ola")
        assert other.transfer.reembed()["dimension"] == dimension
        holds_vectors_of(embedder)
        assert other.search("me plays cello", user_id="ola")["results"][0]["id"] == story["oboe"]
        assert other.transfer.reembed()["embedded"] == 0
    assert graph(vectors=False) == before
    # The write path and this one must embed the same text.
    other.add({"role": "user", "name": "Ola", "content": "Tea is brewing"}, infer=False, user_id="ola")
    holds_vectors_of(embedder)


def test_it_goes_on_from_where_it_stopped(memory, story, cypher, half_done, holds_vectors_of):
    other, embedder = half_done
    for either in (memory, other):
        with pytest.raises(StoreUnavailableError, match="run `mge reembed`"):
            either.search("cello", user_id="ola")
        with pytest.raises(StoreUnavailableError, match="run `mge reembed`"):
            either.update(story["oboe"], metadata={"seen": True})
    assert memory.get(story["oboe"])["memory"] == "me plays cello"
    (left,) = cypher("MATCH (f:MemFact) WHERE size(f.embedding) = 768 RETURN count(f) AS n")
    assert other.transfer.reembed()["embedded"] == left["n"] > 0
    holds_vectors_of(embedder)


def test_it_can_go_back(memory, story, cypher, half_done):
    memory.transfer.reembed()
    assert cypher("MATCH (f:MemFact {listed: true}) RETURN DISTINCT size(f.embedding) AS n") == [{"n": 768}]
    assert memory.search("cello", user_id="ola")["results"][0]["id"] == story["oboe"]


def test_a_backup_can_be_made_half_way(graph, half_done, holds_vectors_of, tmp_path):
    other, embedder = half_done
    before = graph(vectors=False)
    other.transfer.export_file(tmp_path / "file")
    other.reset()
    assert other.transfer.import_file(tmp_path / "file")["reembedded"]
    assert graph(vectors=False) == before
    holds_vectors_of(embedder)


def test_a_store_keeps_the_english_embedder_until_it_is_changed(neo4j_settings, user, empty_store):
    with Memory(neo4j_settings.model_copy(update={"embedder_model": ENGLISH_MODEL})) as earlier:
        earlier.add(["I play the oboe", "what is a sackbut?"], user_id=user)
    with Memory(neo4j_settings) as upgraded:
        upgraded.add("I live in Leeds", user_id=user)
        assert (upgraded.stats()["embedder"], upgraded.server.checks()["results"][-1]["ok"]) == (ENGLISH_MODEL, True)
        assert "oboe" in upgraded.recall("Which instrument do I play?", user_id=user)["text"]
        assert upgraded.transfer.reembed() == {"embedder": "minilm+granite", "dimension": 768, "embedded": 3}
        assert "sackbut" in upgraded.recall("what is a sackbut?", user_id=user)["text"]


def test_an_embedder_that_does_not_work_changes_nothing(memory, story, open_with, restored):
    other, embedder = open_with("words", 12)
    embedder.calls_left = 0
    with pytest.raises(ModelError):
        other.transfer.reembed()
    assert memory.search("cello", user_id="ola")["results"][0]["id"] == story["oboe"]
