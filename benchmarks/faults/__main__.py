"""Injects faults while several processes write and read, and then audits the store: python -m benchmarks.faults"""

import argparse
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from benchmarks.faults import disk
from benchmarks.faults.clients import BackgroundReader, Client, Consolidator, Reader, Rebuilder, Run, Writer
from benchmarks.faults.injecting import SHARES, Faults, plan, wait_for_success
from benchmarks.faults.migrating import kill_a_migration
from benchmarks.faults.workers import PATIENCE_SECONDS, Broken, Worker
from memgraph_engine import Memory, MemoryEngineError, Settings
from memgraph_engine.local_server import LocalServer
from tests.scripted_llm import ScriptedLLM, labelling_all
from tests.store.proxy import CuttingProxy

_PROBLEMS_SHOWN = 20


def with_model(settings: Settings, base_url: str) -> Settings:
    return Settings(**{**dict(settings), "llm_base_url": base_url, "llm_model": "scripted"})


def start_clients(stack: ExitStack, run: Run, local: Settings, model: str) -> tuple[list[Client], CuttingProxy]:
    """Some use the local server and so restart it. The others reach it by a URI, through a proxy that can cut."""
    server = LocalServer(local).start()
    proxy = stack.enter_context(CuttingProxy(server.uri))
    remote = Settings(**{**dict(local), "neo4j_uri": proxy.uri, "neo4j_password": server.password})
    clients = [
        Writer("local-writer", Worker(local), run),
        Writer("remote-writer", Worker(remote), run),
        Writer("other-remote-writer", Worker(remote), run),
        Reader("reader", Worker(local), run),
        Consolidator("consolidator", Worker(remote), run),
        Rebuilder("rebuilder", Worker(remote), run),
        BackgroundReader("background-reader", Worker(with_model(remote, model)), run),
    ]
    for client in clients:
        client.start()
    stack.callback(stop_clients, run, clients)
    return clients, proxy


def stop_clients(run: Run, clients: Sequence[Client]) -> None:
    """A call in flight counts as one that got no answer."""
    run.ending.set()
    for client in clients:
        while client.is_alive():
            client.worker.kill()
            client.join(0.1)
        client.worker.close()


def inject(run: Run, kinds: Sequence[str], memory: Memory, settings: Settings, seconds: float) -> Counter[str]:
    done: Counter[str] = Counter()
    deadline = time.monotonic() + seconds
    with ExitStack() as stack:
        clients, proxy = start_clients(
            stack, run, settings, stack.enter_context(ScriptedLLM(default=labelling_all)).base_url
        )
        faults = Faults(run, clients, memory, proxy, settings.home.parent)
        try:
            wait_for_success(clients)
            for number, kind in enumerate(kinds, 1):
                if (began := time.monotonic()) > deadline:
                    raise Broken(f"out of time after {number - 1} faults: see --minutes")
                getattr(faults, kind)()
                done[kind] += 1
                took = time.monotonic() - began
                print(f"{number:4} {kind:13}{took:5.1f} s, {len(run.problems)} problems", file=sys.stderr, flush=True)
            wait_for_success(clients)
        except Broken as error:
            run.report(str(error))
    print("Calls that succeeded:", ", ".join(f"{client.name} {client.successes:,}" for client in clients))
    return done


def interrupt_migrations(run: Run, count: int, settings: Settings) -> Counter[str]:
    """Before the load begins, since each needs a store of the earlier format."""
    done: Counter[str] = Counter()
    chance = random.Random(run.seed)
    try:
        for _ in range(count):
            kill_a_migration(settings, chance)
            done["migration"] += 1
            print(f"{done.total():4} migration", file=sys.stderr, flush=True)
    except Broken as error:
        run.report(str(error))
    return done


def audit_reading(settings: Settings) -> Iterator[str]:
    """What the kills left unread is read now, so every memory must have the model's label."""
    owner = BackgroundReader.OWNER
    with ScriptedLLM(default=labelling_all) as model, Memory(with_model(settings, model.base_url)) as memory:
        memory.log.read(user_id=owner)
        rows = memory.get_all(user_id=owner)["results"]
    yield from (f"never read by the model: {row['id']}" for row in rows if row["label"] is None)


def audit(run: Run, memory: Memory) -> None:
    try:
        run.problems += audit_reading(memory.settings)
        run.problems += run.ledger.audit(memory)
        checks = memory.server.verify()["results"]
        run.problems += [f"{check['name']}: {check['detail']}" for check in checks if not check["ok"]]
    except MemoryEngineError as error:
        run.problems.append(f"the store cannot be audited: {error}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.faults", description=__doc__)
    add = parser.add_argument
    add("--faults", type=int, default=100, metavar="N", help="default: %(default)s")
    add("--seed", type=int, default=0, help="fixes the faults and each client's choices, though not their timing")
    add("--without", nargs="+", choices=SHARES, default=[], metavar="KIND", help=f"some of {', '.join(SHARES)}")
    add("--minutes", type=float, default=20, metavar="N", help="fail if the faults take longer (default: %(default)s)")
    add("--own-mounts", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    given.kinds = [kind for kind in SHARES if kind not in given.without]
    if given.faults < 1 or not given.kinds:
        parser.error("there must be at least one fault")
    return given


def main() -> None:
    given = parse_arguments()
    if "disk" in given.kinds and not given.own_mounts:
        disk.start_again_with_own_mounts("--own-mounts")
    # Each server lives for a minute or two, too short for the optimising compiler to pay.
    os.environ.setdefault("MGE_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
    run, began = Run(given.seed), time.monotonic()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mge-faults-")))
        if "disk" in given.kinds:
            stack.enter_context(disk.small_disk(folder))
        own = {"neo4j_uri": None, "neo4j_user": "neo4j", "neo4j_database": None, "llm_base_url": None}
        settings = Settings(home=folder / "home", idle_seconds=PATIENCE_SECONDS, max_memories=None, **own)
        stack.callback(LocalServer(settings).stop)
        memory = stack.enter_context(Memory(settings))
        kinds = plan(given.faults, given.kinds, random.Random(given.seed))
        done = interrupt_migrations(run, kinds.count("migration"), settings)
        done += inject(run, [kind for kind in kinds if kind != "migration"], memory, settings, 60 * given.minutes)
        audit(run, memory)
        if run.problems:
            with suppress(OSError):
                logs = tempfile.mkdtemp(prefix="mge-faults-logs-")
                print("Neo4j's logs:", shutil.copytree(settings.home / "neo4j" / "logs", logs, dirs_exist_ok=True))
    print(f"{done.total()} faults in {time.monotonic() - began:.0f} s:", ", ".join(f"{k} {n}" for k, n in done.items()))
    print(", ".join(f"{count:,} {name}" for name, count in run.ledger.counts().items()))
    print(f"{len(run.problems)} problems", *run.problems[:_PROBLEMS_SHOWN], sep="\n")
    sys.exit(1 if run.problems else 0)


if __name__ == "__main__":
    main()
