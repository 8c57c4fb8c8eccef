"""All that the provider takes from Hermes itself. Imports are late, because Hermes changes between releases."""

import json
import logging
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memgraph_engine.adapters.hermes.config import NAME, Config, Home, engine_settings

if TYPE_CHECKING:
    from memgraph_engine import Settings

_MODEL_SECONDS = 60
_FENCE = re.compile(r"\A\s*```(?:json)?\s*(.*?)\s*```\s*\Z", re.DOTALL)

_log = logging.getLogger(__name__)


def current_home() -> Home:
    from hermes_constants import get_hermes_home

    return Home(Path(get_hermes_home()))


def current_settings(config: Config) -> "Settings":
    """Call it on a thread of Hermes's that has the profile's secret scope."""
    from agent.secret_scope import get_secret

    return engine_settings(config, get_secret)


class HostModel:
    """The user's own model and login, as the engine's `llm`."""

    def __init__(self, client: Any) -> None:
        self._client = client

    @classmethod
    def find(cls) -> "HostModel | None":
        try:
            from agent.plugin_llm import PluginLlm

            return cls(PluginLlm(plugin_id=NAME))
        except (ImportError, TypeError):
            return None

    def complete(self, messages: Sequence[Mapping[str, str]], *, schema: Mapping[str, Any] | None = None) -> str:
        """The schema goes into the prompt: not every provider behind Hermes takes a response format."""
        turns = [dict(message) for message in messages]
        if schema is not None:
            turns[0]["content"] += f"\n\nReply with only JSON that fits this schema: {json.dumps(schema)}"
        reply = self._client.complete(turns, timeout=_MODEL_SECONDS, purpose="memory extraction")
        return _FENCE.sub(r"\1", reply.text)


class Warnings:
    """Each kind of fault is told once, until it has passed."""

    def __init__(self) -> None:
        self.callback: Callable[[str], None] | None = None
        self._told: set[str] = set()

    def tell(self, topic: str, message: str) -> None:
        if topic in self._told:
            return
        self._told.add(topic)
        line = f"{NAME}: {message}"
        _log.warning("%s", line)
        if logging.root.manager.disable >= logging.WARNING:
            # `hermes -z` turns off the log and the callback's stream, and would hide that it ran without memory.
            print(line, file=sys.__stderr__, flush=True)
        elif self.callback:
            self.callback(line)

    def clear(self, topic: str) -> None:
        self._told.discard(topic)
