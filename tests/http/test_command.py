"""`mge serve` and `mge keys`."""

import os
import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from memgraph_engine.adapters.hosting import address
from tests.cli.runner import mge_alone  # noqa: F401
from tests.http.harness import PATIENCE, Client, eventually


@pytest.fixture
def silent_port():
    """It accepts, and never answers: a Neo4j that is still starting."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_it_answers_before_neo4j_does_and_takes_its_address_away_at_the_end(tmp_path, silent_port):
    variables = {"MGE_HOME": str(tmp_path), "MGE_API_KEY": "chosen", "MGE_NEO4J_URI": f"bolt://127.0.0.1:{silent_port}"}
    command = [sys.executable, "-m", "memgraph_engine.adapters.cli", "serve", "--port", "0"]
    with subprocess.Popen(command, env=os.environ | variables, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = process.stderr.readline()
            found = address.find(tmp_path)
            assert (said, found.key) == (f"Serving at {found.url}\n", "chosen")
            assert urlsplit(found.url).hostname == "127.0.0.1"
            with Client(found.url, found.key) as client:
                assert client.get("/health").json() == {"status": "starting"}
                assert client.get("/v1/ping/").is_success
            if os.name == "posix":
                assert (found.pid, os.stat(address.file_in(tmp_path)).st_mode & 0o777) == (process.pid, 0o600)
                process.send_signal(signal.SIGTERM)
                assert (process.wait(PATIENCE), os.path.exists(address.file_in(tmp_path))) == (0, False)
                address.publish(tmp_path, found)
                assert address.find(tmp_path) is None
        finally:
            process.kill()


def test_an_idle_server_stops_and_the_one_that_is_left_is_found_again(start_server, tmp_path):
    with start_server() as first, start_server(idle_seconds=0.2) as second:
        second.thread.join(PATIENCE)
        assert not second.thread.is_alive()
        assert eventually(lambda: address.find(tmp_path)).url == first.url
    assert address.find(tmp_path) is None


def test_a_request_in_progress_keeps_an_idle_server(server):
    eventually(lambda: server.service.idle_seconds() > 0.05)
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as connection:
        head = f"POST /search HTTP/1.1\r\nHost: localhost\r\nX-API-Key: {server.main.key}\r\nContent-Length: 9\r\n\r\n"
        connection.sendall(head.encode())
        eventually(lambda: server.service.idle_seconds() < 0.001)


def test_the_address_is_read_with_the_standard_library_alone():
    script = (
        "from sys import modules as m; old = {*m}; import memgraph_engine.adapters.hosting.address; print(*{*m} - old)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"memgraph_engine"}


def test_keys_are_made_listed_and_revoked(mge_alone):  # noqa: F811
    main = mge_alone.text("keys", "show").strip()
    assert (len(main) > 40, mge_alone.text("keys", "show").strip()) == (True, main)
    assert mge_alone.text("keys", "show", "--callback").startswith("whsec_")
    made = mge_alone.json("keys", "add", "--user-id", "ana")
    listed = mge_alone.text("keys", "list")
    assert (made["id"] in listed, "ana" in listed, made["key"] in listed) == (True, True, False)
    mge_alone.text("keys", "revoke", made["id"])
    assert "No key has that id" in mge_alone("keys", "revoke", made["id"]).error
    assert "cannot be" in mge_alone("keys", "add", "--user-id", "*").error


def test_what_keeps_it_from_starting_is_one_line(mge_alone, silent_port, monkeypatch):  # noqa: F811
    assert f"Port {silent_port} " in mge_alone("serve", "--port", silent_port).error
    monkeypatch.setenv("MGE_API_KEY", "two words")
    assert "MGE_API_KEY" in mge_alone("serve", "--port", 0).error
