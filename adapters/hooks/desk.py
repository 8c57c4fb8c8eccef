"""The shared process's side: it keeps what an event says, and answers before the hook gives up."""

from concurrent import futures
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from memgraph_engine.adapters.hooks import context
from memgraph_engine.adapters.hooks.client import Letter
from memgraph_engine.adapters.hooks.events import Answer, Event, host_named
from memgraph_engine.adapters.hooks.folder import Folder
from memgraph_engine.adapters.hooks.reading import HostsReading
from memgraph_engine.adapters.hooks.sessions import Session, Sessions
from memgraph_engine.adapters.hosting.engine import HostedEngine
from memgraph_engine.adapters.hosting.wording import describe
from memgraph_engine.adapters.tools.toolbox import FORGETTING_TOOL, Toolbox
from memgraph_engine.errors import MemoryEngineError, StoreUnavailableError

if TYPE_CHECKING:
    from memgraph_engine import Memory, Settings

_SECONDS_TO_ANSWER = 0.3
_SECONDS_TO_RECALL = 1.5


class Desk:
    def __init__(self, memory: "Memory", settings: "Settings") -> None:
        self._folder = Folder(settings.home, settings)
        self._engine = HostedEngine(memory, settings, self._folder.inbox, "mge doctor")
        self._sessions = Sessions()
        self._reading = HostsReading(self._engine, self._folder)
        self._users: set[str] = set()
        self._opening: Future[None] | None = None

    def open(self, user_id: str) -> Future[None]:
        """Get ready, unless that is done and has held."""
        opening, engine = self._opening, self._engine
        failed = opening is not None and opening.done() and opening.exception() is not None
        if opening is None or failed or isinstance(engine.drainer.fault, StoreUnavailableError):
            opening = self._opening = engine.open(user_id)
            self._reading.resume()
        elif user_id not in self._users:
            engine.memory.upkeep.start(user_id=user_id)
        self._users.add(user_id)
        return opening

    def is_busy(self) -> bool:
        is_opening = self._opening is not None and not self._opening.done()
        return self._engine.drainer.is_busy or self._reading.is_busy() or is_opening

    def store(self) -> None:
        self._engine.drainer.wake()

    def handle(self, letter: Letter) -> dict[str, Any]:
        host, event = host_named(letter.host), None
        try:
            read = host.read(self._folder.home, letter)
            if read is None or read.kind == "alive":
                return {}
            if read.kind == "end":
                self._reading.finish(read)
                return {}
            session = self._sessions.of(read)
            self._keep(read, session)
            event = read
            answer = self._answer(letter, event, session)
        except (MemoryEngineError, OSError) as error:
            answer = self._folder.failure(letter, event, describe(error))
        if event and event.is_captured:  # Not sooner, since storing a prompt would slow down its own recall.
            self._reading.look(event)
        return host.write(letter, answer)

    def _keep(self, event: Event, session: Session) -> None:
        inbox = self._folder.inbox
        if event.kind == "start":
            session.empty(event.at)
        elif event.kind == "prompt":
            session.begin_turn(event)
        elif event.kind == "reply":
            session.end_turn()
        elif event.kind == "forgot" or event.text == FORGETTING_TOOL:
            session.forgets = True
            while session.prompt_keys:
                inbox.withdraw(session.prompt_keys.pop(), user_id=event.user_id)
        if not session.forgets:
            event.capture(self._folder)

    def _answer(self, letter: Letter, event: Event, session: Session) -> Answer:
        engine, opening = self._engine, self.open(event.user_id)
        if event.kind == "tool":
            return Answer(result=engine.patience.call(lambda: self._call_tool(event), _seconds(letter)))
        if event.kind not in ("start", "prompt") or not event.config.recall:
            return Answer(warning=self._trouble(letter, event) if event.kind == "prompt" else "")

        def work() -> tuple[Answer, list[str], list[str]]:
            futures.wait([opening], max(_seconds(letter) - _SECONDS_TO_RECALL, 0))
            answer, standing, ids = Answer(), session.standing, []
            if not (event.replays and session.has_snapshot):
                answer.snapshot, standing = context.snapshot(engine.memory, event, session)
            if event.text:
                recalled = context.recall(engine.memory, event, session, standing)
                answer.recalled, ids = recalled["text"], [row["id"] for row in recalled["results"]]
            return answer, standing, ids

        answer, session.standing, ids = engine.patience.call(work, _seconds(letter))
        session.has_snapshot = True
        session.offered += ids
        answer.warning = self._trouble(letter, event)
        return answer

    def _call_tool(self, event: Event) -> dict[str, Any]:
        self._engine.drain()  # A search must find the last turn, and an erasure must reach it.
        return Toolbox(self._engine.memory, lane=event.config.lane, **event.origin).call(event.text, event.arguments)

    def _trouble(self, letter: Letter, event: Event) -> str:
        inbox, fault = self._folder.inbox, self._engine.drainer.fault
        # If a recall has just worked, an outage is over.
        if fault and not (event.config.recall and isinstance(fault, StoreUnavailableError)):
            return self._folder.once(letter, event, f"Messages wait in {inbox.folder}. {describe(fault)}")
        if inbox.failed():
            return self._folder.once(letter, event, f"Some messages could not be stored: see {inbox.failed_folder}.")
        if failure := self._reading.fault(event):
            return self._folder.once(letter, event, failure)
        self._folder.clear_warning(letter)
        return ""


def _seconds(letter: Letter) -> float:
    return max(letter.seconds_left() - _SECONDS_TO_ANSWER, 0)
