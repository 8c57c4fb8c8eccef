"""The scripts that draw the explorer's graph: WebJars, pinned here and kept in the cache."""

import zipfile
from pathlib import Path
from typing import NamedTuple

from memgraph_engine.downloads.checksums import sha256_of
from memgraph_engine.settings import Settings


class Library(NamedTuple):
    artifact: str
    version: str
    size: int
    sha256: str

    @property
    def file_name(self) -> str:
        return f"{self.artifact}-{self.version}.jar"


LIBRARIES = {
    "cytoscape.min.js": Library(
        "cytoscape", "3.33.1", 1454324, "62ca1549b677163bd154184ac3b2d9686b082708d1c3364ca969e18869e107e5"
    ),
    "d3.min.js": Library("d3", "7.9.0", 236614, "7ebbb7ec0bff05c40f5b724d12e383837a872f0183c54e443175ac76123d6e05"),
}


def script(name: str, settings: Settings) -> bytes:
    library = LIBRARIES[name]
    with zipfile.ZipFile(install(settings) / library.file_name) as jar:
        return jar.read(f"META-INF/resources/webjars/{library.artifact}/{library.version}/dist/{name}")


def install(settings: Settings) -> Path:
    """Check the jars, download those that are missing or damaged, and give their folder."""
    folder = settings.cache_dir / "explorer"
    if _wanting(folder):
        _download(folder, settings.maven_mirror)
    return folder


def _wanting(folder: Path) -> list[Library]:
    paths = {library: folder / library.file_name for library in LIBRARIES.values()}
    return [library for library, path in paths.items() if not path.is_file() or sha256_of(path) != library.sha256]


def _download(folder: Path, mirror: str | None) -> None:
    from filelock import FileLock
    from jgo.constants import MAVEN_CENTRAL_URL

    from memgraph_engine.downloads.files import RemoteFile, download_files

    group = f"{(mirror or MAVEN_CENTRAL_URL).rstrip('/')}/org/webjars/npm"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "download.lock"):
        files = [
            RemoteFile(
                f"{group}/{one.artifact}/{one.version}/{one.file_name}", folder / one.file_name, one.size, one.sha256
            )
            for one in _wanting(folder)
        ]
        if files:
            remedy = "Check the network or MGE_MAVEN_MIRROR, and try again."
            download_files(files, title="the explorer's graph libraries", remedy=remedy)
