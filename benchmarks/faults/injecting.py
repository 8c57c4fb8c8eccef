"""The faults. Each is seen to strike, and a process must succeed again before it is killed again."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import psutil

from benchmarks.faults import disk
from benchmarks.faults.clients import BackgroundReader, Client, Consolidator, Rebuilder, Run, Writer
from benchmarks.faults.workers import PATIENCE_SECONDS, Broken
from memgraph_engine import Memory
from tests.store.proxy import CuttingProxy

# Of a hundred.
SHARES = {
    "cut": 30,
    "clock": 14,
    "writer": 20,
    "consolidator": 12,
    "rebuild": 8,
    "reading": 8,
    "migration": 3,
    "server": 3,
    "disk": 2,
}
_OUTAGES = ("server", "disk")
_CLOCK_STEPS_SECONDS = (1, 60, 3_600, 86_400, 365 * 86_400)


def plan(faults: int, kinds: Sequence[str], chance: random.Random) -> list[str]:
    """Each kind once, then by their shares. Outages come last, as Neo4j must plan every query again after each."""
    turns = sorted((number / SHARES[kind], kind) for kind in kinds for number in range(faults))
    return sorted(chance.sample([kind for _, kind in turns[:faults]], faults), key=lambda kind: kind in _OUTAGES)


def wait_until(has_happened: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not has_happened():
        if time.monotonic() > deadline:
            raise Broken(f"hung: waited {PATIENCE_SECONDS} s for {what}")
        time.sleep(0.005)


def wait_for_success(clients: Sequence[Client], since: float | None = None) -> None:
    since = time.monotonic() if since is None else since
    for client in clients:
        wait_until(lambda client=client: client.last_success_began > since, f"{client.name} to succeed")


class Faults:
    def __init__(self, run: Run, clients: Sequence[Client], memory: Memory, proxy: CuttingProxy, folder: Path) -> None:
        self._run, self._clients, self._memory, self._proxy, self._folder = run, clients, memory, proxy, folder
        self._writers = [client for client in clients if type(client) is Writer]
        self._chance = random.Random(run.seed)
        self._killed_at: dict[Client, float] = {}

    def cut(self) -> None:
        self._proxy.cuts.append(self._chance.choice(("commit", "answer")))
        wait_until(lambda: not self._proxy.cuts, "a commit to cut")
        self._let_a_write_through()

    def clock(self) -> None:
        step = self._chance.choice(_CLOCK_STEPS_SECONDS)
        for client in self._chance.choice((self._clients, [self._chance.choice(self._writers)])):
            client.worker.clock_behind.value += step
        self._let_a_write_through()

    def writer(self) -> None:
        self._kill(self._chance.choice(self._writers), within_seconds=0.1)

    def consolidator(self) -> None:
        self._kill(next(client for client in self._clients if isinstance(client, Consolidator)), within_seconds=0.5)

    def rebuild(self) -> None:
        self._kill(next(client for client in self._clients if isinstance(client, Rebuilder)), within_seconds=1)

    def reading(self) -> None:
        reader = next(client for client in self._clients if isinstance(client, BackgroundReader))
        self._kill(reader, within_seconds=1, call="log.read")

    def server(self) -> None:
        with self._outage():
            wait_until(lambda: any(writer.worker.in_call for writer in self._writers), "a write")
            psutil.Process(self._memory.server.status()["pid"]).kill()

    def disk(self) -> None:
        refusals = self._run.refusals
        with self._outage(), disk.filled(self._folder):
            wait_until(lambda: self._run.refusals >= refusals + len(self._writers), "writes to meet the full disk")

    def _kill(self, client: Client, within_seconds: float, call: str | None = None) -> None:
        wait_for_success([client], self._killed_at.get(client, 0))
        time.sleep(self._chance.uniform(0, within_seconds))
        wait_until(lambda: (now := client.worker.in_call) and call in (None, now), f"a call of {client.name}")
        time.sleep(self._chance.uniform(0, within_seconds / 4))
        client.worker.kill()
        self._killed_at[client] = time.monotonic()

    def _let_a_write_through(self) -> None:
        """Through the proxy, or one call could be cut more often than the engine tries."""
        since, remote = time.monotonic(), [writer for writer in self._writers if writer.worker.is_remote]
        wait_until(lambda: any(writer.last_success_began > since for writer in remote), "a write to succeed")

    @contextmanager
    def _outage(self) -> Iterator[None]:
        """Only the clients bring the server back."""
        self._run.outage_until = float("inf")
        yield
        wait_for_success(self._writers)
        self._run.outage_until = time.monotonic()
