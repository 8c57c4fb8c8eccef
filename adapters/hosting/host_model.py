"""A host's own model as the engine's `llm`."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

_FENCE = re.compile(r"\A\s*```(?:json)?\s*(.*?)\s*```\s*\Z", re.DOTALL)


class HostLLM(ABC):
    def complete(self, messages: Sequence[Mapping[str, str]], *, schema: Mapping[str, Any] | None = None) -> str:
        """The schema goes into the prompt: not every provider behind a host takes a response format."""
        turns = [dict(message) for message in messages]
        if schema is not None:
            turns[0]["content"] += f"\n\nReply with only JSON that fits this schema: {json.dumps(schema)}"
        return _FENCE.sub(r"\1", self._reply(turns))

    @abstractmethod
    def _reply(self, turns: list[dict[str, str]]) -> str: ...
