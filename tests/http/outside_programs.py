"""mem0's real clients, the TypeScript compiler and schemathesis: each installed once, apart from our packages."""

import os
import shutil
import sys

from filelock import FileLock

from tests.hermes.harness import find_uv, run

_PASSED_ON = ("PATH", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "LANG")


class Programs:
    def __init__(self, cache):
        self._folder = cache / "http-tests"
        self._folder.mkdir(parents=True, exist_ok=True)

    def python_with(self, requirement):
        def install(folder):
            run([find_uv(), "venv", "--quiet", "--python", sys.executable, folder], os.environ, self._folder)
            options = ["--quiet", "--compile-bytecode", "--python", _python_in(folder)]
            run([find_uv(), "pip", "install", *options, requirement], os.environ, folder)

        version = f"py{sys.version_info.major}{sys.version_info.minor}"
        return _python_in(self._once(f"{requirement.replace('==', '-')}-{version}", install, _python_in))

    def node_modules_with(self, package):
        def install(folder):
            folder.mkdir()
            (folder / "package.json").write_text("{}")
            # mem0's peers are the drivers of its other half, the library.
            options = ["--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund", "--no-update-notifier"]
            run([program("npm"), "install", *options, package], os.environ, folder)

        return self._once(f"npm-{package.replace('@', '-')}", install) / "node_modules"

    def _once(self, name, install, works=lambda _: True):
        folder = self._folder / name
        with FileLock(self._folder / f"{name}.lock"):
            if not ((folder / "installed").exists() and works(folder)):
                shutil.rmtree(folder, ignore_errors=True)
                install(folder)
                (folder / "installed").touch()
        return folder


def program(name):
    found = shutil.which(name)
    assert found, f"These tests need {name}. Install Node.js 20 or later."
    return found


def run_apart(command, home, **variables):
    """With nothing of the user's, and with mem0's telemetry off. Its npm client obeys only the lower-case word."""
    kept = {name: value for name, value in os.environ.items() if name in _PASSED_ON}
    own = {"HOME": str(home), "USERPROFILE": str(home), "MEM0_DIR": str(home), "MEM0_TELEMETRY": "false"}
    return run(command, {**kept, **own, "PYTHONUTF8": "1", "NO_PROXY": "*", **variables}, home)


def _python_in(folder):
    return shutil.which("python", path=folder / ("Scripts" if os.name == "nt" else "bin"))
