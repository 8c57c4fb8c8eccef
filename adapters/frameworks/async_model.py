"""A framework's async model as the engine's `llm`, which is called from any thread."""

import asyncio
import os
import threading
from abc import abstractmethod
from functools import cache

from memgraph_engine.adapters.hosting.host_model import HostLLM

_SECONDS = 120


class AsyncHostLLM(HostLLM):
    def _reply(self, turns: list[dict[str, str]]) -> str:
        system = "\n\n".join(turn["content"] for turn in turns if turn["role"] == "system")
        asking = self._ask(system or None, [turn for turn in turns if turn["role"] != "system"])
        return asyncio.run_coroutine_threadsafe(asyncio.wait_for(asking, _SECONDS), _loop(os.getpid())).result()

    @abstractmethod
    async def _ask(self, system: str | None, turns: list[dict[str, str]]) -> str: ...


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """Not the agent's, which may have ended or be waiting in `close`. It lasts, as a client's connections need."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="memgraph-llm", daemon=True).start()
    return loop
