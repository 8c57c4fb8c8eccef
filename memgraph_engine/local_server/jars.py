"""Neo4j's jars: pinned in neo4j.lock, kept in the cache."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from memgraph_engine.downloads.checksums import sha256_of


@dataclass(frozen=True)
class Jar:
    group: str
    artifact: str
    version: str
    classifier: str
    size: int
    sha256: str

    @property
    def file_name(self) -> str:
        return "-".join(filter(None, [self.artifact, self.version, self.classifier])) + ".jar"

    @property
    def repository_path(self) -> str:
        return "/".join([*self.group.split("."), self.artifact, self.version, self.file_name])


@cache
def locked_jars() -> tuple[Jar, ...]:
    return read_lock(Path(__file__).with_name("neo4j.lock"))


def read_lock(lock: Path) -> tuple[Jar, ...]:
    lines = lock.read_text(encoding="ascii").splitlines()
    return tuple(_parse(line) for line in lines if not line.startswith("#"))


def _parse(line: str) -> Jar:
    coordinates, size, sha256 = line.split()
    group, artifact, version, *classifier = coordinates.split(":")
    return Jar(group, artifact, version, "".join(classifier), int(size), sha256)


def neo4j_version() -> str:
    return next(jar.version for jar in locked_jars() if (jar.group, jar.artifact) == ("org.neo4j", "neo4j"))


def library_folder(cache_dir: Path) -> Path:
    """Named after the lock's content too, so that two releases of the engine never mix their jars."""
    fingerprint = hashlib.sha256("".join(jar.sha256 for jar in locked_jars()).encode()).hexdigest()
    return cache_dir / f"neo4j-{neo4j_version()}-{fingerprint[:8]}"


def missing_or_damaged(jars: Sequence[Jar], folder: Path) -> list[Jar]:
    return [jar for jar in jars if not (path := folder / jar.file_name).is_file() or sha256_of(path) != jar.sha256]


def install_jars(cache_dir: Path, mirror: str | None) -> Path:
    """Check every jar, download those that are missing or damaged, and give their folder."""
    folder = library_folder(cache_dir)
    if missing_or_damaged(locked_jars(), folder):
        download_jars(locked_jars(), folder, mirror, f"Neo4j {neo4j_version()}")
    return folder


def download_jars(jars: Sequence[Jar], folder: Path, mirror: str | None, title: str) -> None:
    from filelock import FileLock
    from jgo.constants import MAVEN_CENTRAL_URL

    from memgraph_engine.downloads.files import RemoteFile, download_files

    repository = (mirror or MAVEN_CENTRAL_URL).rstrip("/")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "download.lock"):
        # Another process may have fetched them while this one waited for the lock.
        files = [
            RemoteFile(f"{repository}/{jar.repository_path}", folder / jar.file_name, jar.size, jar.sha256)
            for jar in missing_or_damaged(jars, folder)
        ]
        if files:
            remedy = "Check the network or MGE_MAVEN_MIRROR and try again, or set MGE_NEO4J_URI to use another Neo4j."
            download_files(files, title=title, remedy=remedy)
