"""Faults and their diagnosis, none of which needs Neo4j to come up."""

import os
import shutil
from pathlib import Path

import pytest

from memgraph_engine.errors import StoreUnavailableError
from memgraph_engine.local_server import LocalServer, jars
from memgraph_engine.local_server.checks import Check, run_checks
from memgraph_engine.local_server.java import find_java
from memgraph_engine.local_server.state import ServerFolder, ServerRecord
from memgraph_engine.settings import Settings

needs_a_shell = pytest.mark.skipif(os.name == "nt", reason="the stand-in for Java is a shell script")


def faults(settings: Settings) -> dict[str, Check]:
    return {check.name: check for check in run_checks(settings) if not check.ok}


def broken_java(home: Path, version: str) -> Path:
    """It tells its version, and fails at anything else."""
    program = home / "bin" / "java"
    program.parent.mkdir(parents=True)
    program.write_text(
        f"""#!/bin/sh\n[ "$1" = -version ] && echo 'openjdk version "{version}"' >&2 && exit 0\n"""
        "echo Could not reserve enough space for object heap >&2; exit 1\n"
    )
    program.chmod(0o755)
    return program


def test_looking_at_a_fresh_machine_finds_no_fault_and_writes_nothing(tmp_path: Path) -> None:
    settings = Settings(home=tmp_path / "home", cache_dir=tmp_path / "cache")
    server = LocalServer(settings)
    server.touch()
    assert (faults(settings), server.status()["state"], server.stop()) == ({}, "stopped", False)
    assert list(tmp_path.iterdir()) == []


def test_with_a_uri_the_local_server_is_not_examined(tmp_path: Path) -> None:
    checks = run_checks(Settings(home=tmp_path, neo4j_uri="bolt://127.0.0.1:7687"))
    assert [(check.name, check.ok) for check in checks] == [("local server", True)]


def test_a_damaged_jar_is_named(tmp_path: Path) -> None:
    jar = jars.library_folder(tmp_path) / jars.locked_jars()[0].file_name
    jar.parent.mkdir()
    jar.write_text("damaged")
    assert jar.name in faults(Settings(home=tmp_path, cache_dir=tmp_path))["jars"].detail


def test_a_home_that_is_a_file_is_named(tmp_path: Path) -> None:
    (tmp_path / "file").touch()
    settings = Settings(home=tmp_path / "file", cache_dir=tmp_path)
    with pytest.raises(StoreUnavailableError, match="MGE_HOME"):
        LocalServer(settings).start()
    assert "MGE_HOME" in faults(settings)["home"].remedy


def test_nothing_starts_on_a_full_disk(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    usage = shutil.disk_usage(tmp_path)._replace(free=3_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    server = LocalServer(Settings(home=tmp_path))
    with pytest.raises(StoreUnavailableError, match="is full: it has 3 MB free"):
        server.start()
    assert not server.status()["running"]


def test_a_reused_pid_is_not_taken_for_the_server(tmp_path: Path) -> None:
    folder = ServerFolder.under(tmp_path)
    folder.create()
    folder.write_record(ServerRecord(0, 0, "1", 0, pid=os.getpid(), supervisor_pid=os.getpid()))
    server = LocalServer(Settings(home=tmp_path))
    assert (server.status()["running"], server.stop()) == (False, False)


def test_holds_are_counted_until_released(tmp_path: Path) -> None:
    server = LocalServer(Settings(home=tmp_path))
    first, second = server.hold(), server.hold()
    first.release()
    first.release()
    assert server.status()["holds"] == 1
    second.release()
    assert server.status()["holds"] == 0


@needs_a_shell
@pytest.mark.parametrize(("version", "chosen"), [("1.8.0_402", "new"), ("17.0.15", "new"), ("21", "home")])
def test_java_home_wins_only_if_it_is_new_enough(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, version: str, chosen: str
) -> None:
    broken_java(tmp_path / "home", version)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", str(broken_java(tmp_path / "new", "25-ea").parent))
    java = find_java(tmp_path)
    assert java
    assert java.executable == tmp_path / chosen / "bin" / "java"


@needs_a_shell
def test_a_jvm_that_dies_is_reported_with_its_last_words(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    broken_java(tmp_path / "java", "25")
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "java"))
    settings = Settings(home=tmp_path / "home")
    with pytest.raises(StoreUnavailableError, match=r"Could not reserve enough space.*exit status 1") as failure:
        LocalServer(settings).start()
    assert "\n" not in str(failure.value)
    assert "Could not reserve enough space" in faults(settings)["local server"].detail


@needs_a_shell
def test_the_data_is_copied_before_another_neo4j_touches_it(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    folder = ServerFolder.under(tmp_path / "home")
    store = folder.data / "databases" / "neo4j" / "neostore"
    store.parent.mkdir(parents=True)
    store.write_text("as it was")
    folder.data_version.write_text("2025.01.0\n")
    java = broken_java(tmp_path / "java", "25")
    java.write_text(java.read_text().replace("echo Could", f"echo rewritten > '{store}'; echo Could"))
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "java"))
    server = LocalServer(Settings(home=tmp_path / "home"))

    folder.backups.touch()
    with pytest.raises(StoreUnavailableError, match=r"must be copied .* Nothing was changed"):
        server.start()
    assert store.read_text() == "as it was"

    folder.backups.unlink()
    for _ in range(2):
        with pytest.raises(StoreUnavailableError, match="stopped while starting"):
            server.start()
    (backup,) = folder.backups.iterdir()
    assert backup.name.startswith("neo4j-2025.01.0-")
    assert ((backup / store.relative_to(folder.root)).read_text(), store.read_text()) == ("as it was", "rewritten\n")


def test_the_compose_file_runs_the_locked_version() -> None:
    compose = Path(__file__).parents[2] / "docker" / "compose.yaml"
    assert f"image: neo4j:{jars.neo4j_version()}\n" in compose.read_text()
