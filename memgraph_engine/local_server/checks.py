"""What `mge doctor` asks about the local Neo4j. Nothing here starts or downloads anything."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from memgraph_engine.local_server import jars, java, password, processes
from memgraph_engine.local_server.ports import bolt_answers
from memgraph_engine.local_server.state import ServerFolder
from memgraph_engine.settings import Settings

_MEGABYTE = 1_000_000
_ROOM_FOR_DATA = 300 * _MEGABYTE
# Java's packages, unpacked beside their archives, and the jars.
_ROOM_FOR_DOWNLOADS = 1000 * _MEGABYTE


@dataclass(frozen=True)
class Check:
    """`ok` is false only if the user has something to do: what first use will fetch or heal is not a fault."""

    name: str
    ok: bool
    detail: str
    remedy: str = ""


def run_checks(settings: Settings) -> list[Check]:
    if settings.neo4j_uri:
        return [Check("local server", True, "Not used, because MGE_NEO4J_URI is set.")]
    folder = ServerFolder.under(settings.home)
    downloaded = jars.library_folder(settings.cache_dir).exists()
    checks = {
        "java": lambda: _java(settings.cache_dir),
        "jars": lambda: _jars(settings.cache_dir),
        "home": lambda: _room("home", settings.home, "MGE_HOME", _ROOM_FOR_DATA),
        "cache": lambda: _room("cache", settings.cache_dir, "MGE_CACHE_DIR", 0 if downloaded else _ROOM_FOR_DOWNLOADS),
        "password": lambda: _password(folder),
        "local server": lambda: _server(folder),
    }
    return [_attempt(name, check) for name, check in checks.items()]


def _attempt(name: str, check: Callable[[], Check]) -> Check:
    try:
        return check()
    except OSError as error:
        return Check(name, False, f"{error}.", "Give this user access to that path.")


def _java(cache_dir: Path) -> Check:
    if found := java.find_java(cache_dir):
        return Check("java", True, f"{found.version} at {found.executable}.")
    if (prefix := java.download_folder(cache_dir)).exists():
        remedy = f"Delete that folder, or install Java {java.MINIMUM_VERSION} or later."
        return Check("java", False, f"The Java in {prefix} does not run.", remedy)
    return Check("java", True, f"No Java {java.MINIMUM_VERSION} or later here; first use downloads one.")


def _jars(cache_dir: Path) -> Check:
    library, locked = jars.library_folder(cache_dir), jars.locked_jars()
    wanting = jars.missing_or_damaged(locked, library)
    name = f"Neo4j {jars.neo4j_version()}"
    if damaged := [jar.file_name for jar in wanting if (library / jar.file_name).exists()]:
        detail = f"Wrong checksum on {len(damaged)} of the jars in {library}, such as {damaged[0]}."
        return Check("jars", False, detail, "Run `mge db stop`, then `mge db start`, which downloads them again.")
    if wanting:
        size = sum(jar.size for jar in wanting) // _MEGABYTE
        return Check("jars", True, f"{name}: first use downloads {len(wanting)} jars ({size} MB).")
    return Check("jars", True, f"{name}: all {len(locked)} checksums match in {library}.")


def _room(name: str, path: Path, setting: str, needed: int) -> Check:
    existing = next(folder for folder in (path, *path.parents) if folder.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        detail = f"{existing} is not a folder that this user can write to."
        return Check(name, False, detail, f"Change that, or set {setting} to another folder.")
    free = shutil.disk_usage(existing).free
    detail = f"{path}, with {free // _MEGABYTE:,} MB free."
    if free < needed:
        return Check(name, False, detail, f"Make {needed // _MEGABYTE} MB free, or set {setting} to another disk.")
    return Check(name, True, detail)


def _password(folder: ServerFolder) -> Check:
    if password.is_lost(folder):
        return Check("password", False, f"Missing from {folder.password}.", password.lost_password_remedy(folder))
    if not folder.password.exists():
        return Check("password", True, "First use generates it.")
    if os.name == "posix" and folder.password.stat().st_mode & 0o077:
        return Check("password", False, f"{folder.password} is open to other users.", "Run `chmod 600` on it.")
    return Check("password", True, f"In {folder.password}.")


def _server(folder: ServerFolder) -> Check:
    name, record = "local server", folder.read_record()
    restart = "Run `mge db stop`, then `mge db start`."
    servers = processes.find_all(processes.server_argument(folder))
    if not servers:
        if folder.failed_start.exists():
            detail = "\n".join([f"Its last start failed. The end of {folder.console_log}:", *folder.log_tail()])
            return Check(name, False, detail, "Put right what the log names, then run `mge db start`.")
        how = "It ended unexpectedly" if record and not record.stopping else "Stopped"
        return Check(name, True, f"{how}; the next use starts it.")
    if record is None or record.pid not in [server.pid for server in servers]:
        return Check(name, False, f"Process {servers[0].pid} runs it, but {folder.record} does not say so.", restart)
    if not bolt_answers(record.bolt_port):
        detail = f"Process {record.pid} does not answer at {record.uri}."
        return Check(name, False, detail, f"Wait if it is starting or stopping. Otherwise: {restart}")
    if not processes.find(record.supervisor_pid, processes.supervisor_argument(folder)):
        return Check(name, False, "Its supervisor is gone, so it will not stop when idle.", "Run `mge db start`.")
    if record.version != jars.neo4j_version():
        return Check(name, False, f"It runs Neo4j {record.version}, not {jars.neo4j_version()}.", restart)
    return Check(name, True, f"Running at {record.uri}, as process {record.pid}.")
