"""The events that plugin/index.js sends, and whose memory each uses."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from memgraph_engine.adapters.hooks import events
from memgraph_engine.adapters.hooks.client import Letter
from memgraph_engine.adapters.hooks.events import DEFAULT_USER, Answer, Event, Kind, text_at
from memgraph_engine.adapters.hosting.config import checked
from memgraph_engine.adapters.hosting.identity import chat_user, shortened
from memgraph_engine.adapters.inbox import without_secrets
from memgraph_engine.adapters.openclaw.own_words import own_words

AGENT_ID = "openclaw"

_KINDS: dict[str, Kind] = {"prompt": "prompt", "reply": "reply", "tool": "tool", "alive": "alive", "end": "end"}
_OWN_CHANNELS = ("", "webchat")
_OWN_SESSION = re.compile(r"agent:[^:]+:(?:[^:]+|(?:explicit|dashboard):.+)")
_AUTOMATIC_SESSION = re.compile(r"agent:[^:]+:(?:subagent|cron|hook):")
_GROUP_SESSION = re.compile(r"agent:[^:]+:.+?:(?:group|channel):(.+?)(?::(?:topic|thread):.*)?")


@dataclass(frozen=True, slots=True)
class Config(events.Config):
    """plugin/openclaw.plugin.json repeats them, and docs/claude-code.md describes each."""

    agent_lanes: dict[str, str] = field(default_factory=dict)
    my_accounts: tuple[str, ...] = ()


def read(home: Path, letter: Letter) -> Event | None:
    given = letter.event
    if (kind := _KINDS.get(text_at(given, "kind"))) is None:
        return None
    config = checked(Config, given.get("settings") or {}, "plugins.entries.memgraph.config")
    stranger = _stranger(given, config)
    lane = config.agent_lanes.get(text_at(given, "agent"), config.lane)
    # The lanes are the owner's: other users have none.
    config = replace(config, lane=None if stranger else lane, capture=config.capture and not _is_automatic(given))
    text, in_group = text_at(given, "text"), bool(_GROUP_SESSION.fullmatch(text_at(given, "session_key")))
    return Event(
        kind,
        AGENT_ID,
        stranger or letter.variables.get("MGE_USER_ID", DEFAULT_USER),
        config,
        letter.at,
        session_id=text_at(given, "session_id"),
        turn_id=text_at(given, "run_id"),
        text=own_words(text, in_group=in_group) if kind == "prompt" else without_secrets(text),
        arguments=given.get("arguments"),
    )


def write(letter: Letter, answer: Answer) -> dict[str, Any]:
    return {name: value for name, value in asdict(answer).items() if value}


def _stranger(given: Mapping[str, Any], config: Config) -> str | None:
    """None for the user at this machine. Whoever cannot be identified gets a memory of their own."""
    channel, sender, key = (text_at(given, name) for name in ("channel", "sender", "session_key"))
    group = _GROUP_SESSION.fullmatch(key)
    at_the_machine = channel in _OWN_CHANNELS and _OWN_SESSION.fullmatch(key) and not _is_automatic(given)
    if at_the_machine or (not group and f"{channel}:{sender}" in config.my_accounts):
        return None
    session = key or text_at(given, "session_id")
    chat_id = group[1] if group else None
    return shortened(chat_user(channel or AGENT_ID, sender, in_group=bool(group), chat_id=chat_id, session=session))


def _is_automatic(given: Mapping[str, Any]) -> bool:
    if _AUTOMATIC_SESSION.match(text_at(given, "session_key")):
        return True
    return given.get("trigger") not in (None, "user") or given.get("provenance") not in (None, "external_user")
