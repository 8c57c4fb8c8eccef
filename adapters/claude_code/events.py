"""Claude Code's hook events, and the answers that it reads."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from memgraph_engine.adapters.claude_code.config import AGENT_ID, load_config
from memgraph_engine.adapters.claude_code.own_words import is_command, own_words
from memgraph_engine.adapters.claude_code.projects import project_of
from memgraph_engine.adapters.hooks.client import Letter
from memgraph_engine.adapters.hooks.events import DEFAULT_USER, Answer, Event, Kind, text_at
from memgraph_engine.adapters.inbox import without_secrets

TOOL_CALL, ALIVE = "ToolCall", "Alive"
"""Sent by our MCP server, in the form of Claude Code's own events."""

_KINDS: dict[str, Kind] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "Stop": "reply",
    "SessionEnd": "end",
    "PostToolUse": "forgot",  # hooks.json asks for it only after memory_forget.
    TOOL_CALL: "tool",
    ALIVE: "alive",
}


def read(home: Path, letter: Letter) -> Event | None:
    given, variables = letter.event, letter.variables
    kind = _KINDS.get(text_at(given, "hook_event_name"))
    if kind is None or (given.get("agent_id") and kind != "forgot"):  # A subagent's prompt is the model's.
        return None
    config, prompt = load_config(home), text_at(given, "prompt")
    config = replace(config, lane=variables.get("MGE_LANE") or config.lane)
    if is_command(prompt) or (kind == "prompt" and given.get("source") not in (None, "user", "sdk")):
        config = replace(config, capture=False)
    text = own_words(prompt) or without_secrets(text_at(given, "last_assistant_message"))
    return Event(
        kind,
        AGENT_ID,
        variables.get("MGE_USER_ID", DEFAULT_USER),
        config,
        letter.at,
        session_id=text_at(given, "session_id"),
        turn_id=text_at(given, "prompt_id"),
        project=project_of(variables.get("CLAUDE_PROJECT_DIR") or text_at(given, "cwd"), home, config.projects),
        text=text_at(given, "tool_name") if kind == "tool" else text,
        arguments=given.get("tool_input"),
        replays=True,
    )


def write(letter: Letter, answer: Answer) -> dict[str, Any]:
    name = text_at(letter.event, "hook_event_name")
    if name == TOOL_CALL:
        return dict(answer.result or {})
    written: dict[str, Any] = {}
    if context := "\n\n".join(filter(None, (answer.snapshot, answer.recalled))):
        written["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": context}
    if answer.warning and _KINDS.get(name) in ("start", "prompt"):
        written["systemMessage"] = f"memgraph: {answer.warning}"
    return written
