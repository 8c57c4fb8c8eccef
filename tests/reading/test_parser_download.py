import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from memgraph_engine.errors import DownloadError, ModelError
from memgraph_engine.models import parser
from memgraph_engine.settings import Settings


@pytest.fixture
def mirror(tmp_path: Path) -> Iterator[str]:
    """A channel whose archive is not the real one."""
    (tmp_path / "noarch").mkdir()
    (tmp_path / "noarch" / parser._ARCHIVE).write_bytes(b"not the model")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_wrong_archive_from_the_mirror_is_refused(tmp_path: Path, mirror: str) -> None:
    with pytest.raises(DownloadError, match="MGE_CONDA_MIRROR"):
        parser.install(Settings(cache_dir=tmp_path / "cache", conda_mirror=mirror))
    assert not (tmp_path / "cache" / "parser" / parser.MODEL).exists()


def test_a_damaged_model_says_what_to_delete(tmp_path: Path) -> None:
    (tmp_path / "parser" / parser.MODEL).mkdir(parents=True)
    with pytest.raises(ModelError, match="Delete that folder"):
        parser.load_parser(Settings(cache_dir=tmp_path)).parse(["hello"])
