"""All that the provider takes from Hermes itself. Imports are late, because Hermes changes between releases."""

import logging
import sys
from collections.abc import Callable
from contextvars import Context, copy_context
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memgraph_engine.adapters.hermes.config import NAME, Config, Home, engine_settings
from memgraph_engine.adapters.hosting.host_model import HostLLM

if TYPE_CHECKING:
    from memgraph_engine import Settings

_MODEL_SECONDS = 180

_log = logging.getLogger(__name__)


def current_home() -> Home:
    from hermes_constants import get_hermes_home

    return Home(Path(get_hermes_home()))


def current_settings(config: Config) -> "Settings":
    """Call it on a thread of Hermes's that has the profile's secret scope."""
    from agent.secret_scope import get_secret

    return engine_settings(config, get_secret)


class HostModel(HostLLM):
    """The user's own model and login, as the engine's `llm`."""

    def __init__(self, client: Any, context: Context) -> None:
        self._client, self._context = client, context

    @classmethod
    def find(cls, context: Context | None = None) -> "HostModel | None":
        """The profile, its secrets and the chosen model live in context variables, which our threads lack."""
        try:
            from agent.plugin_llm import PluginLlm

            return cls(PluginLlm(plugin_id=NAME), copy_context() if context is None else context)
        except (ImportError, TypeError):
            return None

    def _reply(self, turns: list[dict[str, str]]) -> str:
        ask = self._client.complete
        return str(self._context.copy().run(ask, turns, timeout=_MODEL_SECONDS, purpose="memory extraction").text or "")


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
