"""An agent's memory, turn by turn. Each framework's adapter only says when a turn begins and ends."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

from memgraph_engine import AsyncMemory, InvalidInputError, Memory
from memgraph_engine.adapters.frameworks.backend import backend_of, inbox_folder
from memgraph_engine.adapters.hosting.identity import shortened
from memgraph_engine.adapters.hosting.summary import system_block
from memgraph_engine.adapters.hosting.wording import as_query, describe
from memgraph_engine.adapters.inbox import make_call
from memgraph_engine.adapters.tools.toolbox import FORGETTING_TOOL, Toolbox, ToolSchema, tool_schemas
from memgraph_engine.async_memory import blocking
from memgraph_engine.errors import MemoryEngineError
from memgraph_engine.toolkit import BOTH, checked_count, checked_id, spoken

if TYPE_CHECKING:
    from memgraph_engine.toolkit import LLM

UserId: TypeAlias = str | Callable[[Any], str | None]
"""A function gets the framework's own context of the run."""

# A run that fails or is abandoned never says so.
_MOST_OPEN_TURNS = 10_000
# A run that waits for a person's approval must not go on with what was erased meanwhile.
_BLOCK_SECONDS = 600
_USUAL_TOOLS = ("memory_search", "memory_add", "memory_update", FORGETTING_TOOL)

_log = logging.getLogger(__name__)


class Options(TypedDict, total=False):
    agent_id: str | None
    lane: str | None
    max_chars: int
    tools: bool | list[str]
    llm: "LLM | None"
    timeout: float


@dataclass(slots=True)
class Turn:
    user_id: str
    conversation: str | None
    prompt: str
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    began_at: float = field(default_factory=time.time)
    is_kept: bool = True
    block: str | None = None
    recalled_at: float = 0


def last_prompt(messages: object) -> str:
    """The user's last message, with any that came just before it."""
    said = dropwhile(lambda one: one.role != "user", reversed(list(spoken(messages))))
    return "\n\n".join(reversed([one.text for one in takewhile(lambda one: one.role == "user", said)]))


def last_reply(messages: object) -> str:
    """Empty if the user spoke last."""
    since = takewhile(lambda one: one.role != "user", reversed(list(spoken(messages))))
    return next((one.text for one in since if one.role == "assistant"), "")


class Turns:
    """One serves many runs at once. `run` is whatever tells one run from the others. Every method may block."""

    def __init__(self, memory: Memory | AsyncMemory, user_id: UserId, **options: Unpack[Options]) -> None:
        if not isinstance(memory, Memory | AsyncMemory):
            raise InvalidInputError(f"memory must be a Memory or an AsyncMemory, not {type(memory).__name__}.")
        if unknown := sorted(options.keys() - Options.__annotations__.keys()):
            raise InvalidInputError(f"Unknown argument {unknown[0]!r:.40}.")
        self._memory = blocking(memory)
        self._user_id = user_id if callable(user_id) else _checked_user(user_id)
        self._agent_id = checked_id(options.get("agent_id"), "agent_id")
        self._lane = checked_id(options.get("lane"), "lane")
        self._max_chars = checked_count(options.get("max_chars", 3000), "max_chars")
        self._llm, self._timeout = options.get("llm"), options.get("timeout", 30)
        if self._llm is not None and not hasattr(self._llm, "complete"):
            raise InvalidInputError("llm needs a method `complete`: wrap the model in this adapter's LLM class.")
        if not isinstance(self._timeout, int | float) or not 0 < self._timeout <= 3600:
            raise InvalidInputError(f"timeout must be seconds, above 0 and at most 3,600, not {self._timeout!r:.40}.")
        self.tools = _offered(options.get("tools", True), self._lane)
        self._open: dict[tuple[str, Hashable], Turn] = {}
        self._lock = threading.Lock()
        folder = inbox_folder(self._memory.settings)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InvalidInputError(f"Turns cannot be kept in {folder}: {error.strerror}. Set MGE_HOME.") from None

    def of(self, context: object, run: Hashable, conversation: object, prompt: str) -> Turn:
        """The run's turn. The first call begins it."""
        user_id = _checked_user(self._user_id(context)) if callable(self._user_id) else self._user_id
        with self._lock:
            if (user_id, run) not in self._open:
                if len(self._open) >= _MOST_OPEN_TURNS:
                    del self._open[next(iter(self._open))]
                self._open[user_id, run] = Turn(user_id, shortened(str(conversation)) if conversation else None, prompt)
            return self._open[user_id, run]

    def block(self, turn: Turn) -> str:
        """For the system prompt. It is recalled once a turn, and is empty in an outage."""
        if turn.block is None or time.monotonic() - turn.recalled_at > _BLOCK_SECONDS:
            try:
                text = backend_of(self._memory).call(turn.user_id, lambda: self._recall(turn), self._timeout)
            except InvalidInputError:
                raise
            except (MemoryEngineError, OSError) as error:
                _log.warning("The agent goes on without its memory. %s", describe(error))
                text = ""
            turn.block, turn.recalled_at = text and system_block(text), time.monotonic()
        return turn.block

    def call_tool(self, turn: Turn, name: str, arguments: object) -> dict[str, Any]:
        if name == FORGETTING_TOOL:
            turn.is_kept, turn.block = False, None
        scope = {"user_id": turn.user_id, "agent_id": self._agent_id, "run_id": turn.conversation}
        toolbox = Toolbox(self._memory, lane=self._lane, **scope)  # type: ignore[arg-type]
        try:
            return backend_of(self._memory).call(turn.user_id, lambda: toolbox.call(name, arguments), self._timeout)
        except (MemoryEngineError, OSError) as error:
            _log.warning("%s failed. %s", name, describe(error))
            return {"error": describe(error)}

    def end(self, turn: Turn, run: Hashable, reply: str) -> None:
        with self._lock:
            self._open.pop((turn.user_id, run), None)
        if not (turn.is_kept and turn.prompt):
            return
        messages = [{"role": "user", "content": turn.prompt}, {"role": "assistant", "content": reply}]
        scope = {"user_id": turn.user_id, "agent_id": self._agent_id, "run_id": turn.conversation}
        try:
            if call := make_call(messages, key=turn.key, timestamp=turn.began_at, **scope):
                backend_of(self._memory).keep(call, self._llm)
        except OSError as error:
            _log.error("The turn could not be kept. %s", describe(error))

    def _recall(self, turn: Turn) -> str:
        asked: dict[str, Any] = {"user_id": turn.user_id, "lane": self._lane, "max_chars": self._max_chars}
        if not turn.prompt:
            return self._memory.standing.block(**asked)["text"]
        query = as_query(turn.prompt).encode(errors="replace").decode()
        return self._memory.recall(query, collections=BOTH, **asked)["text"]


def _checked_user(given: object) -> str:
    user_id = checked_id(given, "user_id")
    if user_id is None:
        raise InvalidInputError("There is no user_id for this run. Give an id, or a function that finds it.")
    return user_id


def _offered(wanted: object, lane: str | None) -> list[ToolSchema]:
    known = {schema["name"]: schema for schema in tool_schemas(lane=lane)}
    names = _USUAL_TOOLS if wanted is True else () if wanted is False else wanted
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) and name in known for name in names):
        raise InvalidInputError(f"tools must be True, False or a list of {', '.join(known)}; not {wanted!r:.80}.")
    return [known[name] for name in dict.fromkeys(names)]
