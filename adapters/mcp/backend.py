"""The engine behind the server. It gets ready in the background, so that a client's `initialize` never waits."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from memgraph_engine.adapters.hosting.patience import in_background
from memgraph_engine.adapters.tools import Toolbox
from memgraph_engine.errors import MemoryEngineError
from memgraph_engine.settings import Settings

if TYPE_CHECKING:
    from memgraph_engine.memory import Memory

T = TypeVar("T")

_log = logging.getLogger(__name__)


class Backend:
    """Lasts as long as the process, and so does its hold on the local Neo4j."""

    def __init__(
        self, settings: Settings, user_id: str, agent_id: str | None, run_id: str | None, lane: str | None = None
    ) -> None:
        self.lane = lane
        self._settings, self._user_id, self._agent_id, self._run_id = settings, user_id, agent_id, run_id
        self._memory = in_background(self._open)
        self._connected = in_background(lambda: self._prepare(lambda memory: memory.is_sole_owner(user_id=user_id)))
        self._models = in_background(lambda: self._prepare(lambda memory: memory.server.load_models()))

    async def call(self, name: str, arguments: object) -> dict[str, Any]:
        await _outcome(self._connected)
        await _outcome(self._models)
        try:
            return await asyncio.to_thread(self._toolbox().call, name, arguments)
        except MemoryEngineError as error:
            return {"error": str(error)}

    async def offers_query(self) -> bool:
        """If the setting leaves it open, this waits for Neo4j. Not offered while that cannot be reached."""
        if self.lane is not None:
            return False
        if self._settings.query_tool is not None:
            return self._settings.query_tool
        await _outcome(self._connected)
        with suppress(MemoryEngineError):
            return await _outcome(in_background(lambda: self._toolbox().offers_query()))
        return False

    def _open(self) -> "Memory":
        from memgraph_engine.memory import Memory

        memory = Memory(self._settings)
        memory.server.hold()
        memory.upkeep.start(user_id=self._user_id)
        return memory

    def _prepare(self, step: "Callable[[Memory], object]") -> None:
        """A failure is only reported: the first call that needs this step tries it again, and tells the model."""
        try:
            step(self._memory.result())
        except MemoryEngineError as error:
            _log.warning("%s", error)

    def _toolbox(self) -> Toolbox:
        return Toolbox(
            self._memory.result(),
            user_id=self._user_id,
            agent_id=self._agent_id,
            run_id=self._run_id,
            query_tool=self._settings.query_tool,
            lane=self.lane,
        )


async def _outcome(future: Future[T]) -> T:
    return await asyncio.wrap_future(future)
