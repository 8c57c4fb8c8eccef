"""What `mge browse` says when it cannot go on."""

import pytest

from memgraph_engine.adapters.cli.app import run
from memgraph_engine.downloads.page_libraries import LIBRARIES
from tests.local_server.conftest import mirror  # noqa: F401


def test_another_neo4j_has_its_own_browser(monkeypatch, capsys, neo4j_settings):
    monkeypatch.setenv("MGE_NEO4J_URI", neo4j_settings.neo4j_uri)
    assert run(["browse", "--neo4j"]) == 1
    assert "Use that server's own Browser" in capsys.readouterr().err


@pytest.mark.parametrize(("body", "cause"), [(None, "404"), (b"alert(1)", "checksum")])
def test_a_missing_or_altered_library_is_never_served(mirror, monkeypatch, capsys, tmp_path, body, cause):  # noqa: F811
    if body:
        paths = (f"/org/webjars/npm/{one.artifact}/{one.version}/{one.file_name}" for one in LIBRARIES.values())
        mirror.files = dict.fromkeys(paths, body)
    monkeypatch.setenv("MGE_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("MGE_MAVEN_MIRROR", mirror.url)
    assert run(["browse", "--no-open"]) == 1
    said = capsys.readouterr()
    assert (said.out, cause in said.err, "MGE_MAVEN_MIRROR" in said.err) == ("", True, True)
    assert list(tmp_path.rglob("*.jar")) == []
