"""What happens in a host, in the terms that all hosts share."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, cast

from memgraph_engine.adapters.hooks.client import Letter
from memgraph_engine.adapters.hosting.identity import digest
from memgraph_engine.adapters.hosting.projects import in_view
from memgraph_engine.adapters.hosting.summary import STANDING_CHARS
from memgraph_engine.adapters.inbox import Call, Message, make_call
from memgraph_engine.errors import InvalidInputError

if TYPE_CHECKING:
    from memgraph_engine.adapters.hooks.folder import Folder

Kind = Literal["start", "prompt", "reply", "tool", "forgot", "alive", "end"]

DEFAULT_USER = "me"

HOSTS = {"claude-code": "claude_code", "openclaw": "openclaw"}
"""The package of each, by its agent id."""
_ROLES = {"prompt": "user", "reply": "assistant"}


@dataclass(frozen=True, slots=True)
class Config:
    """The settings that both hosts have."""

    recall: bool = True
    capture: bool = True
    budget: int = 3000
    lane: str | None = None
    task_tags: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Event:
    """A "start" empties the model's context. "forgot" follows memory_forget, and "alive" puts off the idle stop."""

    kind: Kind
    agent_id: str
    user_id: str
    config: Config
    at: float
    session_id: str = ""
    turn_id: str = ""
    project: str | None = None
    text: str = ""
    """A prompt or a reply, with no secret in it; or a tool's name."""
    arguments: object = None
    replays: bool = False
    """What we add to a prompt stays in the model's context."""

    @property
    def is_captured(self) -> bool:
        return self.kind in _ROLES and self.config.capture and bool(self.text)

    @property
    def key(self) -> str:
        """The same for the event, its retry and its backfill. A forked session keeps the ids of its turns."""
        words = digest(" ".join(self.text.split()))
        return f"{self.agent_id}/{digest(self.turn_id or self.session_id)}/{self.kind}/{words}"

    @property
    def messages(self) -> list[Message]:
        return [{"role": _ROLES[self.kind], "content": self.text}]

    @property
    def origin(self) -> dict[str, Any]:
        """What each of its writes carries."""
        scope = {"user_id": self.user_id, "agent_id": self.agent_id, "run_id": self.session_id or None}
        return {**scope, "metadata": {"project": self.project} if self.project else None}

    @property
    def standing_view(self) -> dict[str, Any]:
        """The arguments of its standing block."""
        size = min(self.config.budget, STANDING_CHARS)
        return {"user_id": self.user_id, "lane": self.config.lane, "filters": in_view(self.project), "max_chars": size}

    def as_call(self) -> Call | None:
        return make_call(self.messages, key=self.key, timestamp=self.at, **self.origin)

    def capture(self, folder: "Folder") -> None:
        if self.is_captured:
            later = folder.consent(self.agent_id).is_file()
            folder.inbox.add(self.messages, key=self.key, timestamp=self.at, read_later=later, **self.origin)


@dataclass(slots=True)
class Answer:
    snapshot: str = ""
    recalled: str = ""
    warning: str = ""
    result: Mapping[str, Any] | None = None
    """Of a tool."""


class Host(Protocol):
    """The `events` module of a host's adapter."""

    def read(self, home: Path, letter: Letter) -> Event | None:
        """None for what does not concern us."""

    def write(self, letter: Letter, answer: Answer) -> dict[str, Any]: ...


def host_named(name: str) -> Host:
    if name not in HOSTS:
        raise InvalidInputError(f"There is no host {name!r:.40}. Use {' or '.join(HOSTS)}.")
    return cast(Host, import_module(f"memgraph_engine.adapters.{HOSTS[name]}.events"))


def text_at(values: Mapping[str, Any], name: str) -> str:
    """A field that a host may leave out, or give as a number."""
    value = values.get(name)
    return str(value) if isinstance(value, str | int) else ""
