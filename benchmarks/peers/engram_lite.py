"""engram-lite, with a file for each user. Messages go through its gate and its extraction."""

import sys
from contextlib import suppress
from datetime import datetime
from typing import Any

from benchmarks.peers.embedding import DIMENSIONS, Embedder
from benchmarks.peers.interface import Item, Setup

with suppress(ImportError):
    sys.modules["sqlite3"] = __import__("pysqlite3")

import engram
from engram import config

# As in its own LoCoMo runs: age by the wall clock means nothing in a replay.
config.RECENCY_WEIGHT = 0
# By default it evicts past 5,000 facts.
_MOST_FACTS = 10_000_000


class _OneAtATime:
    dim = DIMENSIONS

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    def embed(self, text: str) -> list[float]:
        return self._embedder.embed([text])[0]


class _Untagged(engram.Memory):
    """Each save reads every stored fact's tags. With no profile there are none, so this gives the same store sooner."""

    def vocabulary(self) -> set[str]:
        return set()


class EngramLite:
    def __init__(self, setup: Setup, embedder: Embedder) -> None:
        self._setup, self._embedder = setup, _OneAtATime(embedder)
        self._open: dict[str, engram.Memory] = {}

    def add(self, user: str, items: list[Item]) -> list[list[str]]:
        memory = self._memory(user)
        outcomes = [_add(memory, item) for item in items]
        return [[one["fact_id"] for one in each.get("results", [each]) if "fact_id" in one] for each in outcomes]

    def search(self, user: str, query: str, top_k: int, as_of: str | None) -> list[str]:
        return [row["id"] for row in self._memory(user).search(query, k=top_k)]

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()

    def _memory(self, user: str) -> engram.Memory:
        if user not in self._open:
            self.close()
            kind = _Untagged if self._setup.vectors else engram.Memory
            self._open[user] = kind(self._setup.path(f"{user}.db"), embedder=self._embedder, max_facts=_MOST_FACTS)
        return self._open[user]


def _add(memory: engram.Memory, item: Item) -> dict[str, Any]:
    if item.claim:
        return memory.save(item.text, subject=item.claim[0])
    said = datetime.fromisoformat(item.at) if item.at else None
    return memory.remember(item.text, speaker=item.speaker, when=said and f"{said.day} {said:%B, %Y}")


start = EngramLite
