"""The work on which the systems' speed is compared. Each warms up on other inputs first."""

import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from benchmarks.sets import locomo
from benchmarks.town import Town, town_and_hub
from memgraph_engine import Memory

USER = "speed"
SEARCHES = 150
TURNS = 700
MEDIAN, P95, TURN_RATE = "median, ms", "p95, ms", "turns a second"

_SECONDS_OF_SEARCHES, _SECONDS_OF_TURNS = 45, 15
_MOST_WARM_UP_SEARCHES = 1_500
_WARM_UP_BATCH = 100


def load_facts(memory: Memory, facts: int) -> None:
    memory.add_facts(town_and_hub(facts, USER))


def time_searches(memory: Memory, facts: int) -> dict[str, float]:
    """Questions of one, two and three hops in turn, for ten results."""
    town = Town(facts // 2)
    questions = [town.ask(1 + number % 3).question for number in range(SEARCHES + _MOST_WARM_UP_SEARCHES)]

    def search(question: str) -> None:
        if not memory.search(question, user_id=USER, top_k=10)["results"]:
            raise LookupError(f"A timed search found nothing, so the store does not hold the facts: {question}")

    _warm_up(search, questions[SEARCHES:], _SECONDS_OF_SEARCHES)
    times = [1000 * _seconds(search, question) for question in questions[:SEARCHES]]
    return {MEDIAN: statistics.median(times), P95: statistics.quantiles(times, n=20)[-1]}


def time_turns(memory: Memory, data: Path) -> dict[str, float]:
    calls = locomo.calls(data)
    timed, others = calls[:TURNS], [{**call, "user_id": f"warm-{call['user_id']}"} for call in calls[TURNS:]]
    batches = (others[at : at + _WARM_UP_BATCH] for at in range(0, len(others), _WARM_UP_BATCH))
    _warm_up(memory.add_many, batches, _SECONDS_OF_TURNS)
    return {TURN_RATE: len(timed) / _seconds(memory.add_many, timed)}


def _seconds(call: Callable[[Any], object], given: object) -> float:
    started = time.perf_counter()
    call(given)
    return time.perf_counter() - started


def _warm_up(call: Callable[[Any], object], inputs: Iterable[object], seconds: float) -> None:
    """The first call loads the models, and does not count towards the time."""
    deadline = None
    for given in inputs:
        call(given)
        deadline = deadline or time.perf_counter() + seconds
        if time.perf_counter() > deadline:
            return
