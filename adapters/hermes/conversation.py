"""One agent's conversation: what is recalled into it, and what is kept of it. No method waits without a bound."""

import contextvars
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent import futures
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from memgraph_engine import standing_copies
from memgraph_engine.adapters.hermes.config import AGENT_ID, Config
from memgraph_engine.adapters.hermes.exchange import Exchange, scope_of
from memgraph_engine.adapters.hermes.host import HostModel, Warnings
from memgraph_engine.adapters.hermes.identity import Origin, user_of
from memgraph_engine.adapters.hermes.mirror import mirror
from memgraph_engine.adapters.hermes.own_words import own_words
from memgraph_engine.adapters.hermes.store import Store
from memgraph_engine.adapters.hermes.transcript import read_turns
from memgraph_engine.adapters.hosting.identity import digest
from memgraph_engine.adapters.hosting.reader import Whose
from memgraph_engine.adapters.hosting.summary import STANDING_CHARS, system_block
from memgraph_engine.adapters.hosting.wording import as_query, describe
from memgraph_engine.adapters.inbox import without_secrets
from memgraph_engine.adapters.tools.toolbox import FORGETTING_TOOL, Toolbox
from memgraph_engine.errors import MemoryEngineError, StoreUnavailableError
from memgraph_engine.results import Row
from memgraph_engine.toolkit import BOTH

# Hermes drops a recall after 8 s, and ends the process 30 s into its clean-up.
_RECALL_SECONDS = 7
_CATCH_UP_SECONDS = 3
_SUMMARY_SECONDS = 5
_TOOL_SECONDS = 60
_EXIT_SECONDS = 10
_TASK_CHARS = 300
_RESULT_CHARS = 1_200


class Conversation:
    def __init__(self, store: Store, config: Config, origin: Origin, warnings: Warnings, *, automatic: bool) -> None:
        self._store, self._config, self._origin, self._warnings = store, config, origin, warnings
        self._captures = config.capture and not (automatic or origin.is_automatic)
        self._context = contextvars.copy_context()
        self._said = ""
        self._repeats: Counter[str] = Counter()
        self._forgetting: set[str] = set()
        self._speakers: set[str] = set()
        self._opening: Future[None] | None = None
        self._recalled = 0

    @property
    def recalled_count(self) -> int:
        return self._recalled

    def begin(self) -> None:
        self._follow_transcript()
        self._mirror_files()
        if self._origin.platform == "api_server":  # Its clients send the history back without our recall.
            with self._reported("ledger"):
                self._store.ledger.keep_shown(self._origin.session_id, ())
        self._opening = self._store.open(self._user())
        self._resume_reading()
        if self._config.recall:
            # The first recall reports whatever is still wrong by then.
            with suppress(MemoryEngineError, OSError):
                self._store.patience.wait(self._opening, self._config.startup_wait)

    def summary(self) -> str:
        if not self._config.recall:
            return ""
        store = self._store
        scope: dict[str, Any] = {"user_id": self._user(), "lane": self._lane()}
        view: dict[str, Any] = scope | {"max_chars": min(self._config.budget, STANDING_CHARS)}

        def read() -> tuple[str, Sequence[str], list[Row]]:
            standing = store.memory.standing.block(**view)
            store.memory.standing.keep_copy(**view)
            return (
                standing["text"],
                [row["id"] for row in standing["results"]],
                store.memory.profile(**scope)["results"],
            )

        found = None
        if self._opening and self._opening.done():
            with suppress(MemoryEngineError):  # The recall that follows reports it.
                found = store.patience.call(read, _SUMMARY_SECONDS)
        text, ids, profile = found or (*standing_copies.find(store.settings, **view)[:2], [])
        with self._reported("ledger"):
            store.ledger.mark_in_system_prompt(self._origin.session_id, ids)
        return system_block(text, profile)

    def start_turn(self, message: str, author: str | None) -> None:
        self._context = contextvars.copy_context()
        self._origin = self._spoken_by(author)
        self._said = self._own_words(message)
        self._forgetting.discard("")
        self._recalled = 0

    def recall(self, message: str) -> str:
        said, text = self._own_words(message), ""
        if self._config.recall and said:
            try:
                text = self._recall(said)
            except Exception as error:
                kept = " Turns are kept until it is back." if self._captures else ""
                self._warnings.tell("recall", f"going on without memory. {describe(error)}{kept}")
                return ""
            self._warnings.clear("recall")
            if self._captures:
                self._store.load_models()  # While Hermes waits for its model.
        self._report_background()
        return text

    def capture(self, message: str, answer: str, session_id: str, author: str | None) -> None:
        said = self._own_words(message)
        if not (self._captures and said):
            return
        store, user_id = self._store, self._user(author)
        exchange = Exchange(
            session_id or self._origin.session_id, said, answer, time.time(), self._repeats[digest(said)]
        )
        with self._reported("ledger"):
            exchange = replace(
                exchange, repeat=max(exchange.repeat, store.ledger.next_repeat(exchange.session_id, said))
            )
        self._repeats[digest(said)] = exchange.repeat + 1
        if self._forgetting & {said, ""}:
            self._forgetting -= {said, ""}
            return
        model = self._model()
        with self._reported("inbox", "this turn is not remembered. "):
            store.inbox.add(exchange.messages, read_later=model is not None, **exchange.arguments(user_id))
        with self._reported("ledger"):
            store.ledger.record(exchange, user_id)
        store.drainer.wake()
        if model:
            self._speakers.add(user_id)
            store.reader.look(model, Whose(user_id, AGENT_ID))

    def capture_delegation(self, task: str, result: str, child_id: str) -> None:
        if not (self._captures and task.strip() and result.strip()):
            return
        # Cut only after redaction: half a secret is no longer recognised.
        asked, found = without_secrets(task)[:_TASK_CHARS], without_secrets(result)[:_RESULT_CHARS]
        text = f"A subagent was asked: {asked}\nIt reported: {found}"
        with self._reported("inbox", "a subagent's result is not remembered. "):
            self._store.inbox.add(
                [{"role": "assistant", "content": text}],
                key=f"{AGENT_ID}/delegation/{digest(child_id + text)}",
                infer=False,
                kind="episodic",
                metadata={"source": "delegation"},
                **scope_of(self._user(), self._origin.session_id),
            )
        self._store.drainer.wake()

    def note_memory_write(self, content: str) -> None:
        self._mirror_files(content.strip())

    def call_tool(self, name: str, arguments: object) -> Mapping[str, Any]:
        store, scope = self._store, scope_of(self._user(), self._origin.session_id)
        toolbox = Toolbox(store.memory, query_tool=self._config.query_tool, lane=self._lane(), **scope)
        if name == FORGETTING_TOOL:
            self._forgetting.add(self._said)  # Empty in a turn with an image.

        def work() -> Mapping[str, Any]:
            store.drain()  # A search must find the last turn, and an erasure must reach it.
            return toolbox.call(name, arguments)

        return store.patience.call(work, _TOOL_SECONDS)

    def switch(self, session_id: str, parent_id: str, reason: str) -> None:
        ledger, left = self._store.ledger, self._origin.session_id
        self._origin = replace(self._origin, session_id=session_id)
        with self._reported("ledger"):
            if reason == "compression":
                ledger.keep_shown(session_id, ())
            elif reason == "branch":
                ledger.copy_shown(parent_id or left, session_id)
        self._follow_transcript()
        if left != session_id:
            self._read_the_rest()

    def end(self) -> None:
        """A compaction, or the end of the conversation."""
        self._mirror_files()
        self._read_the_rest()

    def close(self) -> None:
        """What is not finished in time is taken up at the next start."""
        store = self._store
        self._mirror_files()
        readings = self._read_the_rest()
        with suppress(MemoryEngineError, OSError):
            if store.inbox.waiting():
                store.patience.call(store.drain, _EXIT_SECONDS)
            if readings:
                store.patience.call(lambda: [one.wait(_EXIT_SECONDS) for one in readings], _EXIT_SECONDS)
        self._report_reading()
        if store.loading:  # Python may crash if it exits under a thread that is inside a model.
            futures.wait([store.loading], _CATCH_UP_SECONDS)

    def _recall(self, said: str) -> str:
        store, session_id, user_id = self._store, self._origin.session_id, self._user()
        deadline = time.monotonic() + _RECALL_SECONDS
        query = as_query(said)
        shown: list[str] = []
        with self._reported("ledger"):
            shown = store.ledger.shown(session_id)
        opening, lane = self._opening, self._lane()

        def work() -> Any:
            unready = opening and not (opening.done() and opening.exception() is None)
            if unready or isinstance(store.drainer.fault, StoreUnavailableError):
                self._opening = store.open(user_id)
                futures.wait([self._opening], _CATCH_UP_SECONDS)
            return store.memory.recall(
                query, user_id=user_id, lane=lane, collections=BOTH, exclude=shown, max_chars=self._config.budget
            )

        recalled = store.patience.call(work, deadline - time.monotonic())
        self._recalled = len(recalled["results"])
        with self._reported("ledger"):
            store.ledger.mark_shown(session_id, said, (row["id"] for row in recalled["results"]))
        return str(recalled["text"])

    def _follow_transcript(self) -> None:
        """Hermes does not say what /undo removed, and its gateway does not even say that it happened."""
        store, session_id = self._store, self._origin.session_id
        self._repeats = Counter()
        with self._reported("transcript", "/undo cannot be followed. "):
            turns = read_turns(store.home, session_id)
            if turns is None:
                return
            self._repeats = Counter(digest(turn.exchange.said) for turn in turns if not turn.copied)
            store.ledger.keep_shown(session_id, [turn.exchange.said for turn in turns if turn.active])
            for turn in turns:
                was_stored = turn.undone and turn.exchange.answer and not turn.forgets
                if was_stored and (stored := store.ledger.take_undone(session_id, turn.row_id, turn.exchange.said)):
                    store.inbox.withdraw(stored.key, user_id=stored.user_id)
                    store.drainer.wake()

    def _mirror_files(self, just_written: str | None = None) -> None:
        """Hermes shares the files among a gateway's users, so one of them gets only the entries that they caused."""
        if self._captures:
            user_id, local = self._user(), self._origin.is_local
            with self._reported("mirror"):
                mirror(self._store, lambda entry: user_id if local or entry == just_written else None)

    def _model(self) -> HostModel | None:
        return HostModel.find(self._context) if self._captures and self._config.host_model else None

    def _resume_reading(self) -> None:
        """Once in a process, for all of the profile's users: some of a gateway's never write again."""
        store = self._store
        if not self._config.host_model:
            store.reader.clear()
        elif not store.has_resumed_reading and (model := self._model()):
            store.has_resumed_reading = True
            with self._reported("ledger"):
                for user_id in store.ledger.users():
                    store.reader.look(model, Whose(user_id, AGENT_ID))

    def _read_the_rest(self) -> list[threading.Event]:
        model, users = self._model(), {self._user(), *self._speakers}
        return [self._store.reader.finish(model, Whose(user_id, AGENT_ID)) for user_id in users] if model else []

    def _report_reading(self) -> None:
        if fault := self._store.reader.fault:
            self._warnings.tell("model", fault)
        else:
            self._warnings.clear("model")

    def _report_background(self) -> None:
        self._report_reading()
        store = self._store
        fault = store.drainer.fault
        # If a recall has just worked, an outage is over.
        if fault and not (self._config.recall and isinstance(fault, StoreUnavailableError)):
            self._warnings.tell("drain", f"turns wait in {store.inbox.folder}. {describe(fault)}")
        else:
            self._warnings.clear("drain")
        if failed := store.inbox.failed():
            self._warnings.tell("failed", f"{len(failed)} turn(s) could not be stored. Run `hermes memgraph status`.")

    def _spoken_by(self, author: str | None) -> Origin:
        return replace(self._origin, account=author) if author and self._origin.in_group else self._origin

    def _user(self, author: str | None = None) -> str:
        return user_of(self._spoken_by(author), self._config, self._store.settings.user_id)

    def _lane(self) -> str | None:
        """A gateway's other users have no lanes, and no agent but this one."""
        at_the_machine = Origin("cli", self._origin.session_id, self._origin.profile)
        is_own = self._user() == user_of(at_the_machine, self._config, self._store.settings.user_id)
        return self._config.lane if is_own else None

    def _own_words(self, message: str) -> str:
        return own_words(message, in_group=self._origin.in_group)

    @contextmanager
    def _reported(self, topic: str, consequence: str = "") -> Iterator[None]:
        """The turn goes on, and the user is told."""
        try:
            yield
        except (MemoryEngineError, OSError) as error:
            self._warnings.tell(topic, consequence + describe(error))
