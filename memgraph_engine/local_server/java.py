"""Find a Java that can run Neo4j: the machine's own, else one from conda-forge in the cache."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from memgraph_engine.errors import DownloadError

MINIMUM_VERSION = 21
DOWNLOADED_VERSION = 25

_EXECUTABLE = "java.exe" if os.name == "nt" else "java"
_USUAL_HOMES = (
    ("/usr/lib/jvm", "*"),
    ("/usr/lib64/jvm", "*"),
    ("/usr/java", "*"),
    ("/opt/java", "*"),
    ("/Library/Java/JavaVirtualMachines", "*/Contents/Home"),
    ("~/Library/Java/JavaVirtualMachines", "*/Contents/Home"),
    ("/opt/homebrew/opt", "openjdk*/libexec/openjdk.jdk/Contents/Home"),
    ("/usr/local/opt", "openjdk*/libexec/openjdk.jdk/Contents/Home"),
    ("~/.sdkman/candidates/java", "*"),
    ("~/.jdks", "*"),
    ("$ProgramFiles", "*/jdk*"),
)


@dataclass(frozen=True)
class Java:
    executable: Path
    version: str

    @property
    def major(self) -> int:
        return int(re.split(r"\D", self.version)[0])


def find_java(cache_dir: Path) -> Java | None:
    """The first Java that runs and is new enough: JAVA_HOME, PATH, the usual folders, then the cache."""
    return _first_usable(_machine_executables()) or _first_usable(_cached_executables(cache_dir))


def install_java(cache_dir: Path, mirror: str | None) -> Java:
    if java := find_java(cache_dir):
        return java
    from memgraph_engine.downloads.conda import install_package

    prefix = download_folder(cache_dir)
    remedy = f"Check the network or MGE_CONDA_MIRROR and try again, or install Java {MINIMUM_VERSION} or later."
    title = f"Java {DOWNLOADED_VERSION}"
    install_package(f"openjdk {DOWNLOADED_VERSION}.*", prefix, mirror=mirror, title=title, remedy=remedy)
    if java := _first_usable(_cached_executables(cache_dir)):
        return java
    raise DownloadError(
        f"The Java in {prefix} does not run here. Delete it, or install Java {MINIMUM_VERSION} or later."
    )


def download_folder(cache_dir: Path) -> Path:
    return cache_dir / f"java-{DOWNLOADED_VERSION}"


def _cached_executables(cache_dir: Path) -> Iterator[Path]:
    for home in ("lib/jvm", "Library/lib/jvm"):
        yield download_folder(cache_dir) / home / "bin" / _EXECUTABLE


def _machine_executables() -> Iterator[Path]:
    if home := os.environ.get("JAVA_HOME"):
        yield Path(home, "bin", _EXECUTABLE)
    if on_path := shutil.which("java"):
        yield Path(on_path)
    for parent, pattern in _USUAL_HOMES:
        folder = Path(os.path.expanduser(os.path.expandvars(parent)))
        if folder.is_absolute():
            yield from sorted(folder.glob(f"{pattern}/bin/{_EXECUTABLE}"), reverse=True)


def _first_usable(executables: Iterator[Path]) -> Java | None:
    asked = set()
    for executable in executables:
        if os.access(executable, os.X_OK) and (real := executable.resolve()) not in asked:
            asked.add(real)
            java = _identify(executable.absolute())
            if java and java.major >= MINIMUM_VERSION:
                return java
    return None


def _identify(executable: Path) -> Java | None:
    """Ask the program itself, since a folder's name says nothing about shims or other architectures."""
    try:
        answer = subprocess.run([executable, "-version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return None
    version = re.search(rb'version "(\d[\w.+-]*)"', answer.stderr)
    return Java(executable, version[1].decode()) if version and answer.returncode == 0 else None
