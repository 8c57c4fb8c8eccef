"""A host's own model, reached by running the host's program. Only the user's word at the install turns it on."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from memgraph_engine.adapters.hosting.config import read_values
from memgraph_engine.adapters.hosting.host_model import HostLLM
from memgraph_engine.errors import InvalidInputError, ModelError
from memgraph_engine.private_files import write_private

SECONDS = 300


def find_program(name: str) -> str:
    if (program := shutil.which(name)) is None:
        raise InvalidInputError(f"`{name}` is not on PATH, so its model cannot be used. Nothing was changed.")
    return os.path.abspath(program)


def turn_on(file: Path, program: str, variables: Mapping[str, str]) -> None:
    """The shared process may have been started by another host, with another PATH."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    given = {"program": program, "variables": {"PATH": os.environ.get("PATH", ""), **variables}}
    write_private(file, json.dumps(given, indent=2) + "\n")


@dataclass(frozen=True)
class OwnModel(HostLLM):
    file: Path

    def _run(self, arguments: Sequence[str], given: str) -> str:
        """`given` goes by standard input, since every account can read a command line. Gives the output's `result`."""
        match read_values(self.file):
            case {"program": str(program), "variables": dict(variables)}:
                pass
            case _:
                raise ModelError(f"{self.file} is gone or damaged. Run `mge install {self.file.parent.name}` again.")
        try:
            process = psutil.Popen(
                [program, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=self.file.parent,
                env={**self._inherited(), **variables},
                creationflags=subprocess.CREATE_NO_WINDOW if sys.platform == "win32" else 0,  # type: ignore[attr-defined,unused-ignore]
            )
        except OSError as error:
            raise ModelError(f"{program} cannot be run: {error.strerror}. Install the plugin again.") from None
        try:
            output, _ = process.communicate(given.encode(errors="replace"), SECONDS)
        except subprocess.TimeoutExpired:
            for one in (*process.children(recursive=True), process):
                with suppress(psutil.Error):
                    one.kill()
            process.wait()
            raise ModelError(f"{program} gave no reply within {SECONDS} s.") from None
        # What it says of a failure is left out, as that may quote the user.
        if process.returncode or (result := _result_in(output)) is None:
            raise ModelError(f"{program} gave no reply (exit code {process.returncode}). Check its login and limits.")
        return result

    def _inherited(self) -> dict[str, str]:
        return {name: value for name, value in os.environ.items() if not name.startswith("MGE_")}


def _result_in(output: bytes) -> str | None:
    """A program may log around it, and with Claude Code's `verbose` setting it is the last of a list."""
    for line in reversed(output.splitlines()):
        with suppress(ValueError):
            match json.loads(line):
                case {"result": str(result)} | [*_, {"result": str(result)}]:
                    return result
    return None
