"""What differs on Windows, as far as it can be staged on any system."""

import os
import subprocess
import sys

import psutil
import pytest

from memgraph_engine.adapters.hosting import address
from memgraph_engine.local_server import processes
from memgraph_engine.private_files import write_private

WAITING = [sys.executable, "-c", "import sys; print(flush=True); sys.stdin.read()"]


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, os.replace

    def replace_when_free(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", replace_when_free)
    write_private(tmp_path / "file", "née")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("file", "née".encode())]


def test_a_write_that_fails_leaves_no_draft(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises((IsADirectoryError, PermissionError)):
        write_private(tmp_path / "folder", "a key")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


def test_the_address_of_a_killed_server_is_not_found_on_windows(tmp_path, monkeypatch):
    with subprocess.Popen(WAITING, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        here = address.Address("http://127.0.0.1:0", server.pid, "key")
        address.publish(tmp_path, here)
        monkeypatch.setattr(address, "sys", type("Windows", (), {"platform": "win32"}))
        assert address.find(tmp_path) == here
        server.kill()
    assert address.find(tmp_path) is None


def test_a_stop_reaches_the_process_behind_a_launcher():
    launching = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])", *WAITING]
    with subprocess.Popen(launching, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as launcher:
        launcher.stdout.readline()
        process = psutil.Process(launcher.pid)
        behind = process.children(recursive=True)[-1]
        processes.shut_down(process)
        assert not processes.is_alive(behind)
