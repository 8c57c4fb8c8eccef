"""Changing another Python's packages, without changing the version of any that it has."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from memgraph_engine.adapters.hermes.installing.release import DISTRIBUTION, running_release
from memgraph_engine.errors import DownloadError

_HERMES = "hermes-agent"
_RECEIPT = "memgraph-engine-receipt.json"
_LISTING = """
import json, sys
from importlib.metadata import distributions
found = [[each.name, each.version, each.requires or []] for each in distributions() if each.name]
print(json.dumps([sys.prefix, found[::-1]]))
"""


@dataclass(slots=True)
class Environment:
    python: Path
    prefix: Path
    versions: dict[str, str]
    requirements: dict[str, list[Requirement]]
    added: set[str]
    """What we installed, and so may replace or remove."""
    homes: set[str]
    """The Hermes homes that use it."""

    @classmethod
    def read(cls, python: Path) -> "Environment":
        prefix, found = json.loads(_run([str(python), "-P", "-c", _LISTING], f"{python} cannot list its packages"))
        try:
            receipt = json.loads(Path(prefix, _RECEIPT).read_bytes())
        except (FileNotFoundError, ValueError):
            receipt = {"added": [], "homes": []}  # Without one, nothing counts as ours to remove.
        versions: dict[str, str] = {canonicalize_name(name): version for name, version, _ in found}
        needs: dict[str, list[Requirement]] = {canonicalize_name(name): _parsed(lines) for name, _, lines in found}
        return cls(python, Path(prefix), versions, needs, set(receipt["added"]) & set(versions), set(receipt["homes"]))

    @property
    def is_running_us(self) -> bool:
        return self.prefix.resolve() == Path(sys.prefix).resolve()

    def save_receipt(self) -> None:
        path = self.prefix / _RECEIPT
        if self.added:
            path.write_text(json.dumps({"added": sorted(self.added), "homes": sorted(self.homes)}), encoding="utf-8")
        else:
            path.unlink(missing_ok=True)

    def pins(self) -> list[str]:
        """What is installed stays as it is, and what Hermes may install later gets the version that it will want."""
        pins = {
            str(canonicalize_name(wanted.name)): str(wanted.specifier)
            for wanted in self.requirements.get(_HERMES, ())
            if [clause.operator for clause in wanted.specifier] == ["=="]
        }
        pins |= {name: f"=={version}" for name, version in self.versions.items() if name not in self.added}
        return [f"{name}{pin}" for name, pin in pins.items() if name != DISTRIBUTION]


def add_requirements(python: Path, home: Path, wheel: Path | None = None) -> None:
    """The engine's dependencies come from the index. The engine itself only ever comes from `wheel`."""
    before = Environment.read(python)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            # A relative name, because uv splits this option at spaces.
            Path(scratch, "pins.txt").write_text("\n".join(before.pins()), encoding="utf-8")
            wanted = ["--constraint", "pins.txt", *running_release().requirements]
            failure = "The engine's dependencies cannot be installed beside Hermes's"
            _run([*_installer(python, home, "install"), *wanted], failure, folder=scratch)
        if wheel and not before.is_running_us:
            alone = ["--no-index", "--no-deps", "--force-reinstall", str(wheel)]
            _run([*_installer(python, home, "install"), *alone], "The engine cannot be installed")
    finally:
        after = Environment.read(python)
        after.added |= after.versions.keys() - before.versions.keys()
        after.homes.add(str(home))
        after.save_receipt()


def remove_requirements(python: Path, home: Path) -> list[str]:
    """Remove what we added and nothing else needs, once no other profile uses it. Gives the names."""
    environment = Environment.read(python)
    environment.homes = {other for other in environment.homes - {str(home)} if Path(other).is_dir()}
    unused: list[str] = []
    if not environment.homes and not environment.is_running_us:
        unused = sorted(environment.added - _still_needed(environment))
        if unused:
            _run([*_installer(python, home, "uninstall"), *unused], "The engine cannot be removed")
        environment.added = set()
    environment.save_receipt()
    return unused


def _still_needed(environment: Environment) -> set[str]:
    needed = environment.versions.keys() - environment.added
    unread = list(needed)
    while unread:
        for requirement in environment.requirements.get(unread.pop(), ()):
            name = canonicalize_name(requirement.name)
            if name not in needed and not (requirement.marker and not requirement.marker.evaluate({"extra": ""})):
                needed.add(name)
                unread.append(name)
    return needed


def _installer(python: Path, home: Path, action: str) -> list[str]:
    """Hermes's own installer makes an environment with uv, and so without pip."""
    if uv := shutil.which("uv") or shutil.which("uv", path=home / "bin"):
        return [uv, "pip", action, "--quiet", "--python", str(python)]
    options = [action, "--quiet", "--disable-pip-version-check", *(["--yes"] if action == "uninstall" else [])]
    if subprocess.run([python, "-P", "-m", "pip", "--version"], capture_output=True, check=False).returncode == 0:
        return [str(python), "-P", "-m", "pip", *options]
    if find_spec("pip"):
        return [sys.executable, "-P", "-m", "pip", "--python", str(python), *options]
    raise DownloadError(f"Neither uv nor pip can be found to change {python}. Put uv on PATH, and try again.")


def _run(command: Sequence[str], failure: str, folder: str | None = None) -> str:
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode:
        raise DownloadError(f"{failure}: {' '.join(done.stderr.split())[-600:] or f'exit code {done.returncode}'}")
    return done.stdout


def _parsed(lines: Sequence[str]) -> list[Requirement]:
    found = []
    for line in lines:
        try:
            found.append(Requirement(line))
        except InvalidRequirement:
            continue  # Old packages have lines that no installer of today reads either.
    return found
