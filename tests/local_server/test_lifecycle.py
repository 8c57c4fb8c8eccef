"""The real server. A start takes seconds, so the tests share one home, and each starts it only if it is down."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import httpx
import neo4j
import psutil
import pytest

from memgraph_engine.adapters.cli.app import run
from memgraph_engine.errors import StoreError
from memgraph_engine.local_server import Endpoint, LocalServer, processes
from memgraph_engine.local_server.activity import TransactionWatch
from memgraph_engine.local_server.checks import run_checks
from memgraph_engine.local_server.state import ServerFolder
from memgraph_engine.settings import Settings
from tests.local_server.conftest import Mirror

PRELUDE = """
import json, sys
from memgraph_engine.local_server import LocalServer
from memgraph_engine.settings import Settings
server = LocalServer(Settings())
"""


@pytest.fixture(scope="module")
def settings(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Settings]:
    settings = Settings(home=tmp_path_factory.mktemp("lifecycle") / "a hôme")
    yield settings
    LocalServer(settings).stop()


@pytest.fixture
def server(settings: Settings) -> LocalServer:
    return LocalServer(settings)


@pytest.fixture
def folder(settings: Settings) -> ServerFolder:
    return ServerFolder.under(settings.home)


def spawn(settings: Settings, code: str) -> "subprocess.Popen[str]":
    environment = {**os.environ, "MGE_HOME": str(settings.home)}
    command = [sys.executable, "-c", PRELUDE + code]
    return subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def ask(endpoint: Endpoint, query: Any, **parameters: Any) -> list[Any]:
    with neo4j.GraphDatabase.driver(endpoint.uri, auth=(endpoint.user, endpoint.password)) as driver:
        return [record[0] for record in driver.execute_query(query, parameters).records]


def eventually(condition: Callable[[], object]) -> bool:
    deadline = time.monotonic() + 180
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.1)
    return bool(condition())


def faults(settings: Settings) -> list[str]:
    return [check.name for check in run_checks(settings) if not check.ok]


def test_eight_processes_at_once_get_one_server_that_outlives_them(settings: Settings, folder: ServerFolder) -> None:
    starters = [spawn(settings, "e = server.start(); print(e.uri, e.password)") for _ in range(8)]
    (answer,) = {starter.communicate()[0] for starter in starters}
    uri, password = answer.split()
    assert len(processes.find_all(processes.server_argument(folder))) == 1
    assert ask(Endpoint(uri, "neo4j", password, ""), "RETURN 1") == [1]


def test_joining_a_running_server_loads_nothing_heavy(settings: Settings, server: LocalServer) -> None:
    server.start()
    loaded = json.loads(spawn(settings, "server.start(); print(json.dumps(list(sys.modules)))").communicate()[0])
    assert not {"httpx", "rich", "rattler", "jgo", "filelock", "neo4j"} & set(loaded)


def test_the_password_is_required_and_private(settings: Settings, server: LocalServer, folder: ServerFolder) -> None:
    endpoint = server.start()
    status = server.status()
    jvm = psutil.Process(status["pid"])
    assert endpoint.password not in f"{endpoint!r} {json.dumps(status)} {jvm.cmdline()} {jvm.environ()}"
    with pytest.raises(neo4j.exceptions.AuthError):
        ask(Endpoint(endpoint.uri, endpoint.user, "neo4j", ""), "RETURN 1")
    assert faults(settings) == []
    if os.name == "posix":
        assert (folder.root.stat().st_mode & 0o777, folder.password.stat().st_mode & 0o777) == (0o700, 0o600)


def test_it_serves_the_browser_and_stays_on_loopback(server: LocalServer) -> None:
    endpoint = server.start()
    browser = httpx.Client(base_url=endpoint.http_url, trust_env=False, timeout=120)
    sockets = psutil.Process(server.status()["pid"]).net_connections
    assert eventually(lambda: sum(each.status == psutil.CONN_LISTEN for each in sockets()) == 2)
    with browser:
        page = browser.get("/browser/")
    assert "Neo4j Browser" in page.text
    assert page.headers["Content-Security-Policy"].endswith(f"connect-src 'self' {endpoint.uri.replace('bolt', 'ws')}")
    assert {(each.laddr.ip.removeprefix("::ffff:"), each.type) for each in sockets()} == {
        ("127.0.0.1", socket.SOCK_STREAM)
    }
    reporting = (
        "SHOW SETTINGS YIELD name, value WHERE name =~ '.*(usage_report|fleet.*|telemetry)\\\\.enabled' RETURN value"
    )
    assert ask(endpoint, reporting) == ["false"] * 4


def test_it_keeps_no_recent_queries(server: LocalServer) -> None:
    endpoint = server.start()
    assert ask(endpoint, "RETURN 'to be erased'") == ["to be erased"]
    assert ask(endpoint, "CALL db.stats.retrieve('QUERIES') YIELD data RETURN data") == []


def test_browse_opens_the_browser_and_says_how_to_sign_in(
    settings: Settings, server: LocalServer, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.setenv("MGE_HOME", str(settings.home))
    assert run(["browse", "--neo4j", "--no-open"]) == 0
    link, steps = capsys.readouterr()
    endpoint, file = server.start(), Path(steps.partition("in the file ")[2].splitlines()[0])
    assert "Neo4j Browser" in httpx.get(link.strip(), trust_env=False, timeout=120).text
    assert endpoint.uri in steps
    assert file.read_text().strip() == endpoint.password not in link + steps


def test_load_csv_reads_neither_files_nor_urls(server: LocalServer, mirror: Mirror, tmp_path: Path) -> None:
    (tmp_path / "rows.csv").write_text("a,b\n")
    mirror.files["/rows.csv"] = b"a,b\n"
    for source in ((tmp_path / "rows.csv").as_uri(), f"{mirror.url}/rows.csv"):
        with pytest.raises(neo4j.exceptions.ClientError, match=r"allow_csv_import_from_file_urls|blocked"):
            ask(server.start(), "LOAD CSV FROM $source AS row RETURN row", source=source)
    assert mirror.requests == []


def test_a_copied_home_does_not_claim_the_originals_server(
    server: LocalServer, folder: ServerFolder, tmp_path: Path
) -> None:
    server.start()
    (tmp_path / "neo4j").mkdir()
    shutil.copy(folder.record, tmp_path / "neo4j")
    copy = LocalServer(Settings(home=tmp_path))
    assert (copy.status()["running"], copy.stop(), server.status()["running"]) == (False, False, True)


def test_a_lost_supervisor_is_replaced_without_a_restart(
    settings: Settings, server: LocalServer, folder: ServerFolder
) -> None:
    server.start()
    pid = server.status()["pid"]
    for supervisor in processes.find_all(processes.supervisor_argument(folder)):
        processes.kill(supervisor)
    assert faults(settings) == ["local server"]
    server.start()
    assert (server.status()["pid"], faults(settings)) == (pid, [])


def test_after_a_kill_it_comes_back_with_its_data_and_ports(server: LocalServer) -> None:
    endpoint = server.start()
    ask(endpoint, "CREATE (:Kept {through: 'a kill'})")
    processes.kill(psutil.Process(server.status()["pid"]))
    assert not server.status()["running"]
    assert server.start() == endpoint
    assert ask(endpoint, "MATCH (kept:Kept {through: 'a kill'}) RETURN count(kept)") == [1]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a process that is running")
def test_a_stop_after_a_write_that_did_not_fit_keeps_the_store(server: LocalServer, folder: ServerFolder) -> None:
    endpoint = server.start()
    ask(endpoint, "CREATE (:Kept {through: 'a full disk'})")
    jvm = psutil.Process(server.status()["pid"])
    assert eventually(lambda: httpx.URL(endpoint.http_url).port in [one.laddr.port for one in jvm.net_connections()])
    log = max((folder.data / "transactions" / "neo4j").glob("neostore.transaction.db.*"))
    usual = jvm.rlimit(psutil.RLIMIT_FSIZE)
    jvm.rlimit(psutil.RLIMIT_FSIZE, (log.stat().st_size + 1000, usual[1]))
    with pytest.raises(neo4j.exceptions.DatabaseError, match="Could not append"):
        ask(endpoint, "UNWIND range(1, 50) AS n CREATE (:Kept {through: 'a full disk'})")
    jvm.rlimit(psutil.RLIMIT_FSIZE, usual)
    assert server.stop()
    assert ask(server.start(), "MATCH (kept:Kept {through: 'a full disk'}) RETURN count(kept)") == [1]


def test_a_lost_password_has_a_remedy_that_keeps_the_data(server: LocalServer, folder: ServerFolder) -> None:
    before = server.start()
    ask(before, "CREATE (:Kept {through: 'a lost password'})")
    assert (server.stop(), server.stop()) == (True, False)
    folder.password.unlink()
    with pytest.raises(StoreError, match="databases/system and transactions/system"):
        server.start()
    shutil.rmtree(folder.data / "databases" / "system")
    shutil.rmtree(folder.data / "transactions" / "system")

    with socket.create_server(("127.0.0.1", httpx.URL(before.uri).port)):
        after = server.start()
    assert (after.uri != before.uri, after.http_url) == (True, before.http_url)
    assert ask(after, "MATCH (kept:Kept {through: 'a lost password'}) RETURN count(kept)") == [1]


def test_it_stops_when_idle_but_not_while_held_or_queried(
    settings: Settings, server: LocalServer, folder: ServerFolder
) -> None:
    idle_seconds = 1
    server.stop()
    with spawn(settings, "server.hold(); print(flush=True); input()") as holder:
        assert holder.stdout
        holder.stdout.readline()
        endpoint = LocalServer(Settings(home=settings.home, idle_seconds=idle_seconds)).start()
        with neo4j.GraphDatabase.driver(endpoint.uri, auth=(endpoint.user, endpoint.password)) as driver:
            time.sleep(3 * idle_seconds)
            assert (server.status()["state"], server.status()["holds"]) == ("running", 1)

            with driver.session() as session, session.begin_transaction() as direct_client:
                direct_client.run("RETURN 1").consume()
                assert eventually(lambda: TransactionWatch(folder, httpx.URL(endpoint.http_url).port).saw_others())
                holder.kill()
                time.sleep(3 * idle_seconds)
                assert (server.status()["state"], server.status()["holds"]) == ("running", 0)

            # The driver's pooled connection is still open, and is no reason to stay.
            assert eventually(lambda: not server.status()["running"])
    assert eventually(lambda: not processes.find_all(processes.supervisor_argument(folder)))


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let the files of a running server be deleted")
def test_deleting_the_home_ends_the_server(settings: Settings, server: LocalServer) -> None:
    server.start()
    jvm = psutil.Process(server.status()["pid"])
    shutil.rmtree(settings.home, ignore_errors=True)
    assert eventually(lambda: not processes.is_alive(jvm))
