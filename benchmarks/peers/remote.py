"""A peer behind the part of `Memory` that the sets use, so that the same code loads and scores every system."""

import json
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from benchmarks.peers import environments
from benchmarks.peers.interface import Item, Setup

Call = Mapping[str, Any]


class PeerMemory:
    """Not every peer keeps metadata, so a file beside the store says which row each of its ids came from."""

    def __init__(self, peer: str, setup: Setup) -> None:
        self._name, self._ledger = peer, Path(setup.path("rows.jsonl"))
        self._rows: dict[str, dict[str, Any]] = {}
        self._told: list[dict[str, Any]] = []
        self._ledger.touch()
        self._learn(map(json.loads, self._ledger.read_text(encoding="utf-8").splitlines()))
        # The sets ask each question of `chat` and then of `search`.
        self._found = lru_cache(maxsize=1)(lambda *arguments: self._call("search", *arguments))
        self._process = subprocess.Popen(
            [environments.python_of(peer), "-P", "-m", "benchmarks.peers.worker", peer],
            env=environments.variables(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._call(*setup)

    def close(self) -> None:
        try:
            self._process.communicate(timeout=30)
        except subprocess.TimeoutExpired:
            self._process.kill()

    def add(self, messages: str | Call, **arguments: Any) -> None:
        self.add_many([{"messages": messages, **arguments}])

    def add_many(self, calls: Iterable[Call]) -> None:
        self._add([(call, _message(call)) for call in calls])

    def add_facts(self, calls: Iterable[Call]) -> None:
        """An exclusive fact ends the one before it, as a peer's LLM would see to."""
        told, next_starts = [], {}
        for call in reversed(list(calls)):
            key = (call["user_id"], call["subject"], call["predicate"])
            item = _fact(call)
            told.append((call, item._replace(valid_to=item.valid_to or next_starts.get(key))))
            if call.get("exclusive"):
                next_starts[key] = item.at
        self._add(told[::-1])

    def search(self, query: str, *, user_id: str, top_k: int = 20, reference_date: str | None = None) -> dict[str, Any]:
        return {"results": [self._rows[found] for found in self._found(user_id, query, top_k, reference_date)]}

    def chat(self, question: str, **arguments: Any) -> dict[str, Any]:
        """No peer has a call that declines, but each has a floor below which its search gives nothing."""
        return {"abstained": not self.search(question, top_k=5, **arguments)["results"]}

    def get_all(self, *, user_id: str, include_history: bool) -> dict[str, Any]:
        return {"results": [{"sources": [row]} for row in self._told if row["user_id"] == user_id and row["ids"]]}

    def _add(self, told: list[tuple[Call, Item]]) -> None:
        by_user = defaultdict(list)
        for call, item in told:
            by_user[call["user_id"]].append((call, item))
        for user, pairs in by_user.items():
            added = self._call("add", user, [item for _, item in pairs])
            rows = [
                {"user_id": user, "ids": ids, "metadata": call.get("metadata"), "claims": _claims(item)}
                for (call, item), ids in zip(pairs, added, strict=True)
            ]
            with self._ledger.open("a", encoding="utf-8") as ledger:
                ledger.writelines(f"{json.dumps(row)}\n" for row in rows)
            self._learn(rows)
        self._found.cache_clear()

    def _learn(self, rows: Iterable[dict[str, Any]]) -> None:
        for row in rows:
            self._told.append(row)
            for one in row["ids"]:
                self._rows.setdefault(one, row)

    def _call(self, *request: Any) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        with suppress(OSError):  # A worker that has died is reported below.
            print(json.dumps(request), file=self._process.stdin, flush=True)
        if reply := self._process.stdout.readline():
            return json.loads(reply)
        raise ChildProcessError(f"{self._name} has stopped with exit code {self._process.wait()}; its error is above.")


def _message(call: Call) -> Item:
    message = {"content": call["messages"]} if isinstance(call["messages"], str) else call["messages"]
    return Item(message["content"], message.get("name"), call.get("timestamp"))


def _fact(call: Call) -> Item:
    """An interval goes in the text too, where any peer can match it."""
    claim, start, end = (
        (call["subject"], call["predicate"], call["object"]),
        call.get("valid_from"),
        call.get("valid_to"),
    )
    worded = " ".join(claim) + (f" from {start} to {_just_before(end)}" if start and end else "")
    return Item(call.get("text") or worded, at=start, claim=claim, valid_to=end)


def _just_before(period: str) -> str:
    """People name the last year or month that is included."""
    year, _, month = period.partition("-")
    return str(int(year) - 1) if month in ("", "01") else f"{year}-{int(month) - 1:02}"


def _claims(item: Item) -> list[dict[str, str]]:
    return [dict(zip(("subject", "predicate", "object"), item.claim, strict=True))] if item.claim else []
