"""Finding Hermes and running its commands."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from memgraph_engine.adapters.hermes.config import Home
from memgraph_engine.errors import InvalidInputError

_HAS_HERMES = "import importlib.util as u, sys; sys.exit(u.find_spec('hermes_cli') is None)"
# A console script names its Python; the script that Hermes's installer writes names the console script.
_NAMED_PROGRAM = re.compile(rb'"(/[^"\n]+/bin/(?:python[\d.]*|hermes))"|(/[^\s"\']+/bin/(?:python[\d.]*|hermes))\b')


@dataclass(frozen=True, slots=True)
class Hermes:
    python: Path
    home: Home

    def run(self, *arguments: str, capture: bool = True) -> "subprocess.CompletedProcess[str]":
        """With nothing on standard input, so that it asks no questions. Uncaptured output goes to stderr."""
        # With HERMES_HOME at the root, Hermes would follow the sticky profile.
        profile = ["--profile", "default"] if (self.home.root / "active_profile").exists() else []
        return subprocess.run(
            [self.python, "-P", "-m", "hermes_cli.main", *profile, *arguments],
            env={**os.environ, "HERMES_HOME": str(self.home.root), "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE if capture else 2,
            stderr=subprocess.PIPE if capture else None,
            encoding="utf-8",
            errors="replace",
            check=False,
        )


def find_home(given: Path | None, profile: str | None = None) -> Home:
    """As Hermes finds it: HERMES_HOME or the usual folder, then the profile that `hermes profile use` chose."""
    root = Path(given or os.environ.get("HERMES_HOME", "").strip() or _usual_root()).expanduser().absolute()
    if root.parent.name == "profiles" and profile:
        root = root.parents[1]
    if profile is None and given is None and (root / "active_profile").is_file():
        profile = (root / "active_profile").read_text(encoding="utf-8-sig", errors="replace").strip()
    if profile in (None, "", "default"):
        return Home(root)
    folder = root / "profiles" / str(profile)
    if folder.name != profile or not folder.is_dir() or profile == "..":
        raise InvalidInputError(f"Hermes has no profile {profile!r:.60} in {root / 'profiles'}.")
    return Home(folder)


def find_hermes(home: Home, program: Path | None) -> Hermes:
    """`program` is the `hermes` command, its Python, or that Python's environment."""
    for python in dict.fromkeys(_pythons_near(program.expanduser().absolute()) if program else _usual_pythons(home)):
        if python.is_file() and _has_hermes(python):
            return Hermes(python, home)
    if program:
        raise InvalidInputError(f"{program} leads to no Python that has Hermes. Name its `hermes` command or Python.")
    raise InvalidInputError("Hermes was not found. Put `hermes` on PATH, or name it with --hermes PATH.")


def _usual_root() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local") / "hermes"
    return Path.home() / ".hermes"


def _usual_pythons(home: Home) -> Iterator[Path]:
    if command := shutil.which("hermes"):
        yield from _pythons_near(Path(command).absolute())
    for root in (home.root, _usual_root()):
        yield from _pythons_near(root / "hermes-agent" / "venv")
    yield Path(sys.executable)


def _pythons_near(path: Path) -> Iterator[Path]:
    """A Python's own link is never followed: that would leave its environment."""
    if path.is_dir():
        yield from (path / "bin" / "python", path / "Scripts" / "python.exe")
    elif path.name.lower().startswith("python"):
        yield path
    elif path.is_file():
        with path.open("rb") as script:
            named = [Path(os.fsdecode(quoted or bare)) for quoted, bare in _NAMED_PROGRAM.findall(script.read(4096))]
        yield from (program for program in named if program.name != "hermes")
        for folder in (program.resolve().parent for program in (*named, path) if program.stem == "hermes"):
            yield from (folder / "python", folder / "python.exe", folder.parent / "python.exe")


def _has_hermes(python: Path) -> bool:
    try:
        probe = subprocess.run([python, "-P", "-c", _HAS_HERMES], stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:
        return False
    return probe.returncode == 0
