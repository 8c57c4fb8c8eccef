"""How long the Hermes provider's prefetch and sync_turn take.

Run it with Hermes's Python, after `mge install hermes`:

    PYTHON_OF_HERMES benchmarks/hermes_latency.py --facts 20000

It calls no model. It uses the Neo4j that the MGE_* settings name, and a user of its own, who is erased afterwards.
With --silent it instead times a first turn against a database that never answers.
"""

import argparse
import json
import os
import random
import socket
import statistics
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

from memgraph_engine.adapters.hermes.provider import MemgraphProvider

SYLLABLES = ("ba", "den", "fi", "gor", "ka", "lin", "mo", "nel", "pra", "ros", "sa", "tor", "vi", "wen", "ya", "zel")
QUESTIONS = {
    "lives_in": "Where does {} live?",
    "works_at": "Remind me where {} works.",
    "manager": "Who is the manager of {}?",
    "friend": "Tell me about the friends of {}.",
}
UNRELATED = ("Explain how a heat pump works.", "Write a haiku about rain.", "Why does this regular expression fail?")
WARM_UP_TURNS = 20


def name_of(number: int) -> str:
    return "".join(SYLLABLES[number >> shift & 15] for shift in (0, 4, 8, 12)).capitalize()


def facts_of(count: int, user_id: str, chance: random.Random) -> list[dict[str, Any]]:
    people = max(count // len(QUESTIONS), 1)
    values: dict[str, Callable[[], str]] = {
        "lives_in": lambda: f"{name_of(chance.randrange(200))}ton",
        "works_at": lambda: f"{name_of(chance.randrange(500))} Ltd",
        "manager": lambda: name_of(chance.randrange(people)),
        "friend": lambda: name_of(chance.randrange(people)),
    }
    return [
        {"subject": name_of(person), "predicate": predicate, "object": value(), "user_id": user_id}
        for person in range(people)
        for predicate, value in values.items()
    ]


def timed(call: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    started = time.perf_counter()
    result = call(*arguments, **options)
    return (time.perf_counter() - started) * 1000, result


def summary(milliseconds: list[float]) -> dict[str, float]:
    p95 = statistics.quantiles(milliseconds, n=20)[-1]
    return {"median_ms": round(statistics.median(milliseconds), 2), "p95_ms": round(p95, 2)}


def measure(home: Path, facts: int, turns: int) -> dict[str, Any]:
    from memgraph_engine import Memory

    user_id = os.environ["MGE_USER_ID"] = f"benchmark-{uuid.uuid4().hex[:8]}"
    chance, provider, warnings = random.Random(0), MemgraphProvider(), list[str]()
    prefetches, syncs, recalled = [], [], 0
    with Memory({"llm_base_url": None}) as memory:
        try:
            print(f"Storing {facts:,} facts...", file=sys.stderr)
            memory.add_facts(facts_of(facts, user_id, chance))
            starting, _ = timed(provider.initialize, "one", hermes_home=str(home), warning_callback=warnings.append)
            for turn in range(WARM_UP_TURNS + turns):
                person = name_of(chance.randrange(max(facts // len(QUESTIONS), 1)))
                question = chance.choice([*QUESTIONS.values(), chance.choice(UNRELATED)]).format(person)
                provider.on_turn_start(turn, question)
                prefetching, block = timed(provider.prefetch, question)
                told = f"{question} I had lunch with {person} today."
                syncing, _ = timed(provider.sync_turn, told, "Here is what I know. " * 40, session_id="one")
                if turn >= WARM_UP_TURNS:
                    prefetches.append(prefetching)
                    syncs.append(syncing)
                    recalled += bool(block)
                # A person reads the reply meanwhile.
                while any((home / "memgraph" / "inbox").glob("*.json")) and not warnings:
                    time.sleep(0.01)
            provider.shutdown()
            stored = memory.stats(user_id=user_id)["memories"]
        finally:
            memory.delete_all(user_id=user_id)
    if warnings:
        raise SystemExit(f"The timings would mislead: {warnings[0]}")
    return {
        "memories": stored,
        "turns": turns,
        "turns_with_recall": recalled,
        "initialize_ms": round(starting),
        "prefetch": summary(prefetches),
        "sync_turn": summary(syncs),
    }


def measure_silence(home: Path) -> dict[str, Any]:
    provider, warnings = MemgraphProvider(), list[str]()

    def turn() -> None:
        provider.system_prompt_block()
        provider.prefetch("Where do I live?")
        provider.sync_turn("Where do I live?", "I do not know.", session_id="one")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        os.environ["MGE_NEO4J_URI"] = f"bolt://127.0.0.1:{listener.getsockname()[1]}"
        starting, _ = timed(provider.initialize, "one", hermes_home=str(home), warning_callback=warnings.append)
        first, later = timed(turn)[0], timed(turn)[0]
    return {"start_and_first_turn_ms": round(starting + first), "later_turn_ms": round(later), "warnings": warnings}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--facts", type=int, default=20_000)
    parser.add_argument("--turns", type=int, default=200)
    parser.add_argument("--silent", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        os.environ["HERMES_HOME"] = folder
        (home / "memgraph").mkdir()
        (home / "memgraph" / "config.json").write_text('{"host_model": false}')
        result = measure_silence(home) if options.silent else measure(home, options.facts, options.turns)
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
