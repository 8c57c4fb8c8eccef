"""The hook as a process: with the shared one running, missing, silent and broken."""

import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from filelock import FileLock

from memgraph_engine import Settings
from memgraph_engine.adapters.hooks.client import default_home
from memgraph_engine.adapters.hooks.folder import Folder
from memgraph_engine.adapters.hosting import address
from memgraph_engine.adapters.http import running
from memgraph_engine.adapters.http.service import Service
from tests.hooks.harness import SECONDS, run_hook, stop_server, wait_for_inbox, wait_until


def prompt(text):
    return {"hook_event_name": "UserPromptSubmit", "session_id": "one", "prompt_id": text, "prompt": text}


def test_a_warm_hook_recalls_and_imports_almost_nothing(home, memory, user, tmp_path):
    memory.add("I live in Évora.", user_id=user)
    (tmp_path / "json.py").write_text("raise SystemExit(2)")
    environment = {**os.environ, "MGE_USER_ID": user, "MGE_HOME": str(home), "PYTHONPATH": str(tmp_path)}
    answer, imports = run_hook(
        environment, prompt("Where do I live?"), "claude-code", SECONDS, options=["-X", "importtime"], cwd=tmp_path
    )
    assert answer["hookSpecificOutput"]["hookEventName"] == "UserPromptSubmit"
    assert "I live in Évora." in answer["hookSpecificOutput"]["additionalContext"]
    imported = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "socket" in imported
    assert not imported & {"pydantic", "dataclasses", "http.client", "memgraph_engine.adapters.inbox", "subprocess"}


def test_with_everything_stopped_prompts_are_kept_and_one_process_stores_them(neo4j_env, memory, user, tmp_path):
    environment = {**neo4j_env, "MGE_USER_ID": user, "MGE_IDLE_SECONDS": "1"}
    told = ["I live in Lisbon.", "I work at Acme.", "My sister is Dana."]
    try:
        with ThreadPoolExecutor() as pool:
            done = list(pool.map(lambda text: run_hook(environment, prompt(text), "claude-code", 2, tmp_path), told))
        assert any("The engine is starting" in answer.get("systemMessage", "") for answer, _ in done)
        servers = [one for one in psutil.process_iter(["cmdline", "environ"]) if is_server(one.info, tmp_path)]
        assert len(servers) == 1
        wait_for_inbox(tmp_path)
        assert sorted(row["memory"] for row in memory.get_all(user_id=user)["results"]) == told
        wait_until(lambda: address.find(tmp_path) is None)
    finally:
        stop_server(tmp_path)


def test_a_server_is_not_idle_while_it_stores_the_inbox(neo4j_settings, memory, user, tmp_path):
    inbox = Folder(tmp_path).inbox
    inbox.add([{"role": "user", "content": "I live in Lisbon."}], key="one", user_id=user)
    service = Service(neo4j_settings.model_copy(update={"home": tmp_path}))
    server = threading.Thread(target=running.serve, args=[service], kwargs={"port": 0, "idle_seconds": 0.1})
    with FileLock(inbox.folder / "drain.lock"):
        server.start()
        wait_until(lambda: service.state() == "ok")
        server.join(0.5)
        assert server.is_alive()
    server.join(SECONDS)
    assert (server.is_alive(), inbox.waiting()) == (False, [])


def is_server(process, home):
    return "serve" in (process["cmdline"] or ()) and (process["environ"] or {}).get("MGE_HOME") == str(home)


def test_a_silent_process_is_given_up_on_and_the_prompt_is_kept_without_its_secret(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address.publish(tmp_path, address.Address(f"http://127.0.0.1:{silent.getsockname()[1]}", os.getpid(), "key"))
        answer, _ = run_hook(os.environ, prompt("I like tea. api_key=9f8Xk2LmQ7vB4nR1"), "claude-code", 0.2, tmp_path)
    assert list(answer) == ["systemMessage"]
    assert "does not answer" in answer["systemMessage"]
    (entry,) = Folder(tmp_path).inbox.waiting()
    assert "I like tea. api_key=[redacted]" in entry.read_text()


def test_a_process_that_cannot_start_is_named_with_its_cause(tmp_path):
    event = {"hook_event_name": "SessionStart", "session_id": "one"}
    answer, _ = run_hook({**os.environ, "MGE_HEAP_MB": "lots"}, event, "claude-code", SECONDS, tmp_path)
    assert "did not start: Setting MGE_HEAP_MB" in answer["systemMessage"]


@pytest.mark.parametrize(
    ("event", "arguments"), [(b"{}", ["--help"]), (b"\xff{", ["claude-code", 2]), (b"{}", ["emacs", 2])]
)
def test_bad_input_never_blocks_the_host(event, arguments):
    answer, errors = run_hook(os.environ, event, *arguments)
    assert answer == {}
    assert errors.startswith("mge-hook failed")


def test_the_hook_finds_the_engines_default_home(monkeypatch):
    monkeypatch.delenv("MGE_HOME")
    assert default_home() == str(Settings().home)
