"""The copy of the engine that is running. It is on no index, so it is packed from its own files."""

import tomllib
import zipfile
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib import import_module, metadata
from pathlib import Path

from packaging.requirements import Requirement

import memgraph_engine

DISTRIBUTION = "memgraph-engine"

_PACKAGE = "memgraph_engine"
# In a checkout these lie outside the package's folder.
_MAPPED = ("adapters", "cypher")
_WHEEL = f"Wheel-Version: 1.0\nGenerator: {DISTRIBUTION}\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@dataclass(frozen=True, slots=True)
class Release:
    version: str
    requirements: tuple[str, ...]
    """Without the extras."""
    entry_points: dict[str, dict[str, str]]
    licence: str


@cache
def running_release() -> Release:
    root = Path(memgraph_engine.__file__).parents[1]
    if (root / "pyproject.toml").is_file() and (root / "plugin.yaml").is_file():
        project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        groups = {"console_scripts": project["scripts"], **project["entry-points"]}
        licence = (root / "LICENSE").read_text(encoding="utf-8")
        return Release(project["version"], tuple(project["dependencies"]), groups, licence)
    beside = metadata.distributions(name=DISTRIBUTION, path=[str(root)])
    installed = next(iter(beside), None) or metadata.distribution(DISTRIBUTION)
    points = installed.entry_points
    groups = {group: {point.name: point.value for point in points.select(group=group)} for group in points.groups}
    required = tuple(line for line in installed.requires or () if "extra ==" not in line)
    return Release(installed.version, required, groups, installed.read_text("licenses/LICENSE") or "")


def unmet_requirements() -> list[str]:
    """Those that this Python lacks, or has in the wrong version."""
    unmet = []
    for requirement in map(Requirement, running_release().requirements):
        if requirement.marker and not requirement.marker.evaluate():
            continue
        try:
            if not requirement.specifier.contains(metadata.version(requirement.name), prereleases=True):
                unmet.append(f"{requirement.name}{requirement.specifier}")
        except metadata.PackageNotFoundError:
            unmet.append(requirement.name)
    return unmet


def build_wheel(folder: Path) -> Path:
    release = running_release()
    stem = f"{_PACKAGE}-{release.version}"
    head = ["Metadata-Version: 2.1", f"Name: {DISTRIBUTION}", f"Version: {release.version}", "License: Apache-2.0"]
    sections = (
        line
        for group, points in release.entry_points.items()
        for line in (f"[{group}]", *(f"{name} = {target}" for name, target in points.items()))
    )
    described = {
        "METADATA": "\n".join([*head, *(f"Requires-Dist: {line}" for line in release.requirements), ""]),
        "WHEEL": _WHEEL,
        "entry_points.txt": "\n".join([*sections, ""]),
        "licenses/LICENSE": release.licence,
    }
    files = dict(_package_files()) | {f"{stem}.dist-info/{name}": text.encode() for name, text in described.items()}
    record = f"{stem}.dist-info/RECORD"
    listed = [f"{name},sha256={_hash(content)},{len(content)}" for name, content in files.items()]
    files[record] = "\n".join([*listed, f"{record},,", ""]).encode()
    wheel = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return wheel


def _package_files() -> Iterator[tuple[str, bytes]]:
    for package in (_PACKAGE, *(f"{_PACKAGE}.{name}" for name in _MAPPED)):
        folder = Path(str(import_module(package).__file__)).parent
        for path in sorted(folder.rglob("*")):
            parts = path.relative_to(folder).parts
            elsewhere = package == _PACKAGE and parts[0] in _MAPPED
            if path.is_file() and not elsewhere and all(map(_is_packed, parts)):
                yield "/".join((*package.split("."), *parts)), path.read_bytes()


def _is_packed(name: str) -> bool:
    return name == ".claude-plugin" or not (name.startswith(".") or name in ("__pycache__", "typescript"))


def _hash(content: bytes) -> str:
    return urlsafe_b64encode(sha256(content).digest()).rstrip(b"=").decode()
