"""The load: each client is a thread that keeps one worker process busy."""

import random
import sys
import threading
import time
from collections.abc import Callable
from itertools import count
from typing import Any

from benchmarks.faults.ledger import Edited, Ledger, Write
from benchmarks.faults.workers import Broken, Killed, Unavailable, Worker
from benchmarks.town import made_up_name

OWNERS = ("ana", "bo", "cy")
_PEOPLE = ("Ingrid", "Mateo", "Noor", "Kwame", "Yuna", "Tiago")
_MESSAGES_PER_READING = 3
_SHARED_TASTES = ("tea", "jazz", "chess", "rain")


class Run:
    """What the clients and the faults share."""

    def __init__(self, seed: int) -> None:
        self.seed, self.ledger = seed, Ledger()
        self.problems: list[str] = []
        self.ending = threading.Event()
        self.outage_until = 0.0
        """On the monotonic clock. Only a call that began before it may say that the store is unavailable."""
        self.refusals = 0
        self.numbers = count(1)

    def report(self, *problems: str) -> None:
        self.problems += problems
        for problem in problems:
            print(problem, file=sys.stderr, flush=True)


class Client(threading.Thread):
    pause_seconds = 0.05

    def __init__(self, name: str, worker: Worker, run: Run) -> None:
        super().__init__(name=name, daemon=True)
        self.worker, self._run, self._chance = worker, run, random.Random(f"{run.seed} {name}")
        self.last_success_began = 0.0
        self.successes = 0

    def act(self, owner: str) -> None:
        raise NotImplementedError

    def run(self) -> None:
        while not self._run.ending.wait(self.pause_seconds):
            began = time.monotonic()
            try:
                self.act(self._chance.choice(OWNERS))
            except Killed:
                continue
            except Unavailable as error:
                self._run.refusals += 1
                if began > self._run.outage_until:
                    self._run.report(f"refused with no outage: {self.name}: {error}")
                time.sleep(0.5)
            except Broken as error:
                self._run.report(f"failed: {self.name}: {error}")
                self._run.refusals += 1
                time.sleep(0.5)
            else:
                self.last_success_began, self.successes = began, self.successes + 1


class Writer(Client):
    """All writers share the owners and their exclusive slots."""

    def __init__(self, name: str, worker: Worker, run: Run) -> None:
        super().__init__(name, worker, run)
        self._editable: list[Edited] = []
        self._to_send_again: Callable[[], object] | None = None

    def act(self, owner: str) -> None:
        if self._to_send_again:
            self._to_send_again()
            self._to_send_again = None
            return
        actions = [self._move, self._repeat, self._batch, self._say, self._note]
        self._chance.choice(actions + ([self._update, self._erase] if self._editable else []))(owner)

    def _move(self, owner: str) -> None:
        self._add_facts(owner, [("lives_in", f"{self._word()}ton")])

    def _repeat(self, owner: str) -> None:
        self._add_facts(owner, [("likes", self._chance.choice(_SHARED_TASTES))])

    def _batch(self, owner: str) -> None:
        words = [self._word() for _ in range(4)]
        write, _ = self._add_facts(owner, [("likes", word) for word in words])
        self._run.ledger.findable.append((owner, write.ids[0], words[0]))

    def _say(self, owner: str) -> None:
        """With a key, a call that got no answer is sent until it gets one."""
        word, write = self._word(), self._begin(owner, 1)
        options = {"user_id": owner, "run_id": self.name, "metadata": {"mark": write.marks[0]}, "infer": False}

        def send() -> None:
            result = self.worker.call("add", f"I have visited {word}.", idempotency_key=write.marks[0], **options)
            write.ids = [result["results"][0]["id"]]
            self._run.ledger.findable.append((owner, write.ids[0], word))

        self._to_send_again = send
        self.act(owner)

    def _note(self, owner: str) -> None:
        write, (row,) = self._add_facts(owner, [("owns", self._word())])
        self._run.ledger.edited[write.marks[0]] = edited = Edited(row["id"], [row["memory"]])
        self._editable.append(edited)

    def _update(self, _: str) -> None:
        edited = self._take_editable()
        edited.unanswered_wording = text = f"{edited.wordings[0].rpartition(' ')[0]} {self._word()}"
        self.worker.call("update", edited.id, text)
        edited.wordings, edited.unanswered_wording = [*edited.wordings, text], None
        self._editable.append(edited)

    def _erase(self, _: str) -> None:
        edited = self._take_editable()
        edited.deleted = None
        self.worker.call("delete", edited.id)
        edited.deleted = True

    def _take_editable(self) -> Edited:
        return self._editable.pop(self._chance.randrange(len(self._editable)))

    def _add_facts(self, owner: str, claims: list[tuple[str, str]]) -> tuple[Write, list[dict[str, Any]]]:
        write, subject = self._begin(owner, len(claims)), self._chance.choice(_PEOPLE)
        calls = [
            {"subject": subject, "predicate": predicate, "object": value, "user_id": owner, "metadata": {"mark": mark}}
            for (predicate, value), mark in zip(claims, write.marks, strict=True)
        ]
        rows = [result["results"][0] for result in self.worker.call("add_facts", calls)]
        write.ids = [row["id"] for row in rows]
        return write, rows

    def _begin(self, owner: str, tellings: int) -> Write:
        write = Write(self.name, owner, [f"{self.name} {next(self._run.numbers)}" for _ in range(tellings)])
        self._run.ledger.writes.append(write)
        return write

    def _word(self) -> str:
        return made_up_name(next(self._run.numbers))


class Reader(Client):
    """It asks for what another process was told last."""

    pause_seconds = 0.5

    def act(self, owner: str) -> None:
        owner, memory_id, word = self._run.ledger.findable[-1] if self._run.ledger.findable else (owner, None, "tea")
        rows = self.worker.call("search", word, user_id=owner)["results"]
        if memory_id and memory_id not in [row["id"] for row in rows]:
            raise Broken(f"a search for {word} does not find {memory_id}, which was acknowledged")
        rows += self.worker.call("recall", f"Where does {self._chance.choice(_PEOPLE)} live?", user_id=owner)["results"]
        if strangers := [row["id"] for row in rows if row["user_id"] != owner]:
            raise Broken(f"{owner} was given {strangers}")


class Consolidator(Client):
    pause_seconds = 0.5

    def act(self, owner: str) -> None:
        self.worker.call("consolidate", user_id=owner)


class Rebuilder(Client):
    """The reader has not changed, so a rebuild has nothing to add or to remove."""

    pause_seconds = 2

    def act(self, owner: str) -> None:
        done = self.worker.call("rebuild", user_id=owner)
        if done["added"] or done["removed"]:
            raise Broken(f"a rebuild of {owner} added {done['added']} and removed {done['removed']}")


class BackgroundReader(Writer):
    """It tells an owner of its own, and has a scripted model read that afterwards, as a host does."""

    pause_seconds = 0.5
    OWNER = "dee"

    def act(self, owner: str) -> None:
        for _ in range(_MESSAGES_PER_READING):
            write, text = self._begin(self.OWNER, 1), f"I have visited {self._word()}."
            options = {"user_id": self.OWNER, "metadata": {"mark": write.marks[0]}}
            write.ids = [self.worker.call("add", text, read_later=True, **options)["results"][0]["id"]]
        self.worker.call("log.read", user_id=self.OWNER)
