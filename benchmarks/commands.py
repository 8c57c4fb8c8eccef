"""Running `mge` as a user does, and watching its time and memory."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil


class Run(NamedTuple):
    report: dict[str, Any]
    seconds: float
    peak_megabytes: float


def timed_command(home: Path, *arguments: str | Path) -> Run:
    """From start to exit, on the local Neo4j of `home`, and with no LLM."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("MGE_NEO4J", "MGE_LLM"))}
    command = [sys.executable, "-m", "memgraph_engine.adapters.cli", *map(str, arguments), "--json"]
    with tempfile.TemporaryFile() as output:
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(command, env=environment | {"MGE_HOME": str(home)}, stdout=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, psutil.Process(process.pid).memory_info().rss)
            time.sleep(0.05)
        seconds = time.perf_counter() - started
        if process.returncode:
            sys.exit(process.returncode)
        output.seek(0)
        return Run(json.load(output), seconds, peak / 1e6)
