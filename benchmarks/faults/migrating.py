"""Killing the process that migrates a store of format 1. The next one must finish, and nothing may be lost."""

import random
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any

import neo4j

from benchmarks.faults.injecting import wait_until
from benchmarks.faults.workers import Broken, Killed, Worker
from memgraph_engine import Memory, MemoryEngineError, Settings
from memgraph_engine.local_server import LocalServer
from tests.upgrades import dumps
from tests.upgrades.make_sample import SampleEmbedder, store_sample
from tests.upgrades.test_samples import check_answers

_TRIES = 10
_VERSION = "MATCH (store:MemStore) RETURN store.schema_version AS version"
_INDEXES = "SHOW INDEXES YIELD name"

Cypher = Callable[..., list[dict[str, Any]]]


def kill_a_migration(settings: Settings, chance: random.Random) -> None:
    """It replaces the store, and leaves it empty."""
    with Memory(settings) as memory:
        memory.reset()
    with _connected(settings) as cypher:
        fresh = dumps.schema_of(cypher)
        if not any(_strikes(settings, cypher, set(fresh), chance) for _ in range(_TRIES)):
            raise Broken(f"the migration was over before each of {_TRIES} kills")
        with Memory(settings, embedder=SampleEmbedder()) as memory:
            try:
                check_answers(memory)
            except (AssertionError, MemoryEngineError):
                raise Broken(f"after a killed migration: {traceback.format_exc(limit=-1)}") from None
            if dumps.shapes(dumps.schema_of(cypher)) != dumps.shapes(fresh):
                raise Broken("after a killed migration, the indexes are not those of a new store")
            memory.reset()


def _strikes(settings: Settings, cypher: Cypher, fresh: set[str], chance: random.Random) -> bool:
    """The kill comes as soon as one of the new indexes is there."""
    rows = dumps.read(store_sample(1))
    dumps.load_schema(cypher, rows)
    dumps.load_graph(cypher, rows)
    awaited = {"name": chance.choice(sorted(fresh - set(dumps.schema_of(cypher))))}
    with ThreadPoolExecutor(1) as aside, closing(Worker(settings)) as worker:
        call = aside.submit(worker.call, "stats")
        wait_until(lambda: call.done() or awaited in cypher(_INDEXES), "the migration to begin")
        worker.kill()
        try:
            call.result()
        except Killed:
            return cypher(_VERSION) == [{"version": 1}]
    return False


@contextmanager
def _connected(settings: Settings) -> Iterator[Cypher]:
    server = LocalServer(settings).start()
    login = (server.user, server.password)
    with neo4j.GraphDatabase.driver(server.uri, auth=login, notifications_min_severity="OFF") as driver:
        yield lambda text, **values: [record.data() for record in driver.execute_query(text, values).records]
