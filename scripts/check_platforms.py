"""Check that the pinned versions have wheels for the systems that the tests do not run on. It needs uv.

`uv run` picks one set of versions for every system, as constraints.txt does, whether or not each has a wheel there.
"""

import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
PYTHON = "3.13"
# uv's name for the system, the version of macOS, and the markers sys_platform, platform_machine and platform_release.
SYSTEMS = {
    "macOS 13 on Intel": ("x86_64-apple-darwin", "13.0", "darwin", "x86_64", "22.6.0"),
    "macOS 13 on Apple Silicon": ("aarch64-apple-darwin", "13.0", "darwin", "arm64", "22.6.0"),
    "macOS 14 on Apple Silicon": ("aarch64-apple-darwin", "14.0", "darwin", "arm64", "23.6.0"),
    "Windows": ("x86_64-pc-windows-msvc", "", "win32", "AMD64", "11"),
}


def pins_for(platform: str, machine: str, release: str) -> str:
    """uv cannot be told another system's release, so the markers are settled here."""
    markers = {"sys_platform": platform, "platform_machine": machine, "platform_release": release}
    markers |= {"python_version": PYTHON, "python_full_version": f"{PYTHON}.0"}
    pins = map(Requirement, (ROOT / "constraints.txt").read_text().splitlines())
    return "".join(f"{pin.name}{pin.specifier}\n" for pin in pins if not pin.marker or pin.marker.evaluate(markers))


def check(system: str) -> bool:
    target, macos, *markers = SYSTEMS[system]
    with tempfile.TemporaryDirectory() as folder:
        (pins := Path(folder, "pins.txt")).write_text(pins_for(*markers))
        command = ["uv", "pip", "compile", "--quiet", "pyproject.toml", "--group", "dev", "--constraint", pins]
        command += ["--only-binary", ":all:", "--python-platform", target, "--python-version", PYTHON]
        environment = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": macos}
        done = subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL, check=False)
    print(f"{system}: {'a wheel is missing' if done.returncode else 'every dependency has a wheel'}")
    return not done.returncode


if __name__ == "__main__":
    with ThreadPoolExecutor(len(SYSTEMS)) as pool:
        raise SystemExit(not all(list(pool.map(check, SYSTEMS))))
