"""How long Claude Code's prompt hook takes, from the start of its process to its end.

    python -m benchmarks.hook_latency --facts 20000

It calls no model. It has a temporary MGE_HOME, and so a Neo4j of its own unless MGE_NEO4J_URI is set.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks.town import Town
from memgraph_engine import Memory, Settings
from memgraph_engine.adapters.hooks.folder import Folder
from memgraph_engine.adapters.hooks.launching import engine_command
from memgraph_engine.adapters.hosting import address

TASKS = (
    "Run the tests and fix what fails.",
    "Why does this regular expression match nothing?",
    "Rename the parser module, and update its imports and the docs.",
)
WARM_UP_PROMPTS = 30
LONGEST_WAIT = 300


class Hook:
    def __init__(self, home: Path, user_id: str) -> None:
        self.home, self.environment = home, {**os.environ, "MGE_USER_ID": user_id}

    def run(self, name: str, seconds: float = 2, **fields: str) -> tuple[float, str]:
        """Milliseconds, and what it printed."""
        event = {"hook_event_name": name, "session_id": "one", "prompt_id": uuid.uuid4().hex, "cwd": str(self.home)}
        command = [*engine_command("hooks"), "claude-code", str(seconds), str(self.home)]
        given, started = json.dumps(event | fields), time.perf_counter()
        done = subprocess.run(command, input=given, env=self.environment, capture_output=True, text=True, check=True)
        return (time.perf_counter() - started) * 1000, done.stdout

    def wait_for_inbox(self) -> None:
        deadline = time.monotonic() + LONGEST_WAIT
        while Folder(self.home).inbox.waiting():
            if time.monotonic() > deadline:
                raise SystemExit("The inbox was not drained.")
            time.sleep(0.02)

    def stop_everything(self, memory: Memory) -> None:
        if server := address.find(self.home):
            with suppress(psutil.NoSuchProcess):
                psutil.Process(server.pid).terminate()
        while address.find(self.home):
            time.sleep(0.05)
        if memory.server.status()["state"] != "external":
            memory.server.stop()


def measure(hook: Hook, memory: Memory, user_id: str, facts: int, prompts: int) -> dict[str, Any]:
    town = Town(facts)
    memory.add_facts(town.calls(user_id))
    hook.stop_everything(memory)
    cold_ms, _ = hook.run("UserPromptSubmit", prompt="I live in Lisbon.")
    started = time.perf_counter()
    hook.wait_for_inbox()
    stored_after = time.perf_counter() - started
    captured = "Lisbon" in memory.recall("Where do I live?", user_id=user_id)["text"]
    start_ms, _ = hook.run("SessionStart", LONGEST_WAIT)
    times, answered = [], []
    for number in range(WARM_UP_PROMPTS + prompts):
        asked = town.ask(1) if number % 2 else None
        took, printed = hook.run("UserPromptSubmit", prompt=asked.question if asked else TASKS[number % len(TASKS)])
        hook.wait_for_inbox()  # As while the model answers.
        times.append(took)
        if asked:
            answered.append(asked.path[0][2] in printed)
    warm = times[WARM_UP_PROMPTS:]
    return {
        "facts": facts,
        "stopped": {"ms": round(cold_ms), "captured": captured, "stored_after_s": round(stored_after, 1)},
        "session_start_ms": round(start_ms),
        "first_prompts_median_ms": round(statistics.median(times[:WARM_UP_PROMPTS])),
        "warm": {"median_ms": round(statistics.median(warm)), "p95_ms": round(statistics.quantiles(warm, n=20)[-1])},
        "questions_answered": round(statistics.mean(answered), 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--facts", type=int, default=2_000)
    parser.add_argument("--prompts", type=int, default=100)
    options, user_id = parser.parse_args(), f"benchmark-{uuid.uuid4().hex}"
    with tempfile.TemporaryDirectory(prefix="mge-benchmark-") as folder, Memory(Settings(home=folder)) as memory:
        hook = Hook(Path(folder), user_id)
        try:
            print(json.dumps(measure(hook, memory, user_id, options.facts, options.prompts), indent=2))
        finally:
            if memory.server.status()["state"] == "external":
                memory.delete_all(user_id=user_id)
            hook.stop_everything(memory)


if __name__ == "__main__":
    main()
