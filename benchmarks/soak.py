"""Many clients against a real `mge serve` for a long time: python -m benchmarks.soak [--minutes 10]

It exits with 1 on a 5xx, anything of another owner in an answer, a broken invariant, or, in a run of five minutes or
more, resident memory that is over 10% higher in the last fifth of the run than in the middle one.
"""

import argparse
import json
import os
import random
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import psutil

from benchmarks.scratch import scratch_memory
from benchmarks.town import made_up_name
from memgraph_engine import Memory

KEPT_PER_OWNER = 40
"""Clients delete what is beyond this, so that memory which grows is a leak and not a larger store."""
MOST_GROWTH = 0.10
JUDGED_FROM_MINUTES = 5
"""A shorter run is still warming up."""

_PATIENCE_SECONDS = 300
_SAMPLES = 100
_PEOPLE = ("Ingrid", "Mateo", "Noor", "Kwame", "Yuna", "Tiago")
_SENTENCES = ("I moved to {}.", "{person} works at {}.", "My sister likes {}.", "{person} lives in {} now.")
_QUESTIONS = ("Where do I live?", "Where does {} work?", "What does my sister like?", "Where did {} live before?")
# All owners use the same people and questions, and every text, id and metadata of theirs has the owner's name in it.
_OWNER = re.compile(r"soak\d+", re.IGNORECASE)


class Owner(NamedTuple):
    name: str
    key: str
    ids: list[str]


class Sample(NamedTuple):
    seconds: float
    requests: int
    server_mb: float
    neo4j_mb: float
    threads: int


class Client(threading.Thread):
    def __init__(self, url: str, owners: list[Owner], seed: str, ending: threading.Event) -> None:
        super().__init__(daemon=True)
        self._http = httpx.Client(base_url=f"{url}/mge/v1/", timeout=_PATIENCE_SECONDS, trust_env=False, verify=False)
        self._owners, self._chance, self._ending = owners, random.Random(seed), ending
        self.requests = self.rows = 0
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.problems: list[tuple[str, str]] = []

    def warm_up(self) -> None:
        """A new Neo4j makes its indexes and plans its queries, which would take much of a short run."""
        for action in 5 * (self._tell, self._ask, self._look, self._edit, self._tidy):
            action(self._owners[0])
        self.seconds.clear()

    def run(self) -> None:
        shares = {self._tell: 35, self._ask: 35, self._look: 10, self._edit: 10, self._tidy: 7, self._trespass: 3}
        with closing(self._http):
            while not self._ending.is_set():
                (action,) = self._chance.choices(list(shares), list(shares.values()))
                try:
                    action(self._chance.choice(self._owners))
                except Exception as error:
                    self.problems.append(("no usable answer", f"{action.__name__}: {error!r}"))
                    self._ending.wait(1)

    def _call(self, owner: Owner, route: str, allowed: tuple[int, ...] = (), /, **body: Any) -> Any:
        began = time.monotonic()
        answer = self._http.post(route, json=body, headers={"Authorization": f"Bearer {owner.key}"})
        self.seconds[route].append(time.monotonic() - began)
        self.requests += 1
        if strangers := {name.lower() for name in _OWNER.findall(answer.text)} - {owner.name}:
            self.problems.append(("rows from another owner", f"{route} gave {owner.name} something of {strangers}"))
        if not answer.is_success and answer.status_code not in allowed:
            kind = "5xx" if answer.is_server_error else "unexpected 4xx"
            self.problems.append((kind, f"{route}: {answer.status_code} {answer.text:.200}"))
        return answer.json() if answer.is_success else None

    def _value(self, owner: Owner) -> str:
        return f"{made_up_name(self._chance.randrange(1, 10**6))} {owner.name.capitalize()}"

    def _tell(self, owner: Owner) -> None:
        chance, value, person = self._chance, self._value(owner), self._chance.choice(_PEOPLE)
        body = {"metadata": {"of": owner.name}, "run_id": chance.choice(("a", "b", "c"))}
        (route,) = chance.choices(("add", "add_fact", "add_in_background"), (10, 10, 1))
        if route == "add_fact":
            body |= {"subject": person, "predicate": chance.choice(("lives_in", "likes")), "object": value}
        else:
            body |= {"messages": chance.choice(_SENTENCES).format(value, person=person)}
        owner.ids.extend(row["id"] for row in (self._call(owner, route, **body) or {}).get("results", ()))

    def _ask(self, owner: Owner) -> None:
        route = self._chance.choice(("search", "search", "recall", "recall", "chat"))
        question = self._chance.choice(_QUESTIONS).format(self._chance.choice(_PEOPLE))
        answer = self._call(owner, route, **{"question" if route == "chat" else "query": question})
        self.rows += len(answer["results"]) if answer else 0

    def _look(self, owner: Owner) -> None:
        by_id, entity = {"memory_id": self._some_id(owner)}, {"entity": self._chance.choice(_PEOPLE)}
        bodies = {"get": by_id, "history": by_id, "timeline": entity, "stats": {}, "profile": {}}
        route = self._chance.choice(list(bodies))
        self._call(owner, route, **bodies[route])

    def _edit(self, owner: Owner) -> None:
        """Another client may have deleted it."""
        if self._chance.random() < 0.7:
            self._call(owner, "update", (404,), memory_id=self._some_id(owner), text=f"I like {self._value(owner)}.")
        else:
            self._call(owner, "delete", (404,), memory_id=self._some_id(owner))

    def _tidy(self, owner: Owner) -> None:
        if self._chance.random() < 0.05:
            self._call(owner, "delete_all", user_id=owner.name, run_id="c")
        if listed := self._call(owner, "get_all", include_history=True):
            ids = [row["id"] for row in listed["results"]]
            owner.ids[:] = ids[-KEPT_PER_OWNER:]
            self.rows += len(ids)
            for memory_id in ids[:-KEPT_PER_OWNER]:
                self._call(owner, "delete", (404,), memory_id=memory_id)

    def _trespass(self, owner: Owner) -> None:
        other, route = self._chance.choice(self._owners), self._chance.choice(("get", "history", "delete"))
        if other is not owner and self._call(owner, route, (404,), memory_id=self._some_id(other)):
            self.problems.append(("rows from another owner", f"{route} let {owner.name} reach {other.name}"))

    def _some_id(self, owner: Owner) -> str:
        return self._chance.choice(list(owner.ids) or ["none"])


@contextmanager
def served(home: Path) -> Iterator[tuple[psutil.Process, httpx.Client]]:
    """The server, ready, and a client with its main key."""
    kept = ("MGE_CACHE_DIR", "MGE_JAVA_OPTIONS")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MGE_") or name in kept}
    command = [sys.executable, "-m", "memgraph_engine.adapters.cli", "serve", "--port", "0"]
    with subprocess.Popen(command, env={**environment, "MGE_HOME": str(home)}) as process:
        try:
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while not (address := _address_if_ready(home)):
                if process.poll() is not None or time.monotonic() > deadline:
                    sys.exit("error: `mge serve` did not get ready.")
                time.sleep(0.5)
            headers = {"Authorization": f"Bearer {address['key']}"}
            with httpx.Client(base_url=address["url"], headers=headers, trust_env=False) as main_client:
                yield psutil.Process(process.pid), main_client
        finally:
            process.terminate()


def _address_if_ready(home: Path) -> dict[str, str] | None:
    with suppress(FileNotFoundError, httpx.TransportError):
        address = json.loads((home / "http" / "server.json").read_bytes())
        if httpx.get(f"{address['url']}/health/ready", trust_env=False).is_success:
            return address
    return None


def soak(memory: Memory, home: Path, given: argparse.Namespace) -> tuple[list[Client], list[Sample]]:
    neo4j, ending = psutil.Process(memory.server.start()["pid"]), threading.Event()
    with served(home) as (server, http):
        names = [f"soak{number}" for number in range(given.owners)]
        owners = [
            Owner(name, http.post("/mge/v1/keys/add", json={"user_id": name}).json()["key"], []) for name in names
        ]
        url = str(http.base_url).rstrip("/")
        clients = [Client(url, owners, f"{given.seed} {number}", ending) for number in range(given.clients)]
        clients[0].warm_up()
        for client in clients:
            client.start()
        print("| Seconds | Requests | `mge serve`, MB | Neo4j, MB | Threads of `mge serve` |\n|---|---|---|---|---|")
        began, samples = time.monotonic(), []
        for number in range(1, _SAMPLES + 1):
            time.sleep(max(0, began + 60 * given.minutes * number / _SAMPLES - time.monotonic()))
            resident = (process.memory_info().rss / 1e6 for process in (server, neo4j))
            requests = sum(client.requests for client in clients)
            samples.append(Sample(time.monotonic() - began, requests, *resident, server.num_threads()))
            if number % 10 == 0:
                print("", *(f" {value:,.0f} " for value in samples[-1]), "", sep="|", flush=True)
        ending.set()
        for client in clients:
            client.join()
    return clients, samples


def growth(values: list[float]) -> float:
    """Of the last fifth of the run over the middle fifth."""
    fifth = len(values) // 5
    return statistics.median(values[-fifth:]) / statistics.median(values[2 * fifth : 3 * fifth]) - 1


def report(clients: list[Client], samples: list[Sample], memory: Memory, minutes: float) -> bool:
    print("\n| Route | Calls | Median, ms | Slowest, ms |\n|---|---|---|---|")
    for route in sorted({route for client in clients for route in client.seconds}):
        times = [1000 * seconds for client in clients for seconds in client.seconds.get(route, ())]
        print(f"| {route} | {len(times):,} | {statistics.median(times):,.0f} | {max(times):,.0f} |")
    rows, problems = sum(client.rows for client in clients), [one for client in clients for one in client.problems]
    print(f"\n{sum(client.requests for client in clients):,} requests; reads gave {rows:,} rows.")
    problems += [] if rows else [("no usable answer", "no read gave a row, so isolation was not tried")]
    checks = memory.server.verify()["results"]
    problems += [("broken invariants", f"{check['name']}: {check['detail']}") for check in checks if not check["ok"]]
    for name, field in (("mge serve", "server_mb"), ("Neo4j", "neo4j_mb")):
        grown, judged = growth([getattr(sample, field) for sample in samples]), minutes >= JUDGED_FROM_MINUTES
        print(
            f"Memory of {name}, last fifth over middle fifth: {grown:+.1%}{'' if judged else ' (too short to judge)'}"
        )
        problems += [("memory that grows", name)] if judged and grown > MOST_GROWTH else []
    counts = Counter({"5xx": 0, "rows from another owner": 0, "broken invariants": 0})
    counts.update(kind for kind, _ in problems)
    print("; ".join(f"{kind}: {count}" for kind, count in counts.items()))
    for (kind, detail), count in Counter(problems).most_common(20):
        print(f"{count} x {kind}: {detail}")
    return not problems


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.soak", description=__doc__)
    for name, default in (("minutes", 10.0), ("clients", 32), ("owners", 100), ("seed", 0)):
        parser.add_argument(f"--{name}", type=type(default), default=default, metavar="N", help="default: %(default)s")
    given = parser.parse_args()
    if min(given.minutes, given.clients, given.owners) <= 0:
        parser.error("--minutes, --clients and --owners must be above 0")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
    with tempfile.TemporaryDirectory(prefix="mge-soak-") as folder, scratch_memory(Path(folder)) as memory:
        try:
            passed = report(*soak(memory, Path(folder), given), memory, given.minutes)
        finally:
            memory.server.stop()
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
