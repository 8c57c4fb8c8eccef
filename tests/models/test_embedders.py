import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from memgraph_engine.errors import ModelError
from memgraph_engine.models.embedders import embed_checked, install, load_embedder, load_english
from memgraph_engine.models.model_files import ENGLISH_MODEL, ModelSource
from memgraph_engine.models.onnx_embedder import OnnxEmbedder
from memgraph_engine.settings import Settings
from tests.scripted_llm import Raw, ScriptedLLM, Status

TEXTS = ["My laptop broke", "The computer stopped working", "We grow leeks", "We grow beans", "我妹妹在成都开花店", ""]


@pytest.fixture(scope="module")
def source():
    install(Settings())
    return ModelSource(ENGLISH_MODEL, Settings().cache_dir)


def run_with_hub(script, hub, cache_dir):
    environment = {**os.environ, "HF_ENDPOINT": hub.base_url, "MGE_CACHE_DIR": str(cache_dir)}
    command = [sys.executable, "-c", f"import sys; from memgraph_engine.models.embedders import *; {script}"]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_vectors_have_unit_length_and_follow_meaning():
    vectors = load_embedder(Settings()).embed([*TEXTS, "broken \ud800"])
    assert (vectors.shape, vectors.dtype) == ((7, 768), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3


def test_meaning_carries_across_languages():
    dentist, *told = load_embedder(Settings()).embed(["Who is my dentist?", "我的牙医是王医生", "我住在北京"])
    assert dentist @ told[0] > dentist @ told[1] + 0.1


FORKING = """
import os
embedder = load_embedder(Settings())
embedder.embed(["tea"])
if not os.fork():
    print(embedder.embed(["coffee"]).shape[1])
    sys.exit()
print(os.wait()[1])
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")
def test_a_forked_process_can_embed_and_exit():
    command = [sys.executable, "-c", f"import sys; from memgraph_engine.models.embedders import *{FORKING}"]
    assert subprocess.run(command, capture_output=True, text=True, timeout=120).stdout.split() == ["768", "0"]


def test_a_vector_does_not_depend_on_its_batch_or_its_thread(source):
    together = OnnxEmbedder(source).embed(TEXTS * 2)
    embedder = OnnxEmbedder(source)
    with ThreadPoolExecutor(4) as pool:
        alone = np.concatenate(list(pool.map(lambda text: embedder.embed([text]), TEXTS * 2)))
    np.testing.assert_allclose(together, alone, atol=1e-6)


def test_long_text_is_cut_at_256_tokens():
    vectors = load_embedder(Settings()).embed(["tea " * 254, "tea " * 254 + "boats " * 9000, "tea " * 200 + "boats"])
    np.testing.assert_allclose(vectors[0], vectors[1], atol=1e-6)
    assert not np.allclose(vectors[0], vectors[2], atol=1e-3)


def test_changing_a_result_does_not_change_the_next():
    embedder = load_embedder(Settings())
    embedder.embed(["tea"])[:] = 0
    assert embedder.embed(["tea"]).any()


def test_loading_is_lazy_and_shared(tmp_path):
    settings = Settings(cache_dir=tmp_path)
    assert load_english(settings) is load_embedder(Settings(cache_dir=tmp_path, embedder_model=ENGLISH_MODEL))
    assert load_embedder(settings).name == "minilm+granite"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.usefixtures("source")
def test_a_cached_model_needs_neither_the_hub_nor_openai():
    script = "load_embedder(Settings()).embed(['tea']); print({'huggingface_hub', 'openai'} & set(sys.modules))"
    with ScriptedLLM() as hub:
        result = run_with_hub(script, hub, Settings().cache_dir)
    assert (result.stdout.strip(), hub.requests) == ("set()", [])


def test_a_failed_download_says_what_to_do(tmp_path):
    with ScriptedLLM() as hub:  # It has no models to download.
        result = run_with_hub("install(Settings())", hub, tmp_path)
    assert "DownloadError" in result.stderr.splitlines()[-1]
    assert "MGE_EMBEDDER_MODEL" in result.stderr.splitlines()[-1]


def test_a_folder_with_the_default_model_is_known_as_it_and_needs_no_download(source, tmp_path):
    settings = Settings(embedder_model=str(source.folder), cache_dir=tmp_path)
    assert load_embedder(settings).embed(["tea"]).any()
    assert load_embedder(settings).name == ENGLISH_MODEL
    assert load_english(settings) is load_embedder(settings)
    assert list(tmp_path.iterdir()) == []


def test_a_missing_or_broken_folder_is_an_error(source, tmp_path):
    embedder = load_embedder(Settings(embedder_model=str(tmp_path)))
    with pytest.raises(ModelError, match="neither a hub name"):
        embedder.embed(["tea"])
    shutil.copy(source.files().tokenizer, tmp_path)
    (tmp_path / "model.onnx").write_bytes(b"not a model")
    assert embedder.name.startswith("onnx:")
    with pytest.raises(ModelError, match="cannot be loaded"):
        embedder.embed(["tea"])


def test_an_endpoint_is_asked_in_batches(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    texts = [f"text {number}" for number in range(40)]
    with ScriptedLLM(Status(429)) as server:
        settings = Settings(embedder_base_url=server.base_url, embedder_model="tiny")
        vectors = load_embedder(settings).embed(texts)
    expected = np.array([server.vector(text) for text in texts])
    np.testing.assert_allclose(vectors, expected / np.linalg.norm(expected, axis=1, keepdims=True), atol=1e-6)
    assert [len(request.body["input"]) for request in server.requests] == [32, 32, 8]
    assert "ambient" not in repr(server.requests)
    assert (load_embedder(settings).name, load_english(settings).name) == ("api:tiny", ENGLISH_MODEL)


def test_a_text_that_is_too_long_for_the_server_is_shortened_and_sinks_no_other():
    def llama_cpp(body):
        if max(map(len, body["input"])) > 1000:
            return Status(500, "input (612 tokens) is too large to process. increase the physical batch size")
        return Raw(json.dumps({"data": [{"embedding": [len(text), 1]} for text in body["input"]]}))

    with ScriptedLLM(*[llama_cpp] * 9) as server:
        vectors = load_embedder(Settings(embedder_base_url=server.base_url)).embed(["a" * 900, "b" * 2000, "tea"])
    assert [round(length / one) for length, one in vectors] == [900, 888, 3]


def test_an_endpoint_may_answer_in_any_order_but_not_leave_a_text_out():
    rows = [{"index": 1, "embedding": [0, 2]}, {"index": 0, "embedding": [3, 0]}]
    with ScriptedLLM(Raw(json.dumps({"data": rows})), Raw(json.dumps({"data": rows[:1]}))) as server:
        embedder = load_embedder(Settings(embedder_base_url=server.base_url))
        assert embedder.embed(["a", "b"]).tolist() == [[1, 0], [0, 1]]
        with pytest.raises(ModelError, match="an embedding for each text"):
            embedder.embed(["a", "b"])


def test_a_hosts_vectors_are_normalised():
    embedder = SimpleNamespace(embed=lambda texts: ([0, len(text)] for text in texts))
    assert embed_checked(embedder, ["a", "bcd"]).tolist() == [[0, 1], [0, 1]]


@pytest.mark.parametrize(
    "vectors",
    [None, "ab", [[1, 2]], [1, 2], [[1, 2], [1]], [[], []], [[1, 2], [0, 0]], [[1, np.nan]] * 2, [[1, np.inf]] * 2],
)
def test_unusable_vectors_are_errors(vectors):
    with pytest.raises(ModelError, match="The embedder"):
        embed_checked(SimpleNamespace(embed=lambda texts: vectors), ["a", "b"])


def test_a_hosts_exception_is_a_model_error():
    with pytest.raises(ModelError, match="ZeroDivisionError"):
        embed_checked(SimpleNamespace(embed=lambda texts: 1 / 0), ["a"])
