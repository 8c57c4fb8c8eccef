"""`backup_paths` must need no network. test_processes.py has the backup of a store on this machine."""

import socket

import pytest

from memgraph_engine import Settings
from memgraph_engine.adapters.hermes import backup
from memgraph_engine.adapters.hermes.config import Home


@pytest.mark.parametrize("uri", ["neo4j+s://graph.invalid", None])
def test_nothing_is_reached_or_downloaded(tmp_path, monkeypatch, capsys, uri):
    settings = Settings(home=tmp_path / "home", cache_dir=tmp_path / "cache", neo4j_uri=uri)
    monkeypatch.setattr(backup.host, "current_settings", lambda config: settings)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("It used the network."))
    assert backup.export_for_backup(Home(tmp_path)) == []
    assert not settings.cache_dir.exists()
    assert ("NOT in this backup" in capsys.readouterr().out) == bool(uri)
