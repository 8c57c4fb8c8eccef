"""Which model reads each host's turns in the shared process: its own if the user allows it, else MGE_LLM_BASE_URL."""

from importlib import import_module
from typing import TYPE_CHECKING

from memgraph_engine.adapters.hooks.events import HOSTS, Event
from memgraph_engine.adapters.hooks.folder import Folder
from memgraph_engine.adapters.hosting.engine import HostedEngine
from memgraph_engine.adapters.hosting.reader import Reader, Whose

if TYPE_CHECKING:
    from memgraph_engine.toolkit import LLM

_SECONDS_TO_CLOSE = 60


class HostsReading:
    """A reader for each host, so that one's failing model does not hold up the other's."""

    def __init__(self, engine: HostedEngine, folder: Folder) -> None:
        self._engine, self._folder = engine, folder
        self._readers = {host: Reader(engine) for host in HOSTS}
        engine.memory.upkeep.before_close(self._close)

    def resume(self) -> None:
        """For what an earlier process left, of any user."""
        for host, reader in self._readers.items():
            if llm := self._model(host):
                reader.look(llm, Whose(agent_id=host))

    def look(self, event: Event) -> None:
        if llm := self._model(event.agent_id):
            self._readers[event.agent_id].look(llm, Whose(event.user_id, event.agent_id))

    def finish(self, event: Event) -> None:
        """By its session, since OpenClaw does not say whose it was."""
        if event.session_id and (llm := self._model(event.agent_id)):
            self._readers[event.agent_id].finish(llm, Whose(agent_id=event.agent_id, run_id=event.session_id))

    def fault(self, event: Event) -> str | None:
        return self._readers[event.agent_id].fault

    def is_busy(self) -> bool:
        return any(reader.is_busy for reader in self._readers.values())

    def _model(self, host: str) -> "LLM | None":
        if (consent := self._folder.consent(host)).is_file():
            own: LLM = import_module(f"memgraph_engine.adapters.{HOSTS[host]}.model").Model(consent)
            return own
        if self._engine.memory.llm is None:
            self._readers[host].clear()
        return self._engine.memory.llm

    def _close(self) -> None:
        for host, reader in self._readers.items():
            if self._model(host):
                reader.close(_SECONDS_TO_CLOSE)
