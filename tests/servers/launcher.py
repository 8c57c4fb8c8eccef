"""A Neo4j of any locked release, set up as its user would: without the local server's tuning."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import neo4j
import pytest

from memgraph_engine.downloads.conda import install_package
from memgraph_engine.local_server import jars
from memgraph_engine.local_server.java import install_java
from memgraph_engine.local_server.password import prepare_password
from memgraph_engine.local_server.ports import choose_ports
from memgraph_engine.local_server.state import LOOPBACK, USER, ServerFolder
from memgraph_engine.settings import Settings

PINNED = "pinned"
_LOCKS = Path(__file__).with_name("releases")
_START_SECONDS = 240
_JAVA_OPTIONS = (
    "-Xmx1g",
    "-XX:+UseSerialGC",
    # The jars' checksums have just been checked.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
)
_QUIET = {"dbms.usage_report.enabled": "false", "server.bolt.telemetry.enabled": "false"}
_QUIET_SINCE_2025 = {"dbms.fleet_manager.enabled": "false", "server.fleet_discovery.enabled": "false"}


class RunningServer:
    def __init__(self, port, password):
        self.port, self.password = port, password
        self.uri = f"bolt://{LOOPBACK}:{port}"

    def settings(self, **changes):
        return Settings(**{"neo4j_uri": self.uri, "neo4j_password": self.password, **changes})

    def cypher(self, text, *, database=None, scheme="bolt", **parameters):
        with neo4j.GraphDatabase.driver(f"{scheme}://{LOOPBACK}:{self.port}", auth=(USER, self.password)) as driver:
            return [record.data() for record in driver.execute_query(text, parameters, database_=database).records]


@contextmanager
def running(release, home, configuration=None, port=0):
    """`release` is PINNED, or the start of a lock's name. Another release may later be run in the same `home`."""
    folder, (port,) = ServerFolder(home), choose_ports(port)
    folder.create()
    prepare_password(folder)
    lines = {**_configuration(release, port), **(configuration or {})}
    (folder.conf / "neo4j.conf").write_text("".join(f"{name}={value}\n" for name, value in lines.items()))
    command = [*_program(release), f"--home-dir={folder.root}", f"--config-dir={folder.conf}"]
    log = folder.logs / "console.log"
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            _wait_for_port(process, port, log)
            yield RunningServer(port, folder.password.read_text().strip())
        finally:
            process.terminate()


def _configuration(release, port):
    bolt = "dbms.connector" if release.startswith("4") else "server"
    lines = {
        f"{bolt}.bolt.enabled": "true",
        f"{bolt}.bolt.listen_address": f"{LOOPBACK}:{port}",
        f"{bolt}.bolt.advertised_address": f"{LOOPBACK}:{port}",
        f"{bolt}.http.enabled": "false",
        "dbms.security.auth_enabled": "true",
    }
    if release.startswith("4"):
        return lines | {"dbms.memory.pagecache.size": "64m", "dbms.tx_log.preallocate": "false"}
    lines |= _QUIET | {"server.memory.pagecache.size": "256m", "db.tx_log.preallocate": "false"}
    if release.startswith("2026.02"):  # It has no fleet discovery yet.
        return lines | {"dbms.fleet_manager.enabled": "false"}
    return lines | _QUIET_SINCE_2025 if release == PINNED else lines


def _program(release):
    settings = Settings()
    if release == PINNED:
        java = install_java(settings.cache_dir, settings.conda_mirror).executable
        library, main = jars.install_jars(settings.cache_dir, settings.maven_mirror), "Neo4jCommunity"
    elif release.startswith("20"):
        java = install_java(settings.cache_dir, settings.conda_mirror).executable
        library, main = _library(release, settings), "Neo4jCommunity"
    else:
        java, library, main = _java_17(settings), _library(release, settings), "CommunityEntryPoint"
    options = [*_JAVA_OPTIONS, *settings.java_options.split()]
    return [java, *options, "-cp", f"{library}{os.sep}*", f"org.neo4j.server.{main}"]


def _library(release, settings):
    locks = {lock.stem: lock for lock in _LOCKS.glob("*.lock")}
    version = next((version for version in locks if f"{version}.".startswith(f"{release}.")), None)
    if version is None:
        raise pytest.UsageError(f"Neo4j {release} is not locked in {_LOCKS}, which has {', '.join(sorted(locks))}.")
    folder = settings.cache_dir / "test-servers" / version
    jars.download_jars(jars.read_lock(locks[version]), folder, settings.maven_mirror, f"Neo4j {version}")
    return folder


def _java_17(settings):
    """The older releases do not support the Java that the pinned one needs."""
    prefix = settings.cache_dir / "test-servers" / "java-17"
    install_package("openjdk 17.*", prefix, mirror=settings.conda_mirror, title="Java 17", remedy="Try again.")
    return next(prefix.glob("**/lib/jvm/bin/java.exe" if os.name == "nt" else "lib/jvm/bin/java"))


def _wait_for_port(process, port, log):
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((LOOPBACK, port)) == 0:
                return
        time.sleep(0.2)
    pytest.fail(f"Neo4j did not start:\n{log.read_text(errors='replace')[-3000:]}")
