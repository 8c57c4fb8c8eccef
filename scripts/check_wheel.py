"""Builds the wheel and compares it with the tree, since the package list in pyproject.toml is kept by hand."""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INSTALLED_AS = {"memgraph_engine": "", "adapters": "adapters/", "cypher": "cypher/"}
BUILT_BY_NPM = "adapters/typescript/"


def tracked_files() -> list[str]:
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, check=True, capture_output=True, text=True).stdout
    return [name for name in listed.split("\0") if (ROOT / name).is_file()]


def wheel_files(files: list[str]) -> set[str]:
    """Built from a copy with no symlinks and no leftovers, as a checkout on Windows is."""
    with tempfile.TemporaryDirectory() as scratch:
        for name in files:
            (Path(scratch) / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, Path(scratch) / name)
        subprocess.run(["uv", "build", "--quiet", "--wheel"], cwd=scratch, check=True)
        with zipfile.ZipFile(next(Path(scratch).glob("dist/*.whl"))) as wheel:
            return {name for name in wheel.namelist() if ".dist-info/" not in name}


def main() -> int:
    files = tracked_files()
    parts = (name.partition("/") for name in files if not name.startswith(BUILT_BY_NPM))
    expected = {f"memgraph_engine/{INSTALLED_AS[top]}{rest}" for top, _, rest in parts if top in INSTALLED_AS}
    built = wheel_files(files)
    for problem, names in (("Missing from the wheel", expected - built), ("Not in the tree", built - expected)):
        for name in sorted(names):
            print(f"{problem}: {name}", file=sys.stderr)
    print(f"The wheel holds {len(built)} files, and the tree {len(expected)}.")
    return int(built != expected)


if __name__ == "__main__":
    sys.exit(main())
