"""The plugin's MCP server. It passes each call to the shared process, so a session loads no model of its own."""

import asyncio
import os
import threading
import time
from pathlib import Path
from typing import Any

from memgraph_engine.adapters.claude_code.config import AGENT_ID, load_config
from memgraph_engine.adapters.claude_code.events import ALIVE, TOOL_CALL
from memgraph_engine.adapters.hooks.client import Letter, deliver

_TOOL_SECONDS = 90
_SECONDS_BETWEEN_SIGNS = 300


class Relay:
    """While it lives, the shared process does not stop for being idle."""

    def __init__(self, home: str) -> None:
        self._home = home
        self.lane = os.environ.get("MGE_LANE") or load_config(Path(home)).lane
        threading.Thread(target=self._show_life, name="mge-alive", daemon=True).start()

    async def call(self, name: str, arguments: object) -> dict[str, Any]:
        event = {"hook_event_name": TOOL_CALL, "tool_name": name, "tool_input": arguments, "cwd": os.getcwd()}
        return await asyncio.to_thread(self._send, event)

    async def offers_query(self) -> bool:
        return False

    def _show_life(self) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_SIGNS)
            self._send({"hook_event_name": ALIVE})

    def _send(self, event: dict[str, Any]) -> dict[str, Any]:
        return deliver(self._home, Letter(AGENT_ID, event, time.time(), _TOOL_SECONDS))
